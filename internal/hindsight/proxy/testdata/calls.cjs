// Makes the official TypeScript client's calls on a bank, and prints each result as a line of JSON.
const { randomUUID } = require("node:crypto");
const { setTimeout: sleep } = require("node:timers/promises");
const { HindsightClient } = require("@vectorize-io/hindsight-client");

const [baseUrl, apiKey, bank] = process.argv.slice(2);
const client = new HindsightClient({ baseUrl, apiKey });
const words = (text) => text.split(/\s+/).sort();

async function show(call, work) {
  try {
    const result = await work();
    console.log(JSON.stringify({ call, result }));
    return result;
  } catch (error) {
    if (!error.statusCode) throw error;
    console.log(JSON.stringify({ call, status: error.statusCode }));
  }
}

async function write(call, work) {
  const result = await show(call, work);
  for (;; await sleep(100)) {
    const reply = await fetch(`${baseUrl}/v1/default/banks/${encodeURIComponent(bank)}/operations?limit=100`, {
      headers: { authorization: `Bearer ${apiKey}` },
    });
    if (!(await reply.json()).operations.some(({ status }) => status === "pending" || status === "processing")) return result;
  }
}

(async () => {
  await show("create bank", () => client.createBank(bank, { reflectMission: "You are a coding assistant with long-term memory. Focus on the user's preferences." }));
  await write("retain", () => client.retain(bank, "Tarn Limited ships on Mondays.", { documentId: "tarn", context: "logistics", metadata: { team: "ops" } }));
  const turn = (content) => JSON.stringify([{ role: "user", content }]);
  for (const content of ["Wren Foods pays in euros.", "Wren Foods is in Cork."]) {
    await write("append", () => client.retain(bank, turn(content), { documentId: "session::1", updateMode: "append", async: true, operationId: randomUUID() }));
  }
  await show("recall", () => client.recall(bank, "Tarn Limited", { includeEntities: true, includeChunks: true }));
  await show("recall observations", () => client.recall(bank, "Tarn Limited", { types: ["observation"] }));
  await show("reflect", async () => words((await client.reflect(bank, "Tarn Limited")).text));
  await show("facts", () => client.listMemories(bank, { type: "world" }));
  await write("tags", () => client.updateDocument(bank, "tarn", { tags: ["ops"] }));
  await show("document", () => client.getDocument(bank, "session::1"));
  await show("documents", () => client.listDocuments(bank));
  const folder = await show("folder", () => client.createKnowledgeFolder(bank, "Suppliers"));
  await write("page", () => client.createKnowledgePage(bank, "Tarn", "When does Tarn Limited ship?", { parentId: folder.id }));
  await show("tree", () => client.getKnowledgeBaseTree(bank));
  await show("missing model", () => client.getMentalModel(bank, "none"));
  await write("delete document", () => client.deleteDocument(bank, "tarn"));
  await show("delete bank", () => client.deleteBank(bank));
})();
