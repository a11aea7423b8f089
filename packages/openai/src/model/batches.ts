import type { BatchTicket, ModelRequest } from "@spotcheck/core";
import type { CachePoints, HttpBatchSpec } from "@spotcheck/core/adapter";
import type OpenAI from "openai";
import type { Batch } from "openai/resources/batches";
import type { Body } from "./read-reply.js";

interface Line {
  custom_id: string;
  response?: { status_code: number; body: Body } | null;
  error?: unknown;
}

type Options = { signal: AbortSignal; maxRetries: 0 };

const ENDPOINTS = { responses: "/v1/responses", chat: "/v1/chat/completions" } as const;
const ENDED = new Set<Batch["status"]>(["completed", "failed", "expired", "cancelled"]);
/** How far OpenAI's clock and the ticket's may be apart. */
const CLOCK_MARGIN_MS = 3_600_000;

const fileName = ({ key }: BatchTicket): string => `spotcheck-${key}.jsonl`;

function unlessGone(error: { status?: number }): undefined {
  if (error.status !== 404) throw error;
}

/** Searches a list, which has the newest first, back to the time of the ticket. */
async function findSince<Item extends { created_at: number }>(
  items: AsyncIterable<Item>,
  ticket: BatchTicket,
  matches: (item: Item) => boolean,
): Promise<Item | undefined> {
  for await (const item of items) {
    if (matches(item)) return item;
    if (item.created_at * 1000 < ticket.submittedAt - CLOCK_MARGIN_MS) break;
  }
  return undefined;
}

function findBatch(
  client: OpenAI,
  ticket: BatchTicket,
  options: Options,
): Promise<Batch | undefined> {
  if (ticket.id) return client.batches.retrieve(ticket.id, options).catch(unlessGone);
  const batches = client.batches.list({ limit: 100 }, options);
  return findSince(batches, ticket, ({ metadata }) => metadata?.spotcheck === ticket.key);
}

/** Undefined if a file has been deleted. */
async function readLines(
  client: OpenAI,
  batch: Batch,
  options: Options,
): Promise<Line[] | undefined> {
  let text = "";
  for (const id of [batch.output_file_id, batch.error_file_id]) {
    if (!id) continue;
    const file = await client.files.content(id, options).catch(unlessGone);
    if (!file) return undefined;
    text += `${await file.text()}\n`;
  }
  return text.split("\n").flatMap((line) => (line.trim() ? JSON.parse(line) : []));
}

/** OpenAI's Batch API: the requests go up as a file, and the replies come back as two. */
export function openaiBatches(
  connect: () => { client: OpenAI; api: keyof typeof ENDPOINTS },
  bodyOf: (request: ModelRequest, cache: CachePoints) => object,
): HttpBatchSpec<Body> {
  return {
    priceFactor: 0.5,
    maxRequests: 50_000,
    // Of OpenAI's 200 MB, the rest is left for what a line adds to its request.
    maxBytes: 100_000_000,

    async submit(ticket, requests, signal) {
      const { client, api } = connect();
      const options = { signal, maxRetries: 0 };
      const url = ENDPOINTS[api];
      const lines = requests.map(
        ({ id, request, cache }) =>
          `${JSON.stringify({ custom_id: id, method: "POST", url, body: bodyOf(request, cache) })}\n`,
      );
      const file = new File(lines, fileName(ticket));
      const upload = await client.files.create({ file, purpose: "batch" }, options);
      const batch = await client.batches.create(
        {
          input_file_id: upload.id,
          endpoint: url,
          completion_window: "24h",
          metadata: { spotcheck: ticket.key },
        },
        options,
      );
      return batch.id;
    },

    async poll(ticket, signal) {
      const { client } = connect();
      const options = { signal, maxRetries: 0 } as const;
      const batch = await findBatch(client, ticket, options);
      if (!batch) return { status: "absent" };
      if (!ENDED.has(batch.status)) return { status: "running", id: batch.id };
      const lines = await readLines(client, batch, options);
      if (!lines) return { status: "absent" };
      return {
        status: "ended",
        id: batch.id,
        lines: lines.map(({ custom_id: id, response, error }) =>
          response?.status_code === 200
            ? { id, body: response.body }
            : { id, failure: { status: response?.status_code, body: error ?? response?.body } },
        ),
        failure: { code: batch.errors?.data?.[0]?.code ?? `batch_${batch.status}` },
      };
    },

    async remove(ticket, signal) {
      const { client } = connect();
      const options = { signal, maxRetries: 0 } as const;
      const batch = await findBatch(client, ticket, options);
      const upload = async (): Promise<string | undefined> => {
        const files = client.files.list({ purpose: "batch", limit: 100 }, options);
        return (await findSince(files, ticket, ({ filename }) => filename === fileName(ticket)))
          ?.id;
      };
      const input = batch?.input_file_id ?? (await upload());
      for (const id of [input, batch?.error_file_id, batch?.output_file_id]) {
        if (id) await client.files.delete(id, options).catch(unlessGone);
      }
    },
  };
}
