# The models by which a heal sorts. They are downloaded here, so the container needs no way out.
FROM python:3.12-slim-bookworm
COPY internal/stack/requirements.txt internal/stack/embedder.py /embedder/
RUN pip install --no-cache-dir --only-binary=:all: -c /embedder/requirements.txt onnxruntime tokenizers huggingface-hub \
      onnx==1.24.0 ml_dtypes==0.7.0 safetensors==0.8.0 \
 && python /embedder/embedder.py english /embedder/english \
 && python /embedder/embedder.py multilingual /embedder/multilingual \
 && chmod -R a+rX /embedder
USER 65532:65532
EXPOSE 8080
CMD ["python", "/embedder/embedder.py", "serve", "/embedder/english", "/embedder/multilingual", "0.0.0.0", "8080"]
