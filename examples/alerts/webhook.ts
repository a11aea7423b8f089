// Sends a signed webhook when an agent starts giving empty answers, and another when it recovers.
// Set ALERT_URL to your receiver, and ALERT_SECRET to a key from: openssl rand -base64 32
import { createSpotcheck } from "@spotcheck/core";
import { emptyResponse } from "@spotcheck/judges";
import { webhookNotifier } from "@spotcheck/notify";

const spotcheck = createSpotcheck({
  options: { enabled: true, sampleRate: 1 },
  judges: [emptyResponse()],
  notifiers: [webhookNotifier({ url: process.env.ALERT_URL, secret: process.env.ALERT_SECRET })],
  onAlert: (alert) => console.log(`${alert.state}: ${alert.message}`),
});

async function serve(requests: number, response: string): Promise<void> {
  for (let count = 0; count < requests; count++) {
    const id = crypto.randomUUID();
    spotcheck.observe({ id, agentName: "support", messages: "Where is my order?", response });
  }
  await spotcheck.drain();
}

await serve(20, "");
await serve(60, "It arrives on Monday.");
await spotcheck.close();
