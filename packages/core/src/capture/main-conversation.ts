import type { Json } from "../contracts/json.js";
import type { Message } from "../contracts/messages.js";
import { jsonIn } from "../intake/parts/json-text.js";
import {
  answerOf,
  lastText,
  MAX_COMPARED,
  ranTools,
  type Step,
  statusOf,
  type Thread,
  textBy,
  threadsOf,
} from "./threads.js";

// An agent also calls a model to classify a request, write a title or check an answer. Nothing
// marks such a call, so the conversation that served the user is told by the weight of its signs.

const CHORE =
  /\b(classif|categori[sz]e|moderat(e|ion)\b|guardrail|(answer|reply|respond)\b[^.\n]{0,12}\byes\W{1,2}or\W{1,2}no\b|(detect|identify|determine) the (\w+ )?(intent|language|sentiment|topic)|(write|generate|create|give|suggest|produce|make)\b[^.\n]{0,40}\b(title|follow-up questions)|title (for|this|the)\b|you are an? (\w+ )?router|route th(e|is)\b)/i;
/** An agent answers the user's message. A helper is asked to do something with it, or about it. */
const ABOUT_THE_CHAT =
  /(^|[.\n] ?|\b(to|please) )(re(write|phrase|formulate)|condense|summari[sz]e|rate|grade|score|evaluate|check|extract|suggest|name|label|give(?= th)|is|does|what is)\b[^.\n]{0,40}\b(th(e|is)|our|following|user's|latest|last) ([\w-]+ )?(message|question|query|conversation|chat|reply|answer|user(?= (might|may|could)))\b|^extract\b[^.\n]{0,30}\b(memor(y|ies)|about the user)/i;
const PERSONA = /^(you are|you're)\b[^.\n]{0,80}\b(assistant|agent|chatbot|bot)\b/i;
/** A helper's task opens its prompt. An agent's long prompt may mention anything further on. */
const OPENING_CHARS = 160;
const MAX_LABEL_CHARS = 80;
/** An answer as short as a label may turn up in any prompt. */
const MIN_QUOTE_CHARS = 20;
const FULL_ANSWER_CHARS = 400;

export function isChore([first]: Thread, others: readonly Thread[] = []): boolean {
  const request = textBy("user", first);
  // What the user typed reaches several calls, and may itself ask for a title.
  const isUsers = others.some(
    ([other]) => other !== first && textBy("user", other).includes(request),
  );
  const prompts = [textBy("system", first), isUsers ? "" : request];
  const openings = prompts.map((prompt) => prompt.slice(0, OPENING_CHARS));
  return openings.some((opening) => CHORE.test(opening) || ABOUT_THE_CHAT.test(opening));
}

/** A few words that are no sentence, JSON, or a call that nobody ran. */
function givesLabel(thread: Thread): boolean {
  const text = answerOf(thread);
  if (text === "") return thread.some(({ said }) => said.some(({ parts }) => parts.length > 0));
  return (
    jsonIn(text) !== undefined ||
    (text.length < MAX_LABEL_CHARS && !/\p{Sentence_Terminal}/u.test(text))
  );
}

function weightOf(thread: Thread, all: readonly Thread[], returned: string | undefined): number {
  const [first] = thread;
  const [answer, request] = [answerOf(thread), textBy("user", first)];
  const others = all.filter((other) => other !== thread);
  const quotes = (text: string, minChars: number): boolean =>
    text.length >= minChars && text !== request && request.includes(text);
  const signs: [boolean, number][] = [
    [answer === returned, 100],
    [ranTools(thread), 50],
    [first.step.isTail === true, -50],
    [first.sent.at(-1)?.role === "tool", 3],
    [isChore(thread, all), -5],
    [givesLabel(thread), -3],
    [PERSONA.test(textBy("system", first)), 2],
    [first.step.sent.tools !== undefined && answer !== "", 3],
    [statusOf(thread.at(-1) ?? first) === "failed", -2.5],
    [others.some((other) => quotes(answerOf(other), MIN_QUOTE_CHARS)), -2],
    [answer.length >= MIN_QUOTE_CHARS && Boolean(returned?.includes(answer)), 2],
    [others.some(([other]) => quotes(textBy("user", other), 1)), -1],
    [first.sent.some(({ role }) => role === "assistant"), 1],
  ];
  const length = (2 * Math.min(answer.length, FULL_ANSWER_CHARS)) / FULL_ANSWER_CHARS;
  return signs.reduce((sum, [holds, weight]) => sum + (holds ? weight : 0), length);
}

/** Whether the program told the model to carry on from its answer, as when it asks for a revision. */
function carriesOn(next: Thread, thread: Thread, returned: string | undefined): boolean {
  if (answerOf(thread) === "" || lastText(next[0].sent) !== answerOf(thread)) return false;
  if (answerOf(next) === returned || ranTools(next)) return true;
  if (answerOf(thread) === returned || isChore(next)) return false;
  const isSameAgent = textBy("system", next[0]) === textBy("system", thread[0]);
  return isSameAgent && (!givesLabel(next) || givesLabel(thread));
}

const endOf = (thread: Thread): number => thread.at(-1)?.step.endOrder ?? 0;

/**
 * The conversation that gave the user's answer, and the others in which tools ran, such as those of
 * agents that it called. `returned` is the text that the function around them gave back.
 */
export function mainConversation(
  threads: readonly Thread[],
  returned?: string,
): { main: Thread | undefined; delegated: Thread[] } {
  const joined: Thread[] = [];
  for (const thread of threads) {
    const earlier = joined
      .slice(-MAX_COMPARED)
      .findLast((each) => carriesOn(thread, each, returned));
    if (earlier) earlier.push(...thread);
    else joined.push([...thread]);
  }
  // Of equals, the one that ends last wins: a call inside a tool ends before the one around it.
  const candidates = joined
    .toSorted((a, b) => endOf(b) - endOf(a))
    .filter((each, index) => index < MAX_COMPARED || each === joined[0]);
  const weights = candidates.map((each) => weightOf(each, candidates, returned));
  const main = candidates[weights.indexOf(Math.max(...weights))];
  // Forks begin with the same call, and hold the same steps.
  const others = joined.filter((each) => each[0] !== main?.[0] && ranTools(each));
  return { main, delegated: [...new Map(others.map((each) => [each[0], each])).values()] };
}

/**
 * The positions of the side calls among model calls that are known to be one agent's, in the order
 * of their start. Such an agent may work in stages, so a call stays unless something speaks against it.
 */
export function sideCalls(
  calls: readonly { input: readonly Message[]; output: readonly Message[]; failed: boolean }[],
  returned?: string,
): Set<number> {
  const steps = calls.map(
    ({ input, output, failed }, endOrder): Step => ({
      sent: { messages: input as unknown as Json },
      received: { response: output as unknown as Json, status: failed ? "failed" : "completed" },
      endOrder,
    }),
  );
  const threads = threadsOf(steps);
  const { main } = mainConversation(threads, returned);
  if (!main) return new Set();
  const own = new Set(main);
  const isSide = (thread: Thread): boolean => {
    if (thread.every((each) => own.has(each)) || ranTools(thread)) return false;
    if (isChore(thread, [main])) return true;
    if (endOf(thread) < endOf(main)) return givesLabel(thread);
    if (answerOf(main) === returned) return true;
    // A later stage may put the answer as JSON, and a later turn may be answered in a word.
    const isTurn = thread[0].sent.some(({ role }) => role === "assistant");
    return !isTurn && /^[^[{]/.test(answerOf(thread)) && givesLabel(thread);
  };
  return new Set(
    threads.filter(isSide).flatMap((each) => each.map(({ step }) => step.endOrder ?? 0)),
  );
}
