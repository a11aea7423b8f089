import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect, onTestFinished, vi } from "vitest";
import { Folder } from "./folder.ts";

// Installed only here, since it would more than double the install of a checkout.
const VERDACCIO = "verdaccio@6.10.4";

/** With no uplink, it passes nothing on to another registry. */
const CONFIG = {
  storage: "./storage",
  auth: { htpasswd: { file: "./htpasswd" } },
  uplinks: {},
  packages: { "@spotcheck/*": { access: "$all", publish: "$authenticated" } },
  web: { enable: false },
  log: { type: "stdout", level: "warn" },
};

export interface Registry {
  url: string;
  /** Lets one publish there, and nowhere else. */
  token: string;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** An empty registry on loopback, which stops when the current test ends. */
export async function startVerdaccio(directory: string): Promise<Registry> {
  const folder = new Folder(directory, 24);
  await folder.install(VERDACCIO);
  folder.write("config.yaml", CONFIG);
  const url = `http://127.0.0.1:${await freePort()}/`;
  const server = folder.start("node_modules/.bin/verdaccio", ["-c", "config.yaml", "-l", url]);
  onTestFinished(() => void server.kill());
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (log += text));
  // Only once our own process says that it has the port is anything sent there.
  await vi.waitFor(() => expect(log).toContain(`http address - ${url}`), { timeout: 120_000 });

  const name = "rehearsal";
  const reply = await fetch(`${url}-/user/org.couchdb.user:${name}`, {
    method: "PUT",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ name, password: crypto.randomUUID() }),
  });
  const { token } = (await reply.json()) as { token: string };
  expect(folder.read("htpasswd")).toContain(name);
  return { url, token };
}
