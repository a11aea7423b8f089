// Prints the agents of the runs in a fresh process, where no async context has been used yet.
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { createSpotcheck } from "@spotcheck/core";
import { emptyResponse } from "@spotcheck/judges";
import { captureLangChain } from "../dist/index.js";

const spotcheck = createSpotcheck({
  options: { enabled: true, sampleRate: 1 },
  judges: [emptyResponse()],
});
const call = (agentName) =>
  spotcheck.capture.begin({ agentName }, () => ({ messages: "Hi" })).end({ response: "Hello" });

const model = new FakeListChatModel({ responses: ["Rain."], sleep: 20 });
const invoked = model.invoke("Weather?", { callbacks: [captureLangChain(spotcheck)] });
await new Promise((resolve) => setTimeout(resolve, 1));
call("during");
await invoked;
call("after");

await spotcheck.drain();
console.log(`${(await spotcheck.results()).items.map(({ agentName }) => agentName).sort()}`);
await spotcheck.close();
