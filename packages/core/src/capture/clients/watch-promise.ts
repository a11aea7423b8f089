/** The lazy promise of OpenAI's and Anthropic's SDKs, which reads the body only when awaited. */
interface ApiPromise extends Promise<unknown> {
  parse(): Promise<unknown>;
  asResponse(): Promise<unknown>;
  /** How Anthropic's threads, and so its tool runner, get a stream to decode by themselves. */
  _responseProps?(): Promise<{ response: Response; options: { stream?: boolean } }>;
  _thenUnwrap(transform: (value: unknown) => unknown): ApiPromise;
}

/** None of these may throw. */
export interface PromiseWatcher {
  resolved(value: unknown): void;
  rejected(error: unknown): void;
  /** The caller took the HTTP response, and reads its body alone. */
  bypassed(): void;
  /** A helper of the SDK took the HTTP response of a stream. */
  streamTaken(response: Response): void;
}

/**
 * A promise to give the caller in place of `promise`. It is watched from within the caller's own
 * chain, so no body is read early, and a rejection is unhandled exactly when it was before.
 */
export function watchPromise(promise: Promise<unknown>, watcher: PromiseWatcher): Promise<unknown> {
  const pass = (value: unknown): unknown => {
    watcher.resolved(value);
    return value;
  };
  const rethrow = (error: unknown): never => {
    watcher.rejected(error);
    throw error;
  };
  if (!("_thenUnwrap" in promise)) return promise.then(pass, rethrow);

  let isParsed = false;
  // Helpers such as `.parse()` derive promises that do not go through their parent's `then`.
  function watchFailure(derived: ApiPromise): ApiPromise {
    const { parse, asResponse, _responseProps: props, _thenUnwrap: thenUnwrap } = derived;
    derived.parse = () => {
      isParsed = true;
      return parse.call(derived).catch(rethrow);
    };
    derived.asResponse = () =>
      asResponse.call(derived).then((response) => {
        if (!isParsed) watcher.bypassed();
        return response;
      }, rethrow);
    if (props) {
      derived._responseProps = () =>
        props.call(derived).then((taken) => {
          if (taken.options.stream) watcher.streamTaken(taken.response);
          return taken;
        }, rethrow);
    }
    derived._thenUnwrap = (transform) => watchFailure(thenUnwrap.call(derived, transform));
    return derived;
  }
  return watchFailure((promise as ApiPromise)._thenUnwrap(pass));
}
