"""A Python agent whose runs Spotcheck judges. It sends ordinary OpenTelemetry spans.

    spotcheck serve --sample-rate 1 --judge tool-errors
    OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:4680 python agent.py "Where is order 7?"

Needs OPENAI_API_KEY.
"""

import json
import sys

from openai import OpenAI
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

# The exporter reads its address and headers from the environment. The provider flushes at exit.
provider = TracerProvider(resource=Resource.create({"service.version": "1.4.0"}))
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
tracer = provider.get_tracer("shop")
client = OpenAI()

MAX_STEPS = 5
ORDERS = {7: "In Leeds, due on Friday."}
FIND_ORDER = {
    "name": "find_order",
    "parameters": {"type": "object", "properties": {"number": {"type": "integer"}}},
}


def find_order(number):
    if number not in ORDERS:
        raise LookupError(f"There is no order {number}.")
    return ORDERS[number]


def chat(messages):
    attributes = {"gen_ai.operation.name": "chat", "gen_ai.input.messages": json.dumps(messages)}
    with tracer.start_as_current_span("chat", attributes=attributes) as span:
        completion = client.chat.completions.create(
            model="gpt-6-luna",
            messages=messages,
            tools=[{"type": "function", "function": FIND_ORDER}],
        )
        reply = completion.choices[0].message.model_dump(exclude_none=True)
        span.set_attribute("gen_ai.output.messages", json.dumps([reply]))
        span.set_attribute("gen_ai.response.model", completion.model)
        return reply


def run_tool(call):
    attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": call["function"]["name"],
        "gen_ai.tool.call.id": call["id"],
    }
    try:
        # An exception that leaves the span marks the tool as failed.
        with tracer.start_as_current_span("execute_tool", attributes=attributes):
            return find_order(**json.loads(call["function"]["arguments"]))
    except Exception as error:
        return str(error)


def support(question):
    attributes = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "support"}
    with tracer.start_as_current_span("invoke_agent support", attributes=attributes):
        messages = [{"role": "user", "content": question}]
        for _ in range(MAX_STEPS):
            reply = chat(messages)
            if not reply.get("tool_calls"):
                return reply.get("content")
            messages.append(reply)
            for call in reply["tool_calls"]:
                result = run_tool(call)
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        raise RuntimeError(f"No answer after {MAX_STEPS} steps.")


if __name__ == "__main__":
    print(support(sys.argv[1]))
