import type { ComponentChildren, VNode } from "preact";
import type { Loading } from "../hooks.js";

/** Errors that trying again cannot mend. */
const FINAL = new Map([
  ["unsupported", "This store cannot do that"],
  ["not-found", "Not found"],
  ["forbidden", "No access"],
  ["invalid-argument", "This link holds a filter that cannot be read"],
]);

interface EmptyProps {
  readonly title: string;
  readonly children: ComponentChildren;
  readonly action?: readonly [name: string, onClick: () => void] | undefined;
}

export function Empty({ title, children, action }: EmptyProps): VNode {
  return (
    <div class="empty" role="status">
      <h2>{title}</h2>
      <p>{children}</p>
      {action && (
        <button type="button" onClick={action[1]}>
          {action[0]}
        </button>
      )}
    </div>
  );
}

export function Problem({ error }: { error: Error | undefined }): VNode | null {
  if (!error) return null;
  return (
    <p class="problem" role="alert">
      {error.message}
    </p>
  );
}

interface LoadedProps<Data> {
  readonly from: Loading<Data | undefined>;
  children(data: Data): VNode;
}

export function Loaded<Data>({ from, children }: LoadedProps<Data>): VNode {
  const { data, error, busy, reload } = from;
  if (error && !busy) {
    const title = FINAL.get("code" in error ? String(error.code) : "");
    return (
      <Empty
        title={title ?? "This could not be loaded"}
        action={title ? undefined : ["Try again", reload]}
      >
        {error.message}
      </Empty>
    );
  }
  return (
    <div aria-busy={busy}>
      {data === undefined ? <p class="loading">Loading…</p> : children(data)}
    </div>
  );
}
