import { type Notifier, SpotcheckError } from "@spotcheck/core";
import { Webhook } from "standardwebhooks";
import { endpointOf, postJson } from "./post.js";

export interface WebhookOptions {
  /** Where to POST. It may come straight from the environment: undefined is a clear error. */
  url: string | undefined;
  /** The signing key that the receiver shares: base64, usually after `whsec_`. */
  secret: string | undefined;
  /** Default: `"webhook"`. Each notifier of an instance needs its own. */
  name?: string | undefined;
}

function signerOf(secret: string | undefined): Webhook {
  try {
    return new Webhook(secret ?? "");
  } catch {
    throw new SpotcheckError(
      "invalid-config",
      `webhookNotifier needs a secret in base64, but it is ${secret ? "not base64" : "not set"}. Make one with: openssl rand -base64 32`,
    );
  }
}

/** Posts each alert as a signed Standard Webhooks message. Retries keep the `webhook-id`. */
export function webhookNotifier({ url, secret, name = "webhook" }: WebhookOptions): Notifier {
  const endpoint = endpointOf(url, "webhookNotifier");
  const signer = signerOf(secret);
  return {
    name,
    notify(alert, { signal }) {
      const timestamp = new Date(alert.at).toISOString();
      const body = JSON.stringify({ type: `alert.${alert.state}`, timestamp, data: alert });
      // Receivers refuse an old signature as a replay, so each attempt is signed as of now.
      const sentAt = new Date();
      const headers = {
        "webhook-id": alert.id,
        "webhook-timestamp": String(Math.floor(sentAt.getTime() / 1000)),
        "webhook-signature": signer.sign(alert.id, sentAt, body),
      };
      return postJson(endpoint, body, headers, signal);
    },
  };
}
