import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The PgBouncer executable. */
export const pgbouncer = process.env.TEST_PGBOUNCER;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** PgBouncer in transaction mode, which wipes a session's state after each transaction. */
export async function startPooler(serverUrl: string) {
  const url = new URL(serverUrl);
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), "spotcheck-"));
  chmodSync(folder, 0o755);
  const password = url.password && `password=${decodeURIComponent(url.password)}`;
  const settings = [
    "[databases]",
    `* = host=${url.hostname} port=${url.port || 5432} user=${url.username} ${password}`,
    "[pgbouncer]",
    ...["listen_addr = 127.0.0.1", `listen_port = ${port}`, "unix_socket_dir =", "auth_type = any"],
    ...["pool_mode = transaction", "default_pool_size = 3", "server_reset_query_always = 1"],
    // It refuses to run as root.
    process.getuid?.() === 0 ? "user = nobody" : "",
  ];
  const file = join(folder, "pgbouncer.ini");
  writeFileSync(file, settings.join("\n"));

  const child = spawn(pgbouncer ?? "", [file], { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  let log = "";
  await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log += chunk;
      if (log.includes("process up")) resolve(undefined);
    });
    exited.then(() => reject(new Error(`PgBouncer did not start: ${log}`)), reject);
  });
  url.host = `127.0.0.1:${port}`;
  return {
    url: url.href,
    async stop() {
      child.kill();
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
