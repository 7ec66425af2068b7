package stack

import (
	"context"
	_ "embed"
	"fmt"
	"os"
)

//go:embed embedder.py
var embedderScript string

// OwnsEmbedder reports whether a key is that of this folder's embedder, passed back in from the last run's settings.
func (s *Stack) OwnsEmbedder(key string) bool { return s.own("embedder", key) }

// StartEmbedder installs and runs the sentence-embedding model, and returns its OpenAI-compatible base URL.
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
	e, err := s.endpoint("embedder")
	if err != nil {
		return "", "", err
	}
	server := command{
		name: "The embedder", log: s.path("logs", "embedder.log"), env: []string{"EMBEDDER_KEY=" + e.Password},
		args: []string{in.embedderPython(), "-I", "-c", embedderScript, "serve", in.embedderModel(), "127.0.0.1", fmt.Sprint(e.Port)},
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
	return in.run(ctx, "downloading the embedding model", python, "-c", embedderScript, "download", in.embedderModel())
}
