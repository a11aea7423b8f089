/** The same stream, with the same back-pressure, errors and cancelling, shown to `see` on the way. */
export function tap<Chunk>(
  source: ReadableStream<Chunk>,
  see: (chunk: Chunk) => void,
): ReadableStream<Chunk> {
  const reader = source.getReader();
  return new ReadableStream<Chunk>(
    {
      async pull(controller) {
        const next = await reader.read();
        if (next.done) return controller.close();
        see(next.value);
        controller.enqueue(next.value);
      },
      cancel: (reason) => reader.cancel(reason),
    },
    { highWaterMark: 0 },
  );
}
