"""Makes the official Python client's calls on a bank, and prints each result as a line of JSON."""

import asyncio
import json
import pathlib
import sys
import tempfile
import time
import uuid

from hindsight_client import Hindsight

url, key, bank = sys.argv[1:]
client = Hindsight(base_url=url, api_key=key)


def wait(call):
    return asyncio.get_event_loop().run_until_complete(call)


def show(name, call):
    try:
        result = call()
    except Exception as error:
        if not hasattr(error, "status"):
            raise
        print(json.dumps({"call": name, "status": error.status}))
        return None
    print(json.dumps({"call": name, "result": result.to_dict() if hasattr(result, "to_dict") else result}, default=str))
    return result


def settle():
    while any(o.status in ("pending", "processing") for o in wait(client.operations.list_operations(bank, limit=100)).operations):
        time.sleep(0.1)


def write(name, call):
    result = show(name, call)
    settle()
    return result


show("version", client.get_version)
show("recall before the bank exists", lambda: client.recall(bank, "anything"))
show("create bank", lambda: client.create_bank(bank, reflect_mission="You help the accounts team. Answer briefly and cite dates."))
show("config", lambda: client.update_bank_config(bank, retain_mission="Keep decisions and deadlines. Ignore greetings and small talk."))
write("retain", lambda: client.retain(bank, "Tarn Limited ships on Mondays.", document_id="tarn", context="logistics", metadata={"team": "ops"}, tags=["ops"]))
write("append", lambda: client.retain(bank, "Tarn Limited closes in August.", document_id="tarn", update_mode="append", metadata={"team": "ops"}, tags=["ops"]))
write("batch", lambda: client.retain_batch(bank, [{"content": "Wren Foods pays in euros.", "document_id": "a/b ü"}, {"content": "Wren Foods is in Cork.", "document_id": "cork"}]))
write("blocks", lambda: client.retain(bank, [{"type": "text", "text": "Moss Hall seats "}, {"type": "text", "text": "ninety."}], document_id="hall"))
operation = str(uuid.uuid4())
write("async", lambda: client.retain(bank, "Fern Works audits in June.", document_id="fern", retain_async=True, operation_id=operation))
show("poll", lambda: wait(client.operations.get_operation_status(bank, operation)).status)
with tempfile.TemporaryDirectory() as folder:
    note = pathlib.Path(folder, "note.txt")
    note.write_text("Heath Depot opens at seven.")
    write("upload", lambda: client.retain_files(bank, [note], files_metadata=[{"document_id": "note"}]))
# The guard withholds derived reads until it has read the upload back.
while True:
    try:
        wait(client.entities.list_entities(bank))
        break
    except Exception as error:
        if getattr(error, "status", None) != 503:
            raise
        time.sleep(0.1)
show("recall", lambda: client.recall(bank, "Tarn Limited"))
show("recall all parts", lambda: client.recall(bank, "Wren Foods", include_entities=True, include_chunks=True, include_source_facts=True))
show("recall by tag", lambda: client.recall(bank, "Tarn Limited", tags=["ops"], tags_match="all_strict", types=["world"]))
show("reflect", lambda: sorted(client.reflect(bank, "Moss Hall").text.split()))
show("facts", lambda: client.list_memories(bank, type="world"))
show("documents", lambda: wait(client.documents.list_documents(bank)))
show("document", lambda: wait(client.documents.get_document(bank, "a/b ü")))
show("chunks", lambda: wait(client.documents.list_document_chunks(bank, "tarn")))
directive = show("directive", lambda: client.create_directive(bank, "tone", "Always answer in plain English. Never guess an amount."))
show("directives", lambda: client.list_directives(bank))
show("delete directive", lambda: client.delete_directive(bank, directive.id))
write("model", lambda: client.create_mental_model(bank, "Halls", "What does Moss Hall seat?", id="halls"))
show("read model", lambda: sorted(client.get_mental_model(bank, "halls").content.split()))
page = write("page", lambda: client.create_knowledge_page(bank, "Audits", "When does Fern Works audit?"))
show("read page", lambda: sorted(client.get_knowledge_page(bank, page.page_id).body.split()))
show("read config", lambda: client.get_bank_config(bank))
write("delete document", lambda: wait(client.documents.delete_document(bank, "cork")))
show("deleted document", lambda: wait(client.documents.get_document(bank, "cork")))
show("empty content", lambda: client.retain(bank, " "))
show("delete bank", lambda: client.delete_bank(bank))
client.close()
