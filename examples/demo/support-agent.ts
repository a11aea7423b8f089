// A small support agent. Rules stand in for its language model, so that the demo needs no key.
// It returns its conversation in the OpenAI Chat shape, as a real tool loop would hold it.

const ITEMS = ["desk lamp", "kettle", "rain jacket", "keyboard", "tent"];
const STATES = ["left the warehouse", "is out for delivery", "was delivered"];

export const tools = [
  {
    type: "function",
    function: {
      name: "find_order",
      description: "Looks up an order by its number.",
      parameters: {
        type: "object",
        properties: { order: { type: "integer" } },
        required: ["order"],
      },
    },
  },
];

function findOrder(order: number, faulty: boolean): { item: string; state: string } {
  if (faulty && order % 10 !== 0) throw new Error("the orders service refused the connection");
  if (order % 29 === 0) throw new Error(`there is no order ${order}`);
  return { item: ITEMS[order % ITEMS.length] ?? "", state: STATES[order % STATES.length] ?? "" };
}

export function supportAgent(question: string, { faulty }: { faulty: boolean }): object[] {
  const asked = [
    {
      role: "system",
      content: "You answer questions about orders. Look an order up before you answer.",
    },
    { role: "user", content: question },
  ];
  const order = Number(/\d+/.exec(question)?.[0]);
  if (!order)
    return [...asked, { role: "assistant", content: "We answer from 9:00 to 17:00 on weekdays." }];

  let result: string;
  let answer: string;
  try {
    const found = findOrder(order, faulty);
    result = JSON.stringify(found);
    answer = `Your ${found.item} ${found.state}.`;
  } catch (error) {
    result = String(error);
    answer = "I could not find that order. Please check the number.";
  }
  const call = { name: "find_order", arguments: JSON.stringify({ order }) };
  return [
    ...asked,
    {
      role: "assistant",
      content: null,
      tool_calls: [{ id: "call_1", type: "function", function: call }],
    },
    { role: "tool", tool_call_id: "call_1", content: result },
    { role: "assistant", content: answer },
  ];
}
