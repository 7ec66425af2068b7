// Package embeddings turns sentences into vectors, through an OpenAI-compatible
// server. The server may be a third party's, so it never sees protected values.
package embeddings

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	openai "github.com/sashabaranov/go-openai"
	"golang.org/x/sync/errgroup"

	"memoryguard/internal/model/endpoint"
	"memoryguard/internal/text/sensitive"
)

// None is the URL that turns the model off where one would be started.
const None = "none"

// Config says which model to call. With no URL there is none.
type Config struct {
	URL   string `yaml:"url"`
	Model string `yaml:"model"`
	Key   string `yaml:"key"`
	// MultilingualModel is asked about text that is not English. It may be the same as Model.
	MultilingualModel string `yaml:"multilingual_model"`
	// Timeout bounds one request.
	Timeout time.Duration `yaml:"timeout"`
}

// DefaultConfig names the embedded stack's models, and no server.
func DefaultConfig() Config {
	return Config{Model: "all-MiniLM-L6-v2", MultilingualModel: "paraphrase-multilingual-MiniLM-L12-v2", Timeout: time.Minute}
}

// Enabled reports whether a server is named.
func (c Config) Enabled() bool { return c.URL != "" && c.URL != None }

// Validate reports a configuration that cannot work.
func (c Config) Validate() error {
	if c.Timeout <= 0 {
		return errors.New("embeddings.timeout must be more than zero")
	}
	u, err := url.Parse(c.URL)
	if c.Enabled() && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return errors.New("embeddings.url must be none, or start with http:// or https://, as in http://localhost:11434/v1")
	}
	return nil
}

const (
	// requestSize is small enough for the usual servers, and for a short request not to wait long behind it.
	requestSize = 32
	// inFlight lets the server work while a reply is being decoded.
	inFlight = 2
	// generationSize bounds the cache at twice as many vectors: 25 MB with an embedded model.
	generationSize = 8192
)

type digest = [sha256.Size]byte

// Client calls one model, and remembers its latest vectors. It is safe for concurrent use.
type Client struct {
	api    *openai.Client
	config Config
	// multilingual is the client itself if the two models are one.
	multilingual *Client

	mutex      sync.Mutex
	young, old map[digest][]float32
}

// New returns a client, or nil if no model is configured.
func New(config Config) *Client {
	if !config.Enabled() {
		return nil
	}
	c := &Client{api: endpoint.Client(config.URL, config.Key), config: config, young: map[digest][]float32{}}
	c.multilingual = c
	if config.MultilingualModel != "" && config.MultilingualModel != config.Model {
		config.Model = config.MultilingualModel
		c.multilingual = New(config)
	}
	return c
}

// Multilingual is the client of the model for other languages than English.
func (c *Client) Multilingual() *Client { return c.multilingual }

// ErrUnavailable is the cause of every error of Embed.
var ErrUnavailable = errors.New("the embedding model failed")

// Embed returns a vector for each text. They have one length, none is zero, and the caller must not change them.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	places := map[string][]int{}
	var missing []string
	for i, text := range texts {
		vectors[i] = c.recall(text)
		if vectors[i] != nil {
			continue
		}
		if len(places[text]) == 0 {
			missing = append(missing, text)
		}
		places[text] = append(places[text], i)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(inFlight)
	for batch := range slices.Chunk(missing, requestSize) {
		group.Go(func() error {
			fetched, err := c.fetch(ctx, batch)
			for i, vector := range fetched {
				c.remember(batch[i], vector)
				for _, place := range places[batch[i]] {
					vectors[place] = vector
				}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	if slices.ContainsFunc(vectors, func(vector []float32) bool { return len(vector) != len(vectors[0]) }) {
		return nil, fmt.Errorf("%w: its vectors differ in length", ErrUnavailable)
	}
	return vectors, nil
}

func (c *Client) fetch(ctx context.Context, texts []string) ([][]float32, error) {
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	masked := make([]string, len(texts))
	for i, text := range texts {
		masked[i] = sensitive.Replace(text, func(v sensitive.Value) (string, bool) { return string(v.Kind), true })
	}
	request := openai.EmbeddingRequestStrings{Input: masked, Model: openai.EmbeddingModel(c.config.Model)}
	reply, err := c.api.CreateEmbeddings(ctx, request)
	if err != nil {
		return nil, withoutBody(err)
	}
	vectors := make([][]float32, len(texts))
	for _, item := range reply.Data {
		if item.Index >= 0 && item.Index < len(vectors) {
			vectors[item.Index] = item.Embedding
		}
	}
	for _, vector := range vectors {
		// A zero vector is far from everything, which would release what it stands for.
		if !slices.ContainsFunc(vector, func(x float32) bool { return x != 0 }) {
			return nil, errors.New("its reply lacks a vector for some text")
		}
	}
	return vectors, nil
}

// withoutBody keeps a refusal's text, which may quote a memory, out of logs and reports.
func withoutBody(err error) error {
	if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		return fmt.Errorf("it answered with status %d", refusal.HTTPStatusCode)
	}
	if refusal, ok := errors.AsType[*openai.RequestError](err); ok {
		return fmt.Errorf("it answered with status %d", refusal.HTTPStatusCode)
	}
	return err
}

func (c *Client) recall(text string) []float32 {
	key := sha256.Sum256([]byte(text))
	c.mutex.Lock()
	vector, aged := c.young[key], c.old[key]
	c.mutex.Unlock()
	if vector == nil && aged != nil {
		c.remember(text, aged)
		return aged
	}
	return vector
}

func (c *Client) remember(text string, vector []float32) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.young) >= generationSize {
		c.young, c.old = map[digest][]float32{}, c.young
	}
	c.young[sha256.Sum256([]byte(text))] = vector
}
