import { styleText } from "node:util";

export type Style = "bold" | "dim" | "red" | "green" | "yellow";

/** `hasColors` heeds NO_COLOR and TERM. */
export function styled(
  style: Style | undefined,
  text: string,
  stream: NodeJS.WriteStream = process.stdout,
): string {
  if (!style || !stream.isTTY || !stream.hasColors()) return text;
  return styleText(style, text, { validateStream: false });
}
