import { describe, expect, it } from "vitest";
import { consume } from "../support/exchanges.ts";
import { loopback, sendJson } from "../support/loopback.ts";
import { HI, type Vendor, wrapped } from "../support/test-capture.ts";

/** What every vendor's wrapper must record of the model and of a failure. The client asks for "m". */
export function testModelAndError(vendor: Vendor, error: unknown = { message: "No seat." }) {
  async function runOf(serve, stream) {
    const { client, runs } = wrapped(vendor, (await loopback(serve)).url);
    await consume(vendor.ask(client, [HI], stream));
    return (await runs())[0];
  }

  describe.each([false, true])("the model and the error, with stream: %s", (stream) => {
    it("records the model that the provider names", async () => {
      const run = await runOf((request, response) => {
        for (const method of ["write", "end"]) {
          const send = response[method].bind(response);
          response[method] = (text) => send(text?.replace(/"model":"[^"]*"/g, '"model":"m-2026"'));
        }
        vendor.send(request, response, { text: "Hello" });
      }, stream);
      expect([run.agentModel, run.error]).toEqual(["m-2026", undefined]);
    });

    it("records a refusal's message, and the model that was asked for", async () => {
      const run = await runOf((_request, response) => sendJson(response, { error }, 400), stream);
      expect([run.agentModel, run.error]).toEqual(["m", expect.stringContaining("No seat.")]);
    });
  });

  it("has an error for a stream that ends early", async () => {
    const run = await runOf((_request, response) => {
      vendor.write(response, vendor.chunks({ text: "Half of it" }).slice(0, 1));
      response.end();
    }, true);
    expect(run).toMatchObject({ status: "failed", error: expect.stringMatching(/ended|done/) });
  });
}
