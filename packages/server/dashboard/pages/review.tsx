import type { RunKey } from "@spotcheck/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RunDetail } from "../../src/views/run-detail.js";
import { get } from "../api.js";
import { count } from "../format.js";
import { useAction, useKeys, useLoad } from "../hooks.js";
import { href, type Params, scopeOf } from "../location.js";
import { Conversation } from "../parts/conversation.js";
import { Filters } from "../parts/filters.js";
import { AuthorField, saveLabel } from "../parts/labels.js";
import { Empty, Loaded, Problem } from "../parts/states.js";
import { Verdicts } from "../parts/verdicts.js";
import { queryOf, withPeriod } from "../period.js";
import type { PageProps } from "./page.js";

interface CardProps {
  readonly detail: RunDetail;
  readonly place: number;
  readonly total: number;
  onNext(wasLabelled: boolean): void;
}

function Card({ detail, place, total, onNext }: CardProps): VNode {
  const [pass, setPass] = useState<boolean>();
  const action = useAction();
  const isLabelled = pass !== undefined;
  const give = (pass: boolean): void =>
    action.run(() => saveLabel(detail, { pass, random: true }).then(() => setPass(pass)));
  const next = (): void => action.run(async () => onNext(isLabelled));
  useKeys({ p: () => give(true), f: () => give(false), n: next });

  return (
    <div class="review">
      <Conversation run={detail.run} />
      <div class="stack review-side">
        <section class="card stack review-ask">
          <div class="row spread">
            <h2 class="nowrap">Did the agent do well?</h2>
            <span class="muted small clip">
              {detail.run?.agentName} · {place + 1} of {total}
            </span>
          </div>
          <progress value={place + Number(isLabelled)} max={total} aria-label="Progress" />
          <div class="row fill">
            <button
              type="button"
              class="pass"
              aria-pressed={pass === true}
              onClick={() => give(true)}
            >
              Pass <kbd>P</kbd>
            </button>
            <button
              type="button"
              class="fail"
              aria-pressed={pass === false}
              onClick={() => give(false)}
            >
              Fail <kbd>F</kbd>
            </button>
            <button type="button" class={isLabelled ? "primary" : undefined} onClick={next}>
              {isLabelled ? "Next" : "Skip"} <kbd>N</kbd>
            </button>
          </div>
          <Problem error={action.error} />
        </section>
        <section class="card" aria-live="polite">
          <h2>Verdicts</h2>
          {isLabelled ? (
            <Verdicts detail={detail} />
          ) : (
            <p class="muted">Hidden until you give your label, so that they cannot sway you.</p>
          )}
        </section>
        <section class="card">
          <AuthorField />
        </section>
      </div>
    </div>
  );
}

interface SampleProps {
  readonly sample: readonly RunKey[];
  readonly scope: Params;
  drawAgain(): void;
}

function Sample({ sample, scope, drawAgain }: SampleProps): VNode {
  const [{ place, labelled }, setProgress] = useState({ place: 0, labelled: 0 });
  const key = sample[place];
  const run = useLoad(async () => key && (await get<RunDetail>("run", { ...key })), key);
  const calibration = <a href={href("calibration", scope)}>See calibration</a>;

  function onNext(wasLabelled: boolean): void {
    setProgress({ place: place + 1, labelled: labelled + Number(wasLabelled) });
    scrollTo(0, 0);
  }

  if (sample.length === 0) {
    return (
      <Empty title="Nothing to review">
        No scored run with a transcript is left unreviewed under these filters. {calibration}.
      </Empty>
    );
  }
  if (!key) {
    return (
      <Empty title={`You labelled ${count(labelled, "run")}`} action={["Draw more", drawAgain]}>
        {calibration} for how the judges compare with you.
      </Empty>
    );
  }
  // While the next run loads, a key must not label the last one.
  return (
    <Loaded from={run.busy ? { ...run, data: undefined } : run}>
      {(detail) => <Card detail={detail} place={place} total={sample.length} onNext={onNext} />}
    </Loaded>
  );
}

export function ReviewPage({ params, session }: PageProps): VNode {
  const scope = withPeriod(scopeOf(params), "all");
  const draw = useLoad(() => get<RunKey[]>("review/sample", queryOf(scope)), scope);
  return (
    <>
      <Filters title="Review" page="review" params={scope} session={session} />
      <Loaded from={draw.busy ? { ...draw, data: undefined } : draw}>
        {(sample) => <Sample sample={sample} scope={scope} drawAgain={draw.reload} />}
      </Loaded>
    </>
  );
}
