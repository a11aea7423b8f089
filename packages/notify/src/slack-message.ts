import type { Alert } from "@spotcheck/core";

/** Slack refuses a whole message if one section holds more than 3,000 characters. */
const MAX_MESSAGE_LENGTH = 2900;
const MAX_RUN_LENGTH = 600;

const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** Escapes what Slack reads as a mention or link. It clips between characters and entities. */
function asText(text: string, maxLength: number): string {
  let escaped = "";
  for (const character of text) {
    const piece = ENTITIES[character] ?? character.toWellFormed();
    if (escaped.length + piece.length > maxLength) return `${escaped}…`;
    escaped += piece;
  }
  return escaped;
}

function plain(text: string, maxLength: number): object {
  return { type: "plain_text", text: asText(text, maxLength), emoji: false };
}

function linkTo(url: string): object {
  const target = asText(new URL(url).href.replaceAll("|", "%7C"), MAX_MESSAGE_LENGTH);
  return { type: "section", text: { type: "mrkdwn", text: `<${target}|Open>`, verbatim: true } };
}

/** Names, ids and reasons come from runs, so they go only where Slack reads no markup. */
export function slackMessage(alert: Alert, link: string | undefined): object {
  const title = `${alert.state === "firing" ? "🔴 Firing" : "🟢 Resolved"}: ${alert.kind}`;
  const runs = alert.worstRuns.map(({ runId, tenantId, score, reason }) => {
    const run = alert.tenantId === null ? `${runId} (${tenantId})` : runId;
    const line = `${run} scored ${Math.round(score * 10) / 10}${reason ? `: ${reason}` : ""}`;
    return { type: "context", elements: [plain(line, MAX_RUN_LENGTH)] };
  });
  const findings = alert.diagnosis?.findings.join("\n");
  return {
    text: asText(`${title}. ${alert.message}`, MAX_MESSAGE_LENGTH),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: "header", text: plain(title, MAX_RUN_LENGTH) },
      { type: "section", text: plain(alert.message, MAX_MESSAGE_LENGTH) },
      ...(findings ? [{ type: "section", text: plain(findings, MAX_MESSAGE_LENGTH) }] : []),
      ...runs,
      ...(link === undefined ? [] : [linkTo(link)]),
    ],
  };
}
