import { safeJson, safeLine } from "./safe-text.js";
import { type Style, styled } from "./style.js";

let statusLine = "";

/** Shows `text` on the terminal's last line, below any messages, until it is replaced. */
export function setStatusLine(text: string): void {
  if (text || statusLine) process.stderr.write(`\r${text}\x1b[K`);
  statusLine = text;
}

function tell(message: string, prefix = "", style?: Style): void {
  const shown = statusLine;
  setStatusLine("");
  process.stderr.write(`${styled(style, prefix, process.stderr)}${safeLine(message)}\n`);
  setStatusLine(shown);
}

/** Results go to stdout. The caller has made the text safe. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(safeJson(value, 2));
}

export function note(message: string): void {
  tell(message);
}

export function warn(message: string): void {
  tell(message, "warning: ", "yellow");
}

export function complain(message: string): void {
  tell(message, "error: ", "red");
}
