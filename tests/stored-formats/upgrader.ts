// Opens a store, and shows that its event loop keeps turning meanwhile.
import { openStore } from "../faults/database.ts";

setInterval(() => process.send?.("tick"), 5);
await (await openStore(JSON.parse(process.argv[2] ?? ""))).queue();
process.exit();
