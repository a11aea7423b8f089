import type { Alert, Notifier } from "@spotcheck/core";
import { endpointOf, postJson } from "./post.js";
import { slackMessage } from "./slack-message.js";

export interface SlackOptions {
  /** A Slack incoming webhook. It may come straight from the environment: undefined is a clear error. */
  url: string | undefined;
  /** An absolute URL for the message to link to, such as your dashboard or runbook. */
  link?: ((alert: Alert) => string | undefined) | undefined;
  /** Default: `"slack"`. Each notifier of an instance needs its own. */
  name?: string | undefined;
}

/** Posts each alert, with its worst runs, to a Slack channel. */
export function slackNotifier({ url, link, name = "slack" }: SlackOptions): Notifier {
  const endpoint = endpointOf(url, "slackNotifier");
  return {
    name,
    async notify(alert, { signal }) {
      await postJson(endpoint, JSON.stringify(slackMessage(alert, link?.(alert))), {}, signal);
    },
  };
}
