import { type Redactor, SpotcheckError } from "@spotcheck/core";
import { KINDS, type SensitiveKind } from "./detectors.js";
import { findSensitive, placeholderFor } from "./find.js";
import { isJson, mapJsonScalars } from "./json-scalars.js";

export interface RedactorOptions {
  /** Default: all of `"secret"`, `"email"`, `"card"`, `"ssn"` and `"phone"`. */
  kinds?: readonly SensitiveKind[] | undefined;
}

/** JSON inside a string inside JSON, and so on. Deeper than this, it is treated as plain text. */
const MAX_JSON_LAYERS = 4;
const MAX_KEY_CHARS = 32;
/** Under such a key, any value is a secret, whatever it looks like. */
const SECRET_KEY =
  /(?:password|secret|(?:api|private)[_-]?key|(?:access|auth|refresh)[_-]?token)$/i;
/** Whatever can be found holds one of these, and most keys and short values hold none. */
const WORTH_A_LOOK = /[@\\]|\d\d[ .]?\d|\+\d|[\w-]{16}|-----|eyJ/;

/** Replaces keys, e-mail addresses, and card, phone and social security numbers by placeholders. */
export function redactor({ kinds = KINDS }: RedactorOptions = {}): Redactor {
  if (!Array.isArray(kinds) || kinds.length === 0 || kinds.some((kind) => !KINDS.includes(kind))) {
    const message = `redactor: kinds must list one or more of ${KINDS.join(", ")}.`;
    throw new SpotcheckError("invalid-config", message);
  }

  /** `key` is read as context, so that `"phone": "5551234567"` is known for what it is. */
  function redact(text: string, layer: number, key?: string): string {
    if (text && key && SECRET_KEY.test(key) && kinds.includes("secret")) {
      return placeholderFor("secret");
    }
    if (!WORTH_A_LOOK.test(text)) return text;
    if (layer < MAX_JSON_LAYERS && isJson(text)) {
      return mapJsonScalars(text, (scalar, name) => redact(scalar, layer + 1, name));
    }
    const lead = key ? `${key.slice(-MAX_KEY_CHARS)}: ` : "";
    let result = "";
    let done = 0;
    for (const { kind, start, end } of findSensitive(lead + text, kinds)) {
      if (end <= lead.length) continue;
      result += text.slice(done, Math.max(0, start - lead.length)) + placeholderFor(kind);
      done = end - lead.length;
    }
    return result + text.slice(done);
  }

  // `texts.map(redact)` passes an index in the place of the key.
  return (text, key) => redact(text, 0, typeof key === "string" ? key : undefined);
}
