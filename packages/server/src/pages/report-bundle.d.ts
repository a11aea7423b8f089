// The types of "#report", which scripts/bundle.mjs builds from the dashboard folder.

import type { ReportData } from "./report-data.js";

/** The markup inside the report's `body`. */
export function renderBody(data: ReportData): string;
