import type { Label, LabelInput, Page, RunKey } from "@spotcheck/core";
import { BASE, get, post } from "./api.js";

const ANONYMOUS = "anonymous";
const AUTHOR_KEY = "spotcheck:author";
const UNNAMED_KEY = `spotcheck:unnamed:${BASE}`;
const MAX_UNNAMED = 1000;

type Unnamed = Pick<Label, "tenantId" | "runId" | "labelledAt">;

let turn: Promise<unknown> = Promise.resolve();

/** One change at a time, so that a label never overtakes the move of those before it. */
function inTurn<Value>(change: () => Promise<Value>): Promise<Value> {
  const changing = turn.then(change);
  turn = changing.catch(() => {});
  return changing;
}

export function givenName(): string {
  return localStorage.getItem(AUTHOR_KEY)?.trim() ?? "";
}

function author(): string {
  return givenName() || ANONYMOUS;
}

export function isMine(label: Label): boolean {
  return label.author === author();
}

/** The labels that this browser gave before it had a name. */
function unnamed(): Unnamed[] {
  return JSON.parse(localStorage.getItem(UNNAMED_KEY) ?? "[]");
}

function keepUnnamed(labels: readonly Unnamed[]): void {
  localStorage.setItem(UNNAMED_KEY, JSON.stringify(labels.slice(-MAX_UNNAMED)));
}

/** Puts those labels under the name, so that one person does not count as two. */
async function claimUnnamed(): Promise<void> {
  const name = author();
  if (name === ANONYMOUS) return;
  for (const { labelledAt, ...key } of unnamed()) {
    const { items } = await get<Page<Label>>("labels", key);
    // One given at another time is someone else's, which has replaced ours.
    const ours = items.find((one) => one.author === ANONYMOUS && one.labelledAt === labelledAt);
    if (ours) {
      const { score, comment, random, judge } = ours;
      await post("labels", { ...key, author: name, judge, pass: score > 0, comment, random });
      await post("unlabel", { ...key, author: ANONYMOUS, judge });
    }
    keepUnnamed(unnamed().slice(1));
  }
}

export function keepName(name: string): void {
  localStorage.setItem(AUTHOR_KEY, name);
}

export function claimLabels(): Promise<void> {
  return inTurn(claimUnnamed);
}

export function saveLabel({ tenantId, runId }: RunKey, label: Partial<LabelInput>): Promise<void> {
  return inTurn(async () => {
    await claimUnnamed();
    const [saved] = await post<Label[]>("labels", { tenantId, runId, author: author(), ...label });
    if (saved?.author !== ANONYMOUS) return;
    keepUnnamed([...unnamed(), { tenantId, runId, labelledAt: saved.labelledAt }]);
  });
}

export function removeLabel({ tenantId, runId, author, judge }: Label): Promise<unknown> {
  return inTurn(() => post("unlabel", { tenantId, runId, author, judge }));
}
