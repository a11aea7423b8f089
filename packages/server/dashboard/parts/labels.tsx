import type { Label, LabelInput, RunKey } from "@spotcheck/core";
import type { VNode } from "preact";
import type { RunDetail } from "../../src/views/run-detail.js";
import { post } from "../api.js";
import { count, dateTime, score } from "../format.js";
import { useAction } from "../hooks.js";
import { Form } from "./form.js";

const AUTHOR_KEY = "spotcheck:author";

export async function saveLabel(
  { tenantId, runId }: RunKey,
  label: Partial<LabelInput>,
): Promise<void> {
  const author = localStorage.getItem(AUTHOR_KEY)?.trim() || undefined;
  await post("labels", { tenantId, runId, author, ...label });
}

export function AuthorField(): VNode {
  return (
    <label>
      Label as
      <input
        placeholder="anonymous"
        maxLength={200}
        defaultValue={localStorage.getItem(AUTHOR_KEY) ?? ""}
        onInput={(event) => localStorage.setItem(AUTHOR_KEY, event.currentTarget.value)}
        // Enter would press a form's first button, or leave the focus where shortcuts are off.
        onKeyDown={leaveOnEnter}
      />
    </label>
  );
}

function leaveOnEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter") return;
  event.preventDefault();
  (event.target as HTMLElement).blur();
}

function gradeOf(label: Label): string {
  if (label.scale === "pass-fail") return label.score > 0 ? "Pass" : "Fail";
  return label.scale === "stars" ? count(label.score / 25 + 1, "star") : score(label.score);
}

export function Labels({ detail, onChange }: { detail: RunDetail; onChange(): void }): VNode {
  const action = useAction();
  const save = ({ verdict, comment }: Record<string, string>): Promise<void> =>
    saveLabel(detail, { pass: verdict === "pass", comment }).then(onChange);

  if (!detail.labels) {
    return <p class="card muted">Labels and test sets need a store with the review capability.</p>;
  }
  return (
    <Form class="card stack" action={action} onSubmit={save}>
      <h2>Labels</h2>
      {detail.labels.map((label) => (
        <div key={label.author} class="label">
          <p class="row spread">
            <span>
              <strong>{label.author}</strong>{" "}
              <span class="muted small">{dateTime(label.labelledAt)}</span>
            </span>
            <span class={`badge ${label.score < detail.threshold ? "bad" : "good"}`}>
              {gradeOf(label)}
            </span>
          </p>
          {label.comment && <p class="text">{label.comment}</p>}
        </div>
      ))}
      <AuthorField />
      <label>
        Comment
        <textarea name="comment" rows={2} maxLength={10_000} placeholder="Optional" />
      </label>
      <div class="row fill">
        <button type="submit" class="pass" name="verdict" value="pass">
          Pass
        </button>
        <button type="submit" class="fail" name="verdict" value="fail">
          Fail
        </button>
      </div>
    </Form>
  );
}
