"""Serves a sentence-embedding model at /v1/embeddings, in OpenAI's protocol. It logs no text.

    embedder.py download FOLDER
    EMBEDDER_KEY=... embedder.py serve FOLDER HOST PORT
"""

import hmac
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
TOKENIZER = "tokenizer.json"
WEIGHTS = "onnx/model_quantized.onnx"
MAX_TOKENS = 256
MAX_BODY = 4 << 20
MAX_THREADS = 4


def download(folder: str) -> None:
    import huggingface_hub

    for name in (TOKENIZER, WEIGHTS):
        huggingface_hub.hf_hub_download(REPOSITORY, name, local_dir=folder)


def serve(folder: str, host: str, port: str) -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import numpy
    import onnxruntime
    import tokenizers

    authorization = ("Bearer " + os.environ["EMBEDDER_KEY"]).encode()
    tokenizer = tokenizers.Tokenizer.from_file(os.path.join(folder, TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(os.path.join(folder, WEIGHTS), options)
    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS))

    # One text a run: in a batch, the quantised model would give each text a vector that depends on the others.
    def embed(text: str) -> list[float]:
        ids = numpy.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        mean = session.run(None, inputs)[0][0].mean(axis=0, dtype=float)
        return (mean / numpy.linalg.norm(mean)).round(5).tolist()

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
                texts = json.loads(self.rfile.read(size))["input"]
                vectors = list(threads.map(embed, [texts] if isinstance(texts, str) else texts))
            except (KeyError, TypeError, ValueError):
                return self.refuse(400, "input must be a text or a list of texts")
            data = [{"object": "embedding", "index": i, "embedding": vector} for i, vector in enumerate(vectors)]
            self.reply(200, {"object": "list", "model": REPOSITORY, "data": data})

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
    if sys.argv[1] == "download":
        download(*sys.argv[2:])
    else:
        serve(*sys.argv[2:])
