import { createHash } from "node:crypto";
import type { Filter, Spotcheck } from "@spotcheck/core";
import { styles } from "#dashboard";
import { renderBody } from "#report";
import { tenantView } from "../views/tenant-view.js";
import { wholeView } from "../views/view.js";
import { readReportData } from "./report-data.js";

/**
 * One self-contained HTML page: trends, alerts, calibration, and the worst runs with their
 * transcripts. With no times in the filter, it covers everything stored.
 */
export async function renderReport(spotcheck: Spotcheck, filter: Filter = {}): Promise<string> {
  const whole = wholeView(spotcheck);
  // One tenant's report may be sent to that tenant.
  const view = filter.tenantId === undefined ? whole : tenantView(whole, filter.tenantId);
  const body = renderBody(await readReportData(view, filter));
  const stylesHash = createHash("sha256").update(styles).digest("base64");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${stylesHash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Spotcheck report</title>
<style>${styles}</style>
</head>
<body>${body}</body>
</html>
`;
}
