// Two judges of your own, one in code and one as a rubric, tried on one run.
//   OPENAI_API_KEY=… node examples/custom-judge/custom-judge.ts
import { createSpotcheck, defineJudge, llmJudge, toolCalls } from "@spotcheck/core";
import { openaiModel } from "@spotcheck/openai";

const quotesRealPrices = defineJudge({
  name: "quotes-real-prices",
  evaluate({ modelResponse }, { run }) {
    const pricesIn = (text: string): string[] => text.match(/\$\d+(?:\.\d\d)?/g) ?? [];
    const quoted = pricesIn(modelResponse.text);
    if (quoted.length === 0) return { skip: "The answer quotes no price." };

    const known = pricesIn(JSON.stringify(toolCalls(run).map(({ result }) => result?.response)));
    const real = quoted.filter((price) => known.includes(price));
    return {
      score: (100 * real.length) / quoted.length,
      reason: `${real.length} of ${quoted.length} prices came from a tool.`,
    };
  },
});

const nextStep = llmJudge({
  name: "next-step",
  model: openaiModel({ model: "gpt-6-luna" }),
  rubric: {
    question: "Does the user know what to do next?",
    labels: {
      clear: { score: 100, description: "The answer names one action, or says none is needed." },
      vague: { score: 40, description: "It hints at an action, but not how or when to take it." },
      absent: { score: 0, description: "The user must act, and the answer does not say so." },
    },
    skip: (run) => run.inputs.modelResponse.text === "" && "There is no answer.",
  },
});

const spotcheck = createSpotcheck({ judges: [quotesRealPrices, nextStep] });

const results = await spotcheck.evaluate({
  id: "run-1",
  agentName: "support",
  messages: "What would it cost to move my flight to Friday?",
  response: [
    {
      role: "assistant",
      tool_calls: [
        { id: "1", type: "function", function: { name: "quote", arguments: '{"day":"Friday"}' } },
      ],
    },
    { role: "tool", tool_call_id: "1", content: "Fare difference: $80" },
    { role: "assistant", content: "It is $80, plus a $25 fee. Reply YES and I will move it." },
  ],
});

for (const { judge, status, score, reason } of results) {
  console.log(`${judge}: ${score ?? status}. ${reason}`);
}
await spotcheck.close();
