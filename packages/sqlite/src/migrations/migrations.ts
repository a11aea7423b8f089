import { TABLES } from "./001-tables.js";
import { CONVERSATIONS } from "./002-conversations.js";
import { HISTORY } from "./002-history.js";

/** A file's format is the number of these that it has had. Add to the end, and edit none. */
export const MIGRATIONS: readonly string[] = [TABLES, HISTORY + CONVERSATIONS];
