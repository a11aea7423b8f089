import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { ROOT } from "../../workspace.ts";

export type Env = Record<string, string | undefined>;

/** The environment of a user who has one version of Node, and nothing of ours or of pnpm's. */
function userEnv(nodeMajor: number): Env {
  const node = execFileSync(join(ROOT, "scripts/find-node"), [`${nodeMajor}`], {
    encoding: "utf8",
  });
  const others = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((path) => !/node_modules|\.toolchain/.test(path) && !existsSync(join(path, "pnpm")));
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(p?npm_|NODE_(ENV|PATH|AUTH_TOKEN)$|INIT_CWD$|SPOTCHECK_|VITEST)/i.test(name),
  );
  return { ...Object.fromEntries(inherited), PATH: [node.trim(), ...others].join(delimiter) };
}

/** A folder in which commands run as they would for a user of the given Node. */
export class Folder {
  readonly path: string;
  readonly env: Env;

  constructor(path: string, nodeMajor: number) {
    mkdirSync(path, { recursive: true });
    this.path = path;
    this.env = userEnv(nodeMajor);
  }

  write(name: string, content: string | object): void {
    const file = join(this.path, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }

  read(name: string): string {
    return readFileSync(join(this.path, name), "utf8");
  }

  start(command: string, args: string[], env: Env = {}): ChildProcessWithoutNullStreams {
    return spawn(command, args, { cwd: this.path, env: { ...this.env, ...env } });
  }

  /** Resolves to stdout. Rejects with all the output unless the command exits with 0. */
  async run(command: string, args: string[], env: Env = {}): Promise<string> {
    const child = this.start(command, args, env);
    child.stdin.end();
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    if (code === 0) return stdout;
    throw new Error(`${command} ${args.join(" ")} exited with ${code}.\n${stdout}\n${stderr}`);
  }

  async install(...specs: string[]): Promise<void> {
    if (!existsSync(join(this.path, "package.json")))
      this.write("package.json", { type: "module" });
    await this.run("npm", ["install", "--no-audit", "--no-fund", ...specs]);
  }

  /** The name of every package that npm has installed, at any depth. */
  installed(): string[] {
    const paths = Object.keys(JSON.parse(this.read("package-lock.json")).packages);
    return paths.filter(Boolean).map((path) => path.replace(/^.*node_modules\//, ""));
  }
}
