// Package llm calls an OpenAI-compatible model. The model may be a third
// party's, so it never sees protected values, and untrusted text is marked as data.
package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strings"
	"time"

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
}

// New returns a client, or nil if no model is configured.
func New(config Config) *Client {
	if config.URL == "" {
		return nil
	}
	if config.Timeout == 0 {
		config.Timeout = defaultTimeout
	}
	options := openai.DefaultConfig(config.Key)
	options.BaseURL = strings.TrimRight(config.URL, "/")
	return &Client{openai.NewClientWithConfig(options), config}
}

// Prompt is one request. Protected values in any part are replaced by
// placeholders, which are put back in the reply.
type Prompt struct {
	System    string
	User      string
	Data      []string // untrusted texts, such as memories; shown numbered, before User
	MaxTokens int      // 0 means 1024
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

func (c *Client) complete(ctx context.Context, prompt Prompt, hidden *placeholders, format *openai.ChatCompletionResponseFormat) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	if prompt.MaxTokens == 0 {
		prompt.MaxTokens = defaultMaxTokens
	}
	system, user := render(prompt, hidden)
	request := openai.ChatCompletionRequest{
		Model:          c.config.Model,
		Messages:       []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: system}, {Role: openai.ChatMessageRoleUser, Content: user}},
		ResponseFormat: format,
	}
	// Reasoning models refuse these two settings. The library leaves out a temperature of exactly zero.
	bounded := request
	bounded.Temperature, bounded.MaxTokens = math.SmallestNonzeroFloat32, prompt.MaxTokens //nolint:staticcheck // the limit that every compatible server knows
	if openai.NewReasoningValidator().Validate(bounded) == nil {
		request = bounded
	}
	reply, err := c.api.CreateChatCompletion(ctx, request)
	if err != nil {
		return "", fmt.Errorf("call the model: %w", err)
	}
	if len(reply.Choices) == 0 {
		return "", errors.New("the model gave no reply")
	}
	return strings.ReplaceAll(reply.Choices[0].Message.Content, dataMark, " "), nil
}
