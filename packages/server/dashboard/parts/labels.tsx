import { type Label, labelVerdict } from "@spotcheck/core";
import type { VNode } from "preact";
import type { RunDetail } from "../../src/views/run-detail.js";
import { dateTime } from "../format.js";
import { useAction } from "../hooks.js";
import { claimLabels, givenName, isMine, keepName, removeLabel, saveLabel } from "../labelling.js";
import { leaveOnEnter } from "./fields.js";
import { Form } from "./form.js";
import { Grade } from "./grade.js";

export function AuthorField({ onChange }: { onChange(): void }): VNode {
  return (
    <label>
      Label as
      <input
        placeholder="anonymous"
        maxLength={200}
        defaultValue={givenName()}
        onChange={(event) => {
          keepName(event.currentTarget.value);
          onChange();
        }}
        onKeyDown={leaveOnEnter}
      />
    </label>
  );
}

function Disagreement({
  labels,
  passScore,
}: {
  labels: readonly Label[];
  passScore: number;
}): VNode | null {
  if (new Set(labels.map((label) => labelVerdict([label], passScore))).size < 2) return null;
  const verdict = labelVerdict(labels, passScore);
  return (
    <p class="split small warn">
      These labels disagree.{" "}
      {verdict === "split"
        ? "With as many passes as fails, the run is split, and is left out of each judge's agreement."
        : `Most say ${verdict}, so the run counts as a ${verdict}.`}
    </p>
  );
}

interface ListProps {
  readonly detail: RunDetail;
  onRemove?(label: Label): void;
}

export function LabelList({ detail: { labels, threshold }, onRemove }: ListProps): VNode {
  return (
    <>
      {labels?.map((label) => (
        <div key={label.author} class="label">
          <p class="row">
            <span class="grow">
              <strong>{label.author}</strong>{" "}
              <span class="muted small">{dateTime(label.labelledAt)}</span>
            </span>
            {onRemove && (
              <button
                type="button"
                class="quiet"
                aria-label={`Remove the label of ${label.author}`}
                onClick={() => onRemove(label)}
              >
                Remove
              </button>
            )}
            <Grade label={label} passScore={threshold} />
          </p>
          {label.comment && <p class="text">{label.comment}</p>}
        </div>
      ))}
      <Disagreement labels={labels ?? []} passScore={threshold} />
    </>
  );
}

export function Labels({ detail, onChange }: { detail: RunDetail; onChange(): void }): VNode {
  const action = useAction();
  if (!detail.labels) {
    return <p class="card muted">Labels and test sets need a store with the review capability.</p>;
  }
  const saved = detail.labels.find(isMine)?.comment ?? "";
  const save = ({ verdict, comment }: Record<string, string>): Promise<void> =>
    saveLabel(detail, {
      pass: verdict === "pass",
      comment: comment === saved ? undefined : comment,
    }).then(onChange);

  function remove(label: Label): void {
    if (!isMine(label) && !confirm(`Remove the label of ${label.author}?`)) return;
    action.run(() => removeLabel(label).then(onChange));
  }
  return (
    <Form class="card stack" action={action} onSubmit={save}>
      <h2>Labels</h2>
      <LabelList detail={detail} onRemove={remove} />
      <AuthorField onChange={() => action.run(() => claimLabels().then(onChange))} />
      <label>
        Comment
        <textarea
          key={saved}
          name="comment"
          rows={2}
          maxLength={10_000}
          placeholder="Optional"
          defaultValue={saved}
        />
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
