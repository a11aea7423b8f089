import { isIPv4 } from "node:net";
import { SpotcheckError } from "@spotcheck/core";
import { HttpError } from "../http-error.js";

export const ANY_HOST = "*";

function parseUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

/** Takes a host name as `URL` writes it. */
export function isLoopback(hostname: string): boolean {
  if (isIPv4(hostname)) return hostname.startsWith("127.");
  return hostname === "localhost" || hostname === "[::1]";
}

/** The name in a host, a host and port, or a URL. */
export function hostnameOf(text: string): string | undefined {
  return parseUrl(text.includes("://") ? text : `http://${text}`)?.hostname;
}

export function parseAllowedHosts(hosts: readonly string[]): Set<string> {
  return new Set(
    hosts.map((host) => {
      const name = hostnameOf(host.trim());
      if (name && (name === ANY_HOST || !name.includes("*"))) return name;
      throw new SpotcheckError(
        "invalid-config",
        `allowedHosts holds ${JSON.stringify(host)}. Give whole host names, such as "evals.example.com".`,
      );
    }),
  );
}

/**
 * The Host check stops a page that has pointed its own domain at this address. The Origin check
 * stops a page that calls this address by its right name.
 */
export function checkHostAndOrigin(request: Request, allowed: ReadonlySet<string>): void {
  const host = request.headers.get("host") ?? new URL(request.url).host;
  const name = hostnameOf(host);
  if (!name || !(isLoopback(name) || allowed.has(name) || allowed.has(ANY_HOST))) {
    throw new HttpError(
      "forbidden",
      `This server does not answer to the host ${JSON.stringify(host)}. Add it to allowedHosts.`,
    );
  }

  const header = request.headers.get("origin");
  if (header === null) return;
  const origin = parseUrl(header);
  if (origin?.host && origin.host === parseUrl(`${origin.protocol}//${host}`)?.host) return;
  // A proxy may have put its own idea of the host in place of the browser's.
  const { hostname = ANY_HOST } = origin ?? {};
  if (hostname !== ANY_HOST && allowed.has(hostname) && !isLoopback(hostname)) return;
  throw new HttpError(
    "forbidden",
    `Pages from ${JSON.stringify(header)} may not call this server. If that is its address behind a proxy, add it to allowedHosts.`,
  );
}
