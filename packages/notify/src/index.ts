export { type SlackOptions, slackNotifier } from "./slack.js";
export { type WebhookOptions, webhookNotifier } from "./webhook.js";
