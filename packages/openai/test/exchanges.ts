import { type Exchange, readExchanges } from "../../../tests/support/exchanges.ts";

const FILES = ["openai-chat", "openai-responses", "ollama-openai-compat", "other-openai-compat"];

export const openaiExchanges = () =>
  readExchanges(...FILES.map((name) => `pydantic-ai/${name}.jsonl`));

export const apiOf = ({ url }: Exchange) => (url.endsWith("/responses") ? "responses" : "chat");
