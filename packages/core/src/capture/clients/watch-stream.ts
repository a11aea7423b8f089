/** A vendor's stream. OpenAI's and Anthropic's have `controller`, and `tee` calls `iterator`. */
export interface VendorStream extends AsyncIterable<unknown> {
  iterator?: () => AsyncIterator<unknown>;
  controller?: AbortController;
  abortController?: AbortController;
}

/** None of these may throw. Only the first ending counts. */
export interface StreamWatcher {
  chunk(chunk: unknown): void;
  /** `"failed"` is also how a stream ends that the server closed. */
  ended(how: "aborted" | "failed"): void;
  rejected(error: unknown): void;
}

/** Watches the stream in place, as the caller reads it. It never reads ahead. */
export function watchStream(stream: VendorStream, watcher: StreamWatcher): void {
  const signal = (stream.controller ?? stream.abortController)?.signal;
  let reads = 0;
  // The SDKs also abort after an error, so a read under way gets to say what happened.
  signal?.addEventListener("abort", () => reads === 0 && watcher.ended("aborted"), { once: true });

  function onResult(result: IteratorResult<unknown>): IteratorResult<unknown> {
    reads--;
    if (!result.done) watcher.chunk(result.value);
    if (signal?.aborted) watcher.ended("aborted");
    else if (result.done) watcher.ended("failed");
    return result;
  }

  function onError(error: unknown): never {
    watcher.rejected(error);
    throw error;
  }

  const key = stream.iterator ? "iterator" : Symbol.asyncIterator;
  const open = stream[key] as () => AsyncIterator<unknown>;
  let isOpen = false;
  stream[key] = () => {
    const iterator = open.call(stream);
    // A second reader gets the SDK's own error, which says nothing about the first.
    if (isOpen) return iterator;
    isOpen = true;
    const { next, return: close } = iterator;
    iterator.next = (...args) => {
      reads++;
      return next.apply(iterator, args).then(onResult, onError);
    };
    if (close) {
      iterator.return = (value) => {
        watcher.ended("aborted");
        return close.call(iterator, value);
      };
    }
    return iterator;
  };
}
