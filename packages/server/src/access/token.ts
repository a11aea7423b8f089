import { createHash, timingSafeEqual } from "node:crypto";
import { SpotcheckError } from "@spotcheck/core";
import { HttpError } from "../http-error.js";

/** Digests have one length, so comparing them tells nothing of the token's. */
function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

/** Returns a check that throws unless a request carries the token. */
export function tokenCheck(token: string): (request: Request) => void {
  // A token read from a file ends in a newline.
  const trimmed = token.trim();
  if (!/^[!-~]+$/.test(trimmed)) {
    throw new SpotcheckError(
      "invalid-config",
      "The token must be one or more ASCII characters, with no spaces. Make one with: openssl rand -hex 32",
    );
  }
  const expected = digest(trimmed);

  return (request) => {
    const given = /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
    if (given !== undefined && timingSafeEqual(digest(given), expected)) return;
    throw new HttpError(
      "unauthorized",
      given === undefined
        ? 'This server needs its token, in the header "Authorization: Bearer <token>".'
        : "That is not this server's token.",
      { "WWW-Authenticate": 'Bearer realm="spotcheck"' },
    );
  };
}
