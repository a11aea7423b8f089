// The first use of a store in format 1.
import { watchBlocks } from "../harness/blocks.ts";
import { answer, settings } from "../harness/probe.ts";
import { type Database, openStore } from "../subjects/database.ts";

const store = await openStore(settings<Database>());
const blocks = await watchBlocks(() => store.queue());
await store.close();
answer(blocks);
