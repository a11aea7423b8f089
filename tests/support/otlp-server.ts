import { vi } from "vitest";
import { PATIENTLY, workspace } from "../../packages/cli/test/workspace.ts";

const TOKEN = "a-token-for-this-test";

/** A real `spotcheck serve` that judges every trace for tool errors, soon after its last span. */
export async function otlpServer(flags = "--trace-settle 300ms") {
  const folder = workspace();
  const args = `serve --port 0 --sample-rate 1 --judge tool-errors ${flags}`;
  const server = folder.start(args, { SPOTCHECK_TOKEN: TOKEN });
  const url = await vi.waitUntil(() => /http:\S+/.exec(server.output.stdout)?.[0], PATIENTLY);
  const headers = { authorization: `Bearer ${TOKEN}` };
  const get = async (path: string) => (await fetch(`${url}/api/${path}`, { headers })).json();

  /** Waits for that many results, and gives the page of each one's run, the worst first. */
  async function judged(count: number) {
    const items = await vi.waitUntil(async () => {
      const { items } = await get("results");
      return items.length >= count && items;
    }, PATIENTLY);
    items.sort((a, b) => a.score - b.score);
    return Promise.all(items.map(({ runId }) => get(`run?runId=${runId}`)));
  }
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_HEADERS: `Authorization=Bearer%20${TOKEN}`,
  };
  return { ...server, folder, url, headers, env, judged };
}
