export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  const lines = [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`);
  console.log(`${lines.join("\n")}\n`);
}

export function target(text: string, met: boolean): string {
  if (!met) process.exitCode = 1;
  return `${text}: ${met ? "met" : "MISSED"}`;
}
