"""Serves two sentence-embedding models at /v1/embeddings, in OpenAI's protocol. It logs no text.

    embedder.py english FOLDER         downloads the English model
    embedder.py multilingual FOLDER    downloads and converts the other
    EMBEDDER_KEY=... embedder.py serve ENGLISH_FOLDER MULTILINGUAL_FOLDER HOST PORT
"""

import functools
import hmac
import json
import os
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ENGLISH = "all-MiniLM-L6-v2"
MULTILINGUAL = "paraphrase-multilingual-MiniLM-L12-v2"
TOKENIZER = "tokenizer.json"
WEIGHTS = "onnx/model_quantized.onnx"
MAX_TOKENS = 256
MAX_BODY = 4 << 20
MAX_THREADS = 4


def english(folder: str) -> None:
    from huggingface_hub import hf_hub_download

    for name in (TOKENIZER, WEIGHTS):
        hf_hub_download("Xenova/" + ENGLISH, name, local_dir=folder)


def multilingual(folder: str) -> None:
    from huggingface_hub import hf_hub_download

    repository = "sentence-transformers/" + MULTILINGUAL
    hf_hub_download(repository, TOKENIZER, local_dir=folder)
    os.makedirs(os.path.dirname(os.path.join(folder, WEIGHTS)), exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        convert(hf_hub_download(repository, "model.safetensors", local_dir=scratch), os.path.join(folder, WEIGHTS))


def convert(source: str, target: str, layers: int = 12, heads: int = 12) -> None:
    """Writes a BERT's weights as an ONNX graph in 8 bits. The usual exporter would need PyTorch."""
    import numpy
    import onnx
    from onnx import TensorProto, helper, numpy_helper
    from safetensors import safe_open

    weight = safe_open(source, "numpy").get_tensor
    nodes: list[onnx.NodeProto] = []
    constants: list[TensorProto] = []

    def constant(array: numpy.ndarray) -> str:
        constants.append(numpy_helper.from_array(array, f"constant{len(constants)}"))
        return constants[-1].name

    def node(kind: str, *inputs: str, **attributes) -> str:
        nodes.append(helper.make_node(kind, inputs, [f"node{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    fused = functools.partial(node, domain="com.microsoft")

    def table(name: str, ids: str) -> str:
        rows = constant(weight(f"embeddings.{name}_embeddings.weight").astype(numpy.float16))
        return node("Cast", node("Gather", rows, ids), to=TensorProto.FLOAT)

    def dense(x: str, name: str) -> str:
        matrix = weight(name + ".weight").T
        scale = numpy.abs(matrix).max(axis=0) / 63  # with all 8 bits, AVX2's sums would overflow
        rounded = numpy.round(matrix / scale).astype(numpy.int8)
        return fused("DynamicQuantizeMatMul", x, constant(rounded), constant(scale), "", constant(weight(name + ".bias")))

    def normal_sum(x: str, y: str, name: str) -> str:
        gain, bias = (constant(weight(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        return node("LayerNormalization", node("Add", x, y), gain, bias, epsilon=1e-12)

    inputs = ["input_ids", "position_ids", "token_type_ids"]
    words, places, kinds = map(table, ["word", "position", "token_type"], inputs)
    x = normal_sum(words, node("Add", places, kinds), "embeddings")
    for layer in (f"encoder.layer.{i}." for i in range(layers)):
        projected = [dense(x, layer + "attention.self." + part) for part in ("query", "key", "value")]
        attended = fused("MultiHeadAttention", *projected, num_heads=heads)
        x = normal_sum(x, dense(attended, layer + "attention.output.dense"), layer + "attention.output")
        widened = fused("Gelu", dense(x, layer + "intermediate.dense"))
        x = normal_sum(x, dense(widened, layer + "output.dense"), layer + "output")
    given = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in inputs]
    graph = helper.make_graph(nodes, "bert", given, [helper.make_tensor_value_info(x, TensorProto.FLOAT, None)], constants)
    sets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    onnx.save(helper.make_model(graph, opset_imports=sets, ir_version=9), target)


@functools.cache
def load(folder: str) -> Callable[[str], list[float]]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import numpy
    import onnxruntime
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_file(os.path.join(folder, TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(os.path.join(folder, WEIGHTS), options)
    wanted = [given.name for given in session.get_inputs()]

    # One text a run: in a batch, a quantised model would give each text a vector that depends on the others.
    def embed(text: str) -> list[float]:
        ids = numpy.array([tokenizer.encode(text).ids])
        inputs = {
            "input_ids": ids,
            "attention_mask": numpy.ones_like(ids),
            "token_type_ids": numpy.zeros_like(ids),
            "position_ids": numpy.arange(ids.size)[None],
        }
        mean = session.run(None, {name: inputs[name] for name in wanted})[0][0].mean(axis=0, dtype=float)
        return (mean / numpy.linalg.norm(mean)).round(5).tolist()

    return embed


def serve(english_folder: str, multilingual_folder: str, host: str, port: str) -> None:
    authorization = ("Bearer " + os.environ["EMBEDDER_KEY"]).encode()
    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS))
    loading = threading.Lock()
    models = {ENGLISH: load(english_folder)}

    # The multilingual model takes much memory, so it is loaded when it is first asked for.
    def model(name: str) -> Callable[[str], list[float]] | None:
        if name == MULTILINGUAL and os.path.exists(os.path.join(multilingual_folder, WEIGHTS)):
            with loading:
                return load(multilingual_folder)
        return models.get(name)

    class Handler(BaseHTTPRequestHandler):
        timeout = 60

        def do_GET(self) -> None:
            if self.path == "/health":
                self.reply(200, {"status": "ok"})
            else:
                self.refuse(404, "there is no such route")

        def do_POST(self) -> None:
            if not hmac.compare_digest(self.headers.get("Authorization", "").encode(), authorization):
                return self.refuse(401, "the key is wrong")
            if self.path != "/v1/embeddings":
                return self.refuse(404, "there is no such route")
            try:
                size = int(self.headers["Content-Length"])
                if not 0 <= size <= MAX_BODY:
                    return self.refuse(413, f"a request has at most {MAX_BODY} bytes")
                request = json.loads(self.rfile.read(size))
                name, texts = request.get("model") or ENGLISH, request["input"]
                embed = model(name)
                if embed is None:
                    return self.refuse(404, "there is no such model")
                vectors = list(threads.map(embed, [texts] if isinstance(texts, str) else texts))
            except (AttributeError, KeyError, TypeError, ValueError):
                return self.refuse(400, "input must be a text or a list of texts")
            data = [{"object": "embedding", "index": i, "embedding": vector} for i, vector in enumerate(vectors)]
            self.reply(200, {"object": "list", "model": name, "data": data})

        def refuse(self, status: int, message: str) -> None:
            self.reply(status, {"error": {"message": message}})

        def reply(self, status: int, document: object) -> None:
            body = json.dumps(document).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    ThreadingHTTPServer.request_queue_size = 128
    ThreadingHTTPServer((host, int(port)), Handler).serve_forever()


if __name__ == "__main__":
    commands: dict[str, Callable[..., None]] = {"english": english, "multilingual": multilingual, "serve": serve}
    commands[sys.argv[1]](*sys.argv[2:])
