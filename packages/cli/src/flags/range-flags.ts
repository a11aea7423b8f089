import { Option } from "commander";
import { parseRange } from "../input/scale.js";
import { parsedBy } from "./values.js";

export function rangeFlag(subject: "label" | "score"): Option {
  const description = `worst and best ${subject}, as in 0-1, 1-5 or 0-100`;
  return new Option(`--${subject}-range <low-high>`, description).argParser(parsedBy(parseRange));
}
