import type { TestSetEntry } from "@spotcheck/core";
import type { ComponentChildren, VNode } from "preact";
import type { RunDetail } from "../../src/views/run-detail.js";
import { post } from "../api.js";
import { useAction } from "../hooks.js";
import { href } from "../location.js";
import { Form } from "./form.js";
import { Problem } from "./states.js";

interface EntryProps {
  readonly entry: TestSetEntry;
  readonly children: ComponentChildren;
  onChange(): void;
}

/** A run's place in a set, with the way to take it out. */
export function Entry({ entry, children, onChange }: EntryProps): VNode {
  const { tenantId, runId, set, example } = entry;
  const action = useAction();
  return (
    <div class="entry">
      <p class="row">
        <span class="grow">{children}</span>
        <button
          type="button"
          class="quiet"
          aria-label={`Remove ${runId} from ${set}`}
          onClick={() => action.run(() => post("demote", { tenantId, runId, set }).then(onChange))}
        >
          Remove
        </button>
        <span class={`badge ${example}`}>{example}</span>
      </p>
      <Problem error={action.error} />
    </div>
  );
}

export function TestSets({
  detail,
  onChange,
}: {
  detail: RunDetail;
  onChange(): void;
}): VNode | null {
  const { tenantId, runId, testSets } = detail;
  const action = useAction();
  const promote = ({ set, example }: Record<string, string>): Promise<void> =>
    post("promote", { tenantId, runId, set, example: example || undefined }).then(onChange);

  if (!testSets) return null;
  return (
    <Form class="card stack" action={action} onSubmit={promote}>
      <h2>Test sets</h2>
      {testSets.map((entry) => (
        <Entry key={entry.set} entry={entry} onChange={onChange}>
          <a href={href("test-sets", { set: entry.set })}>{entry.set}</a>
        </Entry>
      ))}
      <div class="row fill">
        <label>
          Set
          <input name="set" defaultValue="regressions" maxLength={200} required />
        </label>
        <label>
          Example
          <select name="example">
            <option value="">Automatic</option>
            <option value="good">Good</option>
            <option value="bad">Bad</option>
          </select>
        </label>
      </div>
      <button type="submit">Add to test set</button>
    </Form>
  );
}
