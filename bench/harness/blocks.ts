import { setTimeout as sleep } from "node:timers/promises";

export interface Blocks {
  /** How long the work took. */
  totalMs: number;
  /** The longest that a timer of the host had to wait. */
  blockMs: number;
  /** The most CPU time that the host's thread spent in one such wait. Other load does not add to it. */
  busyMs: number;
}

function threadCpuMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

/** Runs `work` beside a timer that ticks every millisecond. */
export async function watchBlocks(work: () => Promise<unknown>): Promise<Blocks> {
  const start = performance.now();
  let [lastTick, lastCpu, blockMs, busyMs] = [start, threadCpuMs(), 0, 0];
  const timer = setInterval(() => {
    const [tick, cpu] = [performance.now(), threadCpuMs()];
    [blockMs, busyMs] = [Math.max(blockMs, tick - lastTick), Math.max(busyMs, cpu - lastCpu)];
    [lastTick, lastCpu] = [tick, cpu];
  }, 1);
  await work();
  const totalMs = performance.now() - start;
  await sleep(2);
  clearInterval(timer);
  return { totalMs, blockMs, busyMs };
}
