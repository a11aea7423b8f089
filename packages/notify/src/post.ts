import { SpotcheckError } from "@spotcheck/core";

// A webhook's URL is often its only secret, and `fetch` quotes it in some errors. So no error here
// holds the URL, the reply or the error that caused it.

export function endpointOf(url: string | undefined, factory: string): URL {
  const endpoint = url !== undefined && URL.canParse(url) ? new URL(url) : undefined;
  if (!endpoint || !["http:", "https:"].includes(endpoint.protocol)) {
    const found = url ? "it is not one" : "it is not set";
    throw new SpotcheckError(
      "invalid-config",
      `${factory} needs an http or https url, but ${found}.`,
    );
  }
  if (endpoint.username || endpoint.password) {
    throw new SpotcheckError(
      "invalid-config",
      `${factory} cannot use a url with a user or password in it.`,
    );
  }
  return endpoint;
}

function causeOf(thrown: unknown): string {
  const { name, cause } = Object(thrown);
  return String(cause?.code ?? name);
}

/** Makes one attempt, and rejects unless the answer is a 2xx. */
export async function postJson(
  endpoint: URL,
  body: string,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<void> {
  const response = await fetch(endpoint, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body,
    // Following one would turn the POST into a GET that succeeds and delivers nothing.
    redirect: "manual",
    signal,
  }).catch((thrown: unknown) => {
    throw new Error(`The request failed (${causeOf(thrown)}).`);
  });
  await response.body?.cancel().catch(() => {});
  if (response.ok) return;
  const hint = response.status < 400 ? " Redirects are not followed: give the final url." : "";
  throw new Error(`The receiver answered HTTP ${response.status}.${hint}`);
}
