// Connects, waits for the word, and judges until the queue is empty.
import { once } from "node:events";
import { answer, settings } from "../harness/probe.ts";
import { type Fleet, member } from "../subjects/fleet.ts";

const worker = await member(settings<Fleet>(), "manual");
await worker.status();
process.send?.("ready");
await once(process, "message");
answer(await worker.drain());
