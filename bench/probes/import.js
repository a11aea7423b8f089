// Milliseconds to import some modules. It is plain JavaScript and imports nothing itself, so that
// no part of Node is loaded beforehand on a subject's behalf.
const start = performance.now();
for (const specifier of process.argv.slice(2)) await import(specifier);
const elapsedMs = performance.now() - start;
process.stdout.write(String(elapsedMs), () => process.exit());
