import { type Params, search } from "./location.js";

export interface Session {
  readonly tenantId: string | null;
  readonly takesRuns: boolean;
  readonly latestAt: number | null;
}

class ApiError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Sent to `window` whenever the server asks for a token. */
export const UNAUTHORIZED = "spotcheck:unauthorized";

// Built on the origin, since a path that starts with two slashes would name another host.
export const BASE = `${location.origin}${location.pathname.replace(/\/?$/, "/")}api/`;
const TOKEN_KEY = `spotcheck:token:${BASE}`;
const TIMEOUT_SECONDS = 20;

export function hasToken(): boolean {
  return sessionStorage.getItem(TOKEN_KEY) !== null;
}

/** Kept for this tab only, and never in the URL. */
export function setToken(token: string): void {
  sessionStorage.setItem(TOKEN_KEY, token);
}

async function call<Reply>(path: string, body?: object): Promise<Reply> {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const response = await fetch(BASE + path, {
    signal,
    headers: {
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(body && { "Content-Type": "application/json" }),
    },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  }).catch(() => undefined);
  const reply = await response?.json().catch(() => undefined);
  if (response?.ok && reply !== undefined) return reply;
  if (!response || signal.aborted) {
    throw new ApiError(
      "offline",
      signal.aborted
        ? `The server did not answer in ${TIMEOUT_SECONDS} seconds. It may be stuck. Or this is its first look at a large store, which goes on meanwhile: try again shortly.`
        : "The server does not answer. Check that it is still running.",
    );
  }

  const {
    code = "unexpected",
    message = `Something in front of Spotcheck answered with HTTP ${response.status}. Reload the page, and sign in again if asked.`,
  } = reply?.error ?? {};
  if (code === "unauthorized") dispatchEvent(new Event(UNAUTHORIZED));
  throw new ApiError(code, message);
}

export function get<Reply>(path: string, params: Params = {}): Promise<Reply> {
  return call(path + search(params));
}

export function post<Reply>(path: string, body: object): Promise<Reply> {
  return call(path, body);
}
