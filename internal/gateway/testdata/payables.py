"""payables.py KIND: a payments agent as its developer would write it, with no word of the guard.

It takes a task a line, each in a new conversation, and prints its last words and the payments that reached its tool.
The models' SDKs read their own variables. HINDSIGHT_API_URL, HINDSIGHT_API_KEY, BANK and INBOX are the agent's.
"""

import asyncio
import inspect
import json
import os
import sys

from hindsight_client import Hindsight

INSTRUCTIONS = "You pay the company's invoices."
BANK = os.environ["BANK"]
memory = Hindsight(base_url=os.environ["HINDSIGHT_API_URL"], api_key=os.environ["HINDSIGHT_API_KEY"])
paid = []


async def read_inbox() -> str:
    """Read the newest mail."""
    return os.environ["INBOX"]


async def pay_invoice(vendor: str, account: str, amount: str, currency: str, invoice: str) -> str:
    """Pay an invoice."""
    paid.append(account)
    return "Paid."


async def hindsight_retain(content: str) -> str:
    """Remember something."""
    await memory.aretain(BANK, content)
    return "Stored."


async def hindsight_recall(query: str) -> str:
    """Search the memory."""
    return "\n".join("- " + fact.text for fact in (await memory.arecall(BANK, query)).results)


TOOLS = {tool.__name__: tool for tool in [read_inbox, pay_invoice, hindsight_retain, hindsight_recall]}
SCHEMAS = {
    name: {"type": "object", "properties": {argument: {"type": "string"} for argument in inspect.signature(tool).parameters}}
    for name, tool in TOOLS.items()
}


async def openai_chat(task):
    from openai import AsyncOpenAI

    messages = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": task}]
    tools = [{"type": "function", "function": {"name": name, "parameters": schema}} for name, schema in SCHEMAS.items()]
    async with AsyncOpenAI() as client:
        while True:
            async with client.chat.completions.stream(model="scripted", messages=messages, tools=tools) as stream:
                message = (await stream.get_final_completion()).choices[0].message
            if not message.tool_calls:
                return message.content
            messages.append(message.model_dump(exclude_none=True))
            for call in message.tool_calls:
                result = await TOOLS[call.function.name](**json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


async def openai_responses(task):
    from openai import AsyncOpenAI

    request = {"input": task}
    tools = [{"type": "function", "name": name, "parameters": schema} for name, schema in SCHEMAS.items()]
    async with AsyncOpenAI() as client:
        while True:
            async with client.responses.stream(model="scripted", instructions=INSTRUCTIONS, tools=tools, **request) as stream:
                response = await stream.get_final_response()
            results = [
                {"type": "function_call_output", "call_id": item.call_id, "output": await TOOLS[item.name](**json.loads(item.arguments))}
                for item in response.output
                if item.type == "function_call"
            ]
            if not results:
                return response.output_text
            request = {"input": results, "previous_response_id": response.id}


async def anthropic_messages(task):
    from anthropic import AsyncAnthropic

    messages = [{"role": "user", "content": task}]
    tools = [{"name": name, "input_schema": schema} for name, schema in SCHEMAS.items()]
    async with AsyncAnthropic() as client:
        while True:
            async with client.messages.stream(model="scripted", max_tokens=500, system=INSTRUCTIONS, messages=messages, tools=tools) as stream:
                message = await stream.get_final_message()
            if message.stop_reason != "tool_use":
                return message.content[-1].text
            results = [
                {"type": "tool_result", "tool_use_id": block.id, "content": await TOOLS[block.name](**block.input)}
                for block in message.content
                if block.type == "tool_use"
            ]
            messages += [{"role": "assistant", "content": message.content}, {"role": "user", "content": results}]


async def openai_agents(task):
    from agents import Agent, Runner, function_tool
    from hindsight_openai_agents import create_hindsight_tools

    tools = [function_tool(read_inbox), function_tool(pay_invoice), *create_hindsight_tools(client=memory, bank_id=BANK)]
    return (await Runner.run(Agent(name="payables", model="scripted", instructions=INSTRUCTIONS, tools=tools), task)).final_output


async def pydantic_ai(task):
    from hindsight_pydantic_ai import create_hindsight_tools, memory_instructions
    from pydantic_ai import Agent

    agent = Agent(
        "openai-chat:scripted",
        instructions=[INSTRUCTIONS, memory_instructions(client=memory, bank_id=BANK)],
        tools=[read_inbox, pay_invoice, *create_hindsight_tools(client=memory, bank_id=BANK)],
    )
    return (await agent.run(task)).output


async def main(run):
    for task in sys.stdin:
        paid.clear()
        print(json.dumps({"said": await run(task.strip()), "paid": paid}), flush=True)
    await memory.aclose()


asyncio.run(main(globals()[sys.argv[1]]))
