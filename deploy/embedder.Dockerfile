# The model by which a heal sorts. It is downloaded here, so the container needs no way out.
FROM python:3.12-slim-bookworm
COPY internal/stack/requirements.txt internal/stack/embedder.py /embedder/
RUN pip install --no-cache-dir --only-binary=:all: -c /embedder/requirements.txt onnxruntime tokenizers huggingface-hub \
 && python /embedder/embedder.py download /embedder/model \
 && chmod -R a+rX /embedder
USER 65532:65532
EXPOSE 8080
CMD ["python", "/embedder/embedder.py", "serve", "/embedder/model", "0.0.0.0", "8080"]
