import { readFileSync } from "node:fs";
import Slugger from "github-slugger";
import MarkdownIt from "markdown-it";

export interface Block {
  language: string;
  code: string;
  /** The number of its first line. */
  line: number;
  /** The heading above it. */
  section: string | undefined;
}

export interface Page {
  /** The fenced blocks. */
  blocks: Block[];
  /** Those that are TypeScript. */
  samples: Block[];
  /** The targets of links and images. */
  links: string[];
  /** The headings' anchors, as GitHub makes them. */
  anchors: string[];
}

export function readPage(path: string): Page {
  const tokens = new MarkdownIt().parse(readFileSync(path, "utf8"), {});
  const headings = tokens.filter((_, index) => tokens[index - 1]?.type === "heading_open");
  const blocks = tokens
    .filter(({ type }) => type === "fence")
    .map(({ info, content, map }) => {
      const line = (map?.[0] ?? 0) + 2;
      const section = headings.findLast((heading) => (heading.map?.[0] ?? 0) < line)?.content;
      return { language: info, code: content, line, section };
    });
  const slugger = new Slugger();
  return {
    blocks,
    samples: blocks.filter(({ language }) => /^(ts|typescript)\b/.test(language)),
    links: tokens
      .flatMap(({ children }) => children ?? [])
      .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
      .map(String),
    anchors: headings.map(({ children }) =>
      slugger.slug((children ?? []).map(({ content }) => content).join("")),
    ),
  };
}
