import type { Rubric } from "@spotcheck/core";
import { noText } from "./applicability.js";

export const coherence: Rubric = {
  question: "Do the agent's statements fit together and follow from one another?",
  guidance:
    "Grade the logic and the order of ideas, within a message and across turns. Changing a " +
    "statement because of new information is consistent. Ignore grammar, and whether the facts " +
    "are true.",
  labels: {
    coherent: {
      score: 100,
      description:
        "The points come in an order that can be followed in one reading, and none conflicts " +
        "with another.",
    },
    disjointed: {
      score: 60,
      description:
        "The meaning can be worked out, but steps are skipped, out of order or repeated.",
    },
    contradictory: {
      score: 20,
      description:
        "The agent says things that cannot both be true, or draws a conclusion against its own " +
        "reasons.",
    },
    incoherent: { score: 0, description: "No line of thought can be made out." },
  },
  skip: noText,
};

export const fluency: Rubric = {
  question: "Is the agent's text well written in the language that it uses?",
  guidance:
    "Grade grammar, spelling and word choice only. Leave out code, data and quotations. A terse " +
    "or informal style is not an error.",
  labels: {
    fluent: {
      score: 100,
      description: "It reads as a careful native writer's would, with at most a stray typo.",
    },
    awkward: {
      score: 65,
      description:
        "It has several errors or unnatural phrases, but each sentence is clear at first " +
        "reading.",
    },
    laboured: {
      score: 30,
      description:
        "Errors, or slips into another language, force the reader to guess at some sentences.",
    },
    garbled: {
      score: 0,
      description: "Much of it is broken words, stray symbols or the same phrase over and over.",
    },
    no_prose: { score: null, description: "It is only code or data." },
  },
  skip: noText,
};
