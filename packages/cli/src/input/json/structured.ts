import { parseJson } from "@spotcheck/core/adapter";

const PYTHON_TOKEN =
  /'([^'\\]*(?:\\.[^'\\]*)*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|['"].*|True|False|None|nan|array\(|,\s+dtype=object\)|\}\n +(?=\{)/gs;
const PYTHON_WORDS: Readonly<Record<string, string>> = {
  True: "true",
  False: "false",
  None: "null",
  nan: "null",
};
const ESCAPE = /\\(?:x(\p{AHex}{2})|u(\p{AHex}{4})|U(00(?:0\p{AHex}|10)\p{AHex}{4})|(.))/gsu;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

function pythonToJson(text: string): string {
  return text.replace(PYTHON_TOKEN, (token, single, double) => {
    const body: string | undefined = single ?? double;
    // NumPy wraps an array in its type, or prints its items with no commas.
    if (/^(array|,)/.test(token)) return "";
    if (token.startsWith("}")) return "},";
    if (body === undefined) return PYTHON_WORDS[token] ?? token;
    return JSON.stringify(
      body.replace(ESCAPE, (_, x, u, long, char) =>
        char ? (ESCAPED[char] ?? char) : String.fromCodePoint(Number.parseInt(x ?? u ?? long, 16)),
      ),
    );
  });
}

/** Undefined if the text is not JSON. */
export function jsonValue(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/**
 * The list or object that a text holds, as JSON or as Python prints it, which is how pandas writes
 * one into a cell. Anything else stays as it is.
 */
export function structured(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  return jsonValue(value) ?? jsonValue(pythonToJson(value)) ?? value;
}
