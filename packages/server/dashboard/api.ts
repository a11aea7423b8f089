import { type Params, search } from "./location.js";

export interface Session {
  readonly tenantId: string | null;
  readonly evaluationWindowMs: number;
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
const BASE = `${location.origin}${location.pathname.replace(/\/?$/, "/")}api/`;
const TOKEN_KEY = `spotcheck:token:${BASE}`;

/** Kept for this tab only, and never in the URL. */
export function setToken(token: string): void {
  sessionStorage.setItem(TOKEN_KEY, token);
}

async function call<Reply>(path: string, body?: object): Promise<Reply> {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const response = await fetch(BASE + path, {
    headers: {
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(body && { "Content-Type": "application/json" }),
    },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  }).catch(() => {
    throw new ApiError("offline", "The server does not answer. Check that it is still running.");
  });
  const reply = await response.json().catch(() => undefined);
  if (response.ok && reply !== undefined) return reply;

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
