import type { Message } from "../../contracts/messages.js";
import { isCall } from "../parts/build.js";
import { textOf } from "./text.js";
import { turnStart } from "./turn.js";

const isSystem = ({ role }: Message): boolean => role === "system";
const isRequest = ({ role, midTurn }: Message): boolean => role === "user" && !midTurn;

/** How many of a response's messages come before the agent's work on `request`. */
function echoLength(response: readonly Message[], request: Message | undefined): number {
  const asked = request && textOf(request).trim();
  const texts = response.map((each) => (isRequest(each) ? textOf(each).trim() : null));
  // A template may have put the request among other words.
  const exact = asked === undefined ? -1 : texts.lastIndexOf(asked);
  const echo = exact >= 0 || !asked ? exact : texts.findLastIndex((text) => text?.includes(asked));
  const first = response.findIndex((each) => isRequest(each) || each.parts.some(isCall));
  const opening = response.find((each) => !isSystem(each));
  // Steps that only have a user's message among them are no transcript. One may open with a greeting.
  const isTranscript =
    opening && (isRequest(opening) || (echo >= 0 && response[first]?.role === "user"));
  if (!isTranscript) return 0;
  // If the request cannot be found, it is the last one that was answered.
  const answered = response.findLastIndex(({ role }) => role === "assistant");
  if (echo === -1)
    return answered === -1 ? response.length : turnStart(response.slice(0, answered + 1));
  const start = response.findIndex(
    (each, index) => index > echo && !isSystem(each) && !isRequest(each),
  );
  return start === -1 ? response.length : start;
}

/**
 * The input and the output, where a response is a whole state that repeats the conversation. The
 * state's own history counts if it is the longer, as when a checkpoint holds the earlier turns.
 */
export function withoutEcho(
  sent: readonly Message[],
  response: readonly Message[],
): [readonly Message[], readonly Message[]] {
  const length = echoLength(response, sent.findLast(isRequest));
  if (length === 0) return [sent, response];
  const echoed = response.slice(0, length);
  const spoken = (messages: readonly Message[]): Message[] =>
    messages.filter((each) => !isSystem(each));
  const history = spoken(echoed).length > spoken(sent).length ? echoed : sent;
  const system = history.some(isSystem) ? [] : [...sent, ...echoed].filter(isSystem);
  return [[...system, ...history], response.slice(length)];
}
