import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Loading<Data> {
  /** The last data stays while the next loads, so that the page does not jump. */
  readonly data?: Data | undefined;
  readonly error?: Error | undefined;
  readonly busy: boolean;
  reload(): void;
}

/** Loads again whenever the value of `key` changes. */
export function useLoad<Data>(load: () => Promise<Data>, key: unknown): Loading<Data> {
  const [turn, setTurn] = useState(0);
  const [state, setState] = useState<{ id?: string; data?: Data; error?: Error }>({});
  const id = JSON.stringify([key, turn]);
  useEffect(() => {
    let isWanted = true;
    load().then(
      (data) => isWanted && setState({ id, data }),
      (error: Error) => isWanted && setState({ id, error }),
    );
    return () => {
      isWanted = false;
    };
  }, [id]);
  return { ...state, busy: state.id !== id, reload: () => setTurn((last) => last + 1) };
}

export interface Action {
  readonly busy: boolean;
  readonly error: Error | undefined;
  /** Does nothing while earlier work is under way. */
  run(work: () => Promise<unknown>): void;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const isRunning = useRef(false);
  function run(work: () => Promise<unknown>): void {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ busy: true });
    const end = (error?: Error): void => {
      isRunning.current = false;
      setState({ busy: false, error });
    };
    work().then(() => end(), end);
  }
  return { busy: state.busy, error: state.error, run };
}

export function useWindowEvent<Type extends Event>(name: string, on: (event: Type) => void): void {
  useLayoutEffect(() => {
    const listener = (event: Event): void => on(event as Type);
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  });
}

/** Single-key shortcuts, which leave typing and the browser's own shortcuts alone. */
export function useKeys(keys: Readonly<Record<string, () => void>>): void {
  useWindowEvent<KeyboardEvent>("keydown", (event) => {
    const isTyping = (event.target as Element).closest("input, select, textarea");
    if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    keys[event.key.toLowerCase()]?.();
  });
}

export function useInterval(callback: () => void, ms: number | undefined): void {
  useEffect(() => {
    if (ms === undefined) return undefined;
    const timer = setInterval(() => document.hidden || callback(), ms);
    return () => clearInterval(timer);
  }, [ms]);
}
