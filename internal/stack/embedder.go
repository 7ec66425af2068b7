package stack

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"strings"
)

//go:embed embedder.py
var embedderScript string

// OwnsEmbedder reports whether a key is that of this folder's embedder, passed back in from the last run's settings.
func (s *Stack) OwnsEmbedder(key string) bool { return s.own("embedder", key) }

// StartEmbedder installs and runs the sentence-embedding models, and returns their OpenAI-compatible base URL.
// It has a Python environment of its own, so it also runs beside a Hindsight that is not embedded.
func (s *Stack) StartEmbedder(ctx context.Context) (url, key string, err error) {
	cache, err := CacheDir()
	if err != nil {
		return "", "", err
	}
	in := newInstaller(cache, s.config.Progress)
	err = in.ensureAll(ctx, in.condaStep(), step{"embedder", "ONNX Runtime and the model that sorts by meaning", in.embedder})
	if err != nil {
		return "", "", err
	}
	in = newInstaller(cache, s.config.Progress)
	if err := in.ensureAll(ctx, step{"multilingual", "the model for other languages than English", in.multilingual}); err != nil {
		fmt.Fprintf(s.config.Progress, "Heals will leave notes in other languages for review: %v\n", err)
	}
	e, err := s.endpoint("embedder")
	if err != nil {
		return "", "", err
	}
	server := command{
		name: "The embedder", log: s.path("logs", "embedder.log"), env: []string{"EMBEDDER_KEY=" + e.Password},
		args: []string{in.embedderPython(), "-I", "-c", embedderScript, "serve", in.embedderModel(), in.path("multilingual"), "127.0.0.1", fmt.Sprint(e.Port)},
	}
	url = "http://" + e.address()
	return url + "/v1", e.Password, s.serve(ctx, server, func(ctx context.Context) error { return healthy(ctx, url+"/health") })
}

func (in installation) embedderPython() string { return in.path("embedder", "bin", "python") }

func (in installation) embedderModel() string { return in.path("embedder", "model") }

// embedder takes its few packages at the versions that are pinned for Hindsight.
func (in *installer) embedder(ctx context.Context) error {
	if err := in.run(ctx, "making a virtual environment", in.program("python"), "-m", "venv", in.path("embedder")); err != nil {
		return err
	}
	pins := in.path("embedder", "constraints.txt")
	if err := os.WriteFile(pins, []byte(requirements), 0o600); err != nil {
		return err
	}
	python := in.embedderPython()
	if err := in.pipWithDependencies(ctx, "ONNX Runtime", python, "-c", pins, "onnxruntime", "tokenizers", "huggingface-hub"); err != nil {
		return err
	}
	return in.run(ctx, "downloading the embedding model", python, "-c", embedderScript, "english", in.embedderModel())
}

// converterPins are needed only to convert the multilingual model, which its makers publish for PyTorch.
const converterPins = "onnx==1.24.0 ml_dtypes==0.7.0 safetensors==0.8.0"

func (in *installer) multilingual(ctx context.Context) error {
	if err := in.pip(ctx, "ONNX", in.embedderPython(), strings.Fields(converterPins)...); err != nil {
		return err
	}
	return in.run(ctx, "downloading the multilingual model", in.embedderPython(), "-c", embedderScript, "multilingual", in.path("multilingual"))
}
