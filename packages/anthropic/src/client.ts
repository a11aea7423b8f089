/**
 * An `Anthropic`. It is typed by shape, because TypeScript takes the SDK's CommonJS and ESM builds
 * for different classes.
 */
export interface AnthropicClient {
  baseURL: string;
  messages: { create: object };
}
