import { readFileSync } from "node:fs";
import Slugger from "github-slugger";
import MarkdownIt from "markdown-it";

export interface Page {
  /** The TypeScript blocks, each with the number of its first line. */
  samples: { code: string; line: number }[];
  /** The targets of links and images. */
  links: string[];
  /** The headings' anchors, as GitHub makes them. */
  anchors: string[];
}

export function readPage(path: string): Page {
  const blocks = new MarkdownIt().parse(readFileSync(path, "utf8"), {});
  const slugger = new Slugger();
  return {
    samples: blocks
      .filter(({ type, info }) => type === "fence" && /^(ts|typescript)\b/.test(info))
      .map(({ content, map }) => ({ code: content, line: (map?.[0] ?? 0) + 2 })),
    links: blocks
      .flatMap(({ children }) => children ?? [])
      .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
      .map(String),
    anchors: blocks
      .filter((_, index) => blocks[index - 1]?.type === "heading_open")
      .map(({ children }) => slugger.slug((children ?? []).map(({ content }) => content).join(""))),
  };
}
