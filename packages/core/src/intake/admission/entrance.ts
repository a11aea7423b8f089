import type { Decision, Fate } from "../../contracts/decision.js";
import { DEFAULT_TENANT, type RecordedRun, type Run } from "../../contracts/run.js";
import type { Needs } from "../../host/runtime.js";
import { gates, isPass, type Pass } from "../gates/gates.js";
import { recordRun } from "../run/record.js";
import { snapshotRun } from "../run/snapshot.js";
import type { Entry } from "./buffer.js";
import type { Fates, Subject } from "./fates.js";
import type { Intake } from "./intake.js";
import { unreadable } from "./prepare.js";

/** The part of the way that is on the caller's stack. It never throws, and does no I/O. */
export class Entrance {
  readonly #runtime: Needs<"clock" | "options">;
  readonly #fates: Fates;
  readonly #intake: Intake;
  readonly #onAccepted: () => void;

  constructor(
    runtime: Needs<"clock" | "options">,
    fates: Fates,
    intake: Intake,
    onAccepted: () => void,
  ) {
    this.#runtime = runtime;
    this.#fates = fates;
    this.#intake = intake;
    this.#onAccepted = onAccepted;
  }

  /** Returns the run's fate if that is sealed here. Otherwise the waiter hears of it. */
  offer(run: Run, waiter?: Entry["waiter"]): Fate | undefined {
    let subject: Subject = {};
    try {
      const gate = gates(this.#runtime.options, run);
      if (!isPass(gate)) return this.#sealed(run ?? subject, gate);
      subject = gate;
      const refusal = this.#intake.refusal(0);
      if (refusal) return this.#sealed(gate, refusal);

      const { run: copy, bytes } = snapshotRun(run);
      const { id, tenantId, agentName } = gate;
      const observedAt = this.#runtime.clock.now();
      this.accept(
        gate,
        bytes,
        () => recordRun({ ...copy, id, tenantId, agentName }, observedAt),
        waiter,
      );
      return undefined;
    } catch (error) {
      return this.#sealed(subject, unreadable(error));
    }
  }

  /** Resolves once the decision is stored. Rejects if the store is down. */
  async submit(run: Run): Promise<Decision> {
    const { status, reason } = await new Promise<Fate>((resolve, reject) => {
      const sealed = this.offer(run, { resolve, reject });
      if (sealed) resolve(sealed);
    });
    return { status, reason };
  }

  accept(pass: Pass, bytes: number, record: () => RecordedRun, waiter?: Entry["waiter"]): void {
    this.#intake.accept(pass, bytes, record, waiter);
    if (!waiter) this.#onAccepted();
  }

  refuse(subject: Subject, fate: Fate): void {
    this.#fates.record(subject, fate);
  }

  /** Counts a run without reporting it. */
  count(subject: Subject, counter: string): void {
    this.#fates.counters.add(subject.tenantId ?? DEFAULT_TENANT, subject.agentName, counter);
  }

  #sealed(subject: Subject, fate: Fate): Fate {
    this.#fates.record(subject, fate);
    return fate;
  }
}
