import type { CallInput, CaptureSink } from "../../contracts/capture.js";

/** A turn that waits for its tools' results, with a provider that keeps the messages. */
export interface OpenTurn {
  /** Shared by all calls of the turn, so that they are sampled together. */
  readonly runId: string;
  /** Absent when the turn is not sampled, or its start was not seen. */
  readonly input?: (CallInput & { messages: readonly unknown[] }) | undefined;
  readonly bytes: number;
}

export interface History {
  get(replyId: string): OpenTurn | undefined;
  set(replyId: string, turn: OpenTurn): void;
  delete(replyId: string): void;
}

const MAX_TURNS = 10_000;
const MAX_BYTES = 32 * 2 ** 20;

const histories = new WeakMap<CaptureSink, History>();

/** One for each instance, so that it makes no difference how often a client is wrapped. */
export function historyOf(sink: CaptureSink): History {
  const history = histories.get(sink) ?? createHistory();
  histories.set(sink, history);
  return history;
}

/** Callers abandon turns and say nothing, so the oldest are forgotten past a limit. */
export function createHistory(maxTurns = MAX_TURNS, maxBytes = MAX_BYTES): History {
  const turns = new Map<string, OpenTurn>();
  let bytes = 0;

  function remove(replyId: string): void {
    bytes -= turns.get(replyId)?.bytes ?? 0;
    turns.delete(replyId);
  }

  return {
    get: (replyId) => turns.get(replyId),
    delete: remove,
    set(replyId, turn) {
      remove(replyId);
      turns.set(replyId, turn);
      bytes += turn.bytes;
      for (const oldest of turns.keys()) {
        if (turns.size <= maxTurns && bytes <= maxBytes) break;
        remove(oldest);
      }
    },
  };
}
