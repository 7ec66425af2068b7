package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	modelendpoint "memoryguard/internal/model/endpoint"
)

// StartHindsight runs a Hindsight with a database of that name in the embedded Postgres. Start runs the first.
func (s *Stack) StartHindsight(ctx context.Context, name string, llm LLM) (url, key string, err error) {
	e, err := s.endpoint(name)
	if err != nil {
		return "", "", err
	}
	database, err := s.database(ctx, name)
	if err != nil {
		return "", "", err
	}
	// Hindsight lets the nearest .env override its environment, so the nearest is an empty one.
	if err := errors.Join(os.MkdirAll(s.path(name), 0o700), WritePrivate(s.path(name, ".env"), nil)); err != nil {
		return "", "", err
	}
	url = "http://" + e.address()
	server := command{
		name: "Hindsight", dir: s.path(name), log: s.path("logs", name+".log"),
		args: []string{s.Python(), "-m", "hindsight_api.main"},
		env:  append(hindsightEnv(e, database, s.installed.path("model"), llm), s.config.HindsightEnv...),
	}
	return url, e.Password, s.serve(ctx, server, func(ctx context.Context) error { return healthy(ctx, url+"/health") })
}

func hindsightEnv(e endpoint, database, model string, llm LLM) []string {
	settings := map[string]string{
		"HOST":             "127.0.0.1",
		"PORT":             fmt.Sprint(e.Port),
		"TENANT_EXTENSION": "hindsight_api.extensions.builtin.tenant:ApiKeyTenantExtension",
		"TENANT_API_KEY":   e.Password,
		"DATABASE_URL":     database,
		"WORKER_ID":        "embedded", // a worker takes back its own unfinished tasks after a crash

		"LLM_PROVIDER":                           "none",
		"RERANKER_PROVIDER":                      "rrf", // the default needs torch
		"EMBEDDINGS_PROVIDER":                    "onnx",
		"EMBEDDINGS_ONNX_MODEL_ID":               embeddingModel,
		"EMBEDDINGS_ONNX_MODEL_PATH":             model + "/onnx/model.onnx",
		"EMBEDDINGS_ONNX_TOKENIZER_NAME_OR_PATH": model,
		"EMBEDDINGS_ONNX_QUERY_PREFIX":           "",
		"EMBEDDINGS_ONNX_PASSAGE_PREFIX":         "",

		// MCP is a way around the guard. Traces, audit rows and log lines keep memory text where no heal can remove it.
		"MCP_ENABLED":       "false",
		"LLM_TRACE_ENABLED": "false",
		"AUDIT_LOG_ENABLED": "false",
		"LOG_LEVEL":         cmp.Or(os.Getenv("HINDSIGHT_API_LOG_LEVEL"), "critical"),
	}
	if llm.URL != "" {
		settings["LLM_PROVIDER"] = "openai"
		settings["LLM_BASE_URL"] = modelendpoint.Base(llm.URL)
		settings["LLM_MODEL"] = llm.Model
		settings["LLM_API_KEY"] = cmp.Or(llm.Key, "none") // required, though local servers ignore it
	}
	env := []string{
		"LITELLM_LOCAL_MODEL_COST_MAP=True", "ORT_DISABLE_TELEMETRY=1", // both call home otherwise
		"PYTHONUNBUFFERED=1", "PYTHONUTF8=1",
	}
	for name, value := range settings {
		env = append(env, "HINDSIGHT_API_"+name+"="+value)
	}
	return env
}

func healthy(ctx context.Context, url string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", url, reply.Status)
	}
	return nil
}
