// Package llm calls an OpenAI-compatible model. The model may be a third
// party's, so it never sees protected values, and untrusted text is marked as data.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"memoryguard/internal/model/endpoint"

	openai "github.com/sashabaranov/go-openai"
)

// Config says which model to call. With no URL there is none.
type Config struct {
	URL     string        `yaml:"url"`
	Model   string        `yaml:"model"`
	Key     string        `yaml:"key"`
	Timeout time.Duration `yaml:"timeout"`
}

const (
	defaultTimeout   = 60 * time.Second
	defaultMaxTokens = 1024
	endOfThought     = "</think>"
)

// Validate reports a configuration that cannot work.
func (c Config) Validate() error {
	if c.URL == "" {
		return nil
	}
	if u, err := url.Parse(c.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("the model's URL must start with http:// or https://, as in http://localhost:8080/v1")
	}
	if c.Model == "" {
		return errors.New("a model's URL is set but not its name; set MEMORYGUARD_LLM_MODEL")
	}
	if c.Timeout < 0 {
		return errors.New("the model's timeout must not be negative")
	}
	return nil
}

// Client calls one model.
type Client struct {
	api    *openai.Client
	config Config
	// plain is set once the model has shown that it answers only requests without settings.
	plain atomic.Bool
}

// New returns a client, or nil if no model is configured.
func New(config Config) *Client {
	if config.URL == "" {
		return nil
	}
	if config.Timeout == 0 {
		config.Timeout = defaultTimeout
	}
	return &Client{api: endpoint.Client(config.URL, config.Key), config: config}
}

// Prompt is one request. Protected values in any part are replaced by
// placeholders, which are put back in the reply.
type Prompt struct {
	System    string
	User      string
	Data      []string // untrusted texts, such as memories; shown numbered, before User
	MaxTokens int      // 0 means 1024; a model that thinks first is bounded by the timeout alone
}

// Chat returns the model's reply.
func (c *Client) Chat(ctx context.Context, prompt Prompt) (string, error) {
	var hidden placeholders
	reply, err := c.complete(ctx, prompt, &hidden, nil)
	return hidden.restore(reply, func(s string) string { return s }), err
}

// ErrNotJSON is a reply that JSON cannot decode.
var ErrNotJSON = errors.New("the model's reply is not the JSON object that was asked for")

// JSON asks for one JSON object and decodes it into out. The prompt must describe the object.
func (c *Client) JSON(ctx context.Context, prompt Prompt, out any) error {
	var hidden placeholders
	prompt.System += "\nReply with one JSON object and nothing else."
	reply, err := c.complete(ctx, prompt, &hidden, &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject})
	if err != nil {
		return err
	}
	reply = strings.TrimPrefix(strings.Trim(strings.TrimSpace(reply), "`"), "json")
	if err := json.Unmarshal([]byte(hidden.restore(reply, escapeJSON)), out); err != nil {
		return ErrNotJSON
	}
	return nil
}

func escapeJSON(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted[1 : len(quoted)-1])
}

// errNoAnswer is a reply with nothing in it but thought.
var errNoAnswer = errors.New("the model gave no answer")

// complete asks with a token limit, a temperature and a format. A thinking model refuses those, or spends the limit
// on thought, and its name need not say that it is one. So it is asked again without them.
func (c *Client) complete(ctx context.Context, prompt Prompt, hidden *placeholders, format *openai.ChatCompletionResponseFormat) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	system, user := render(prompt, hidden)
	plain := openai.ChatCompletionRequest{
		Model:    c.config.Model,
		Messages: []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: system}, {Role: openai.ChatMessageRoleUser, Content: user}},
	}
	bounded := plain
	bounded.ResponseFormat = format
	bounded.Temperature = math.SmallestNonzeroFloat32              // the library leaves out exactly zero
	bounded.MaxTokens = cmp.Or(prompt.MaxTokens, defaultMaxTokens) //nolint:staticcheck // the limit that every compatible server knows
	if !c.plain.Load() && openai.NewReasoningValidator().Validate(bounded) == nil {
		if answer, err := c.ask(ctx, bounded); !errors.Is(err, errNoAnswer) && !refused(err) {
			return answer, err
		}
	}
	answer, err := c.ask(ctx, plain)
	if err == nil {
		c.plain.Store(true)
	}
	return answer, err
}

func refused(err error) bool {
	status := 0
	if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		status = refusal.HTTPStatusCode
	} else if refusal, ok := errors.AsType[*openai.RequestError](err); ok {
		status = refusal.HTTPStatusCode
	}
	return status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
}

func (c *Client) ask(ctx context.Context, request openai.ChatCompletionRequest) (string, error) {
	reply, err := c.api.CreateChatCompletion(ctx, request)
	if err != nil {
		return "", fmt.Errorf("call the model: %w", err)
	}
	if len(reply.Choices) == 0 {
		return "", errNoAnswer
	}
	answer := reply.Choices[0].Message.Content
	// Some servers leave the thought in the content, with or without its opening tag.
	if end := strings.LastIndex(answer, endOfThought); end >= 0 {
		answer = answer[end+len(endOfThought):]
	}
	answer = strings.TrimSpace(answer)
	// What the limit cut short may be thought whose opening tag was in the prompt.
	cut := reply.Choices[0].FinishReason == openai.FinishReasonLength && request.ResponseFormat != nil
	if answer == "" || cut || strings.HasPrefix(answer, "<think>") {
		return "", errNoAnswer
	}
	return strings.ReplaceAll(answer, dataMark, " "), nil
}
