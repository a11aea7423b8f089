const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/**
 * Resolves at the first SIGINT or SIGTERM. After that, or once `until` has settled, a signal ends
 * the process at once, as usual.
 */
export function stopRequested(until?: Promise<unknown>): Promise<NodeJS.Signals> {
  // Spotcheck's own timers do not keep a process alive.
  const keepAlive = setInterval(() => {}, 2 ** 30);
  return new Promise((resolve) => {
    const release = (): void => {
      clearInterval(keepAlive);
      for (const name of SIGNALS) process.off(name, stop);
    };
    const stop = (signal: NodeJS.Signals): void => {
      release();
      resolve(signal);
    };
    for (const name of SIGNALS) process.on(name, stop);
    until?.then(release, release);
  });
}
