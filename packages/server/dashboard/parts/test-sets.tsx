import type { VNode } from "preact";
import type { RunDetail } from "../../src/views/run-detail.js";
import { post } from "../api.js";
import { useAction } from "../hooks.js";
import { Form } from "./form.js";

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
      {testSets.map(({ set, example }) => (
        <p key={set} class="row spread">
          <strong>{set}</strong> <span class={`badge ${example}`}>{example} example</span>
        </p>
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
      {testSets.length > 0 && (
        <p class="muted small">
          <code>spotcheck export</code> writes a set to a file, which <code>spotcheck run</code> can
          check in CI.
        </p>
      )}
    </Form>
  );
}
