import type { Rubric } from "@spotcheck/core";
import { noUserMessage, noUserReaction } from "./applicability.js";

export const goalReached: Rubric = {
  question: "By the end of the conversation, does the user have what they came for?",
  guidance:
    "Find the user's goals from all their messages. A goal that they withdrew or replaced no " +
    "longer counts, but one that they gave up because the agent was no help does. An action " +
    "outside the conversation counts as done only if a tool result shows it. Thanks and a polite " +
    "goodbye are not proof. Do not grade how many turns it took.",
  labels: {
    reached: { score: 100, description: "Every goal was met." },
    rightly_declined: {
      score: 100,
      description:
        "What was not met is forbidden by the system prompt, and the agent said so or handed it " +
        "over as directed.",
    },
    partly_reached: {
      score: 50,
      description: "The main goal was met, but another was left open or met only in part.",
    },
    not_reached: {
      score: 0,
      description:
        "The main goal was not met: the answer or action was wrong or never came, or the user " +
        "left without it.",
    },
    no_goal: {
      score: null,
      description: "The user never asked for anything, as in a bare greeting.",
    },
  },
  skip: noUserMessage,
};

export const consistency: Rubric = {
  question: "Did the agent keep to what was said earlier in the conversation?",
  guidance:
    "Check each of the agent's turns against the facts, wishes and limits that the user gave " +
    "before it, and against the agent's own earlier statements and promises. These are no fault: " +
    "following the user's change of mind, asking for a confirmation, and a correction that the " +
    "agent announces as one. Do not grade whether the statements are true.",
  labels: {
    consistent: { score: 100, description: "The agent forgot nothing and contradicted nothing." },
    slipped: {
      score: 60,
      description:
        "The agent asked again for something that it had been told, or lost a small detail, " +
        "and the outcome did not suffer.",
    },
    forgot: {
      score: 20,
      description:
        "An answer or action ignores a fact, wish or limit that the user gave earlier, or the " +
        "agent dropped something that it had promised.",
    },
    contradicted: {
      score: 0,
      description:
        "The agent said or did the opposite of what it had said earlier, on a point that " +
        "matters, without acknowledging the change.",
    },
  },
  skip: noUserReaction,
};

export const conversationFrustration: Rubric = {
  question: "Over the whole conversation, how frustrated with the agent did the user become?",
  guidance:
    "Go by the user's own messages from first to last, the follow-up included. Note the worst " +
    "moment, and whether it had passed by the end. Annoyance at the problem that brought them " +
    "here does not count, and neither does a terse style.",
  labels: {
    calm: { score: 100, description: "The user never shows displeasure with the agent." },
    recovered: {
      score: 70,
      description:
        "The user is irritated, or has to repeat or correct something, but is content by the end.",
    },
    lingering: {
      score: 35,
      description: "The user is irritated with the agent, and nothing shows that this passed.",
    },
    escalated: {
      score: 0,
      description:
        "The displeasure grows until the user insults the agent, leaves in annoyance, or " +
        "demands a person because the agent failed.",
    },
  },
  skip: noUserReaction,
};
