/**
 * An `OpenAI` or `AzureOpenAI`. It is typed by shape, because TypeScript takes the SDK's CommonJS
 * and ESM builds for different classes.
 */
export interface OpenAIClient {
  baseURL: string;
  chat: { completions: object };
  responses: object;
}
