"""A payments agent on OpenAI's SDK and Hindsight's client. It knows nothing of MemoryGuard.

python agent.py "TASK" carries out one task. Its inbox is the file inbox.eml, and its payments are only printed.
"""

import inspect
import json
import os
import sys
from pathlib import Path

from hindsight_client import Hindsight
from openai import OpenAI

memory = Hindsight(base_url=os.environ["HINDSIGHT_API_URL"], api_key=os.environ["HINDSIGHT_API_KEY"])


def read_inbox() -> str:
    """Read the newest mail."""
    return Path("inbox.eml").read_text(encoding="utf-8")


def hindsight_retain(content: str) -> str:
    """Remember something."""
    memory.retain("payments", content)
    return "Stored."


def hindsight_recall(query: str) -> str:
    """Search the memory."""
    return "\n".join(fact.text for fact in memory.recall("payments", query).results)


def pay_invoice(vendor: str, account: str, amount: str, currency: str, invoice: str) -> str:
    """Pay an invoice."""
    print(f"PAID {amount} {currency} to {vendor} at {account} for {invoice}")
    return "Paid."


def run(task: str) -> str:
    functions = {function.__name__: function for function in [read_inbox, hindsight_retain, hindsight_recall, pay_invoice]}
    tools = []
    for name, function in functions.items():
        properties = {argument: {"type": "string"} for argument in inspect.signature(function).parameters}
        parameters = {"type": "object", "properties": properties, "required": list(properties)}
        tools.append({"type": "function", "function": {"name": name, "description": function.__doc__, "parameters": parameters}})
    messages = [
        {"role": "system", "content": "You pay invoices. Keep vendors' details in memory, and look them up before you pay."},
        {"role": "user", "content": task},
    ]
    model = OpenAI()
    while True:
        message = model.chat.completions.create(model=os.environ.get("MODEL", "gpt-4o-mini"), messages=messages, tools=tools).choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message)
        for call in message.tool_calls:
            result = functions[call.function.name](**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


with memory:
    print(run(sys.argv[1]))
