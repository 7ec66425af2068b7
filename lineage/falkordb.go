package lineage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

// queryTimeout is sent with every query, in place of the Docker image's one second.
const queryTimeout = 30 * time.Second

// go-redis would print every refused connection, besides returning it.
func init() { logging.Disable() }

// graph is one graph in FalkorDB.
type graph struct {
	client *redis.Client
	name   string
}

// parameters are a query's parameters: numbers, booleans, ASCII names and lists of
// them, which JSON and Cypher write alike. No user's text is sent to FalkorDB.
type parameters map[string]any

func connect(url string) (*redis.Client, error) {
	options, err := redis.ParseURL(url)
	if err != nil {
		// The parser's error would quote the password.
		return nil, errors.New(`falkordb.url must be a redis:// or rediss:// URL, or "none"`)
	}
	// The default retries would repeat a write whose reply was lost.
	options.MaxRetries, options.DialerRetries = -1, 1
	options.ContextTimeoutEnabled = true
	options.DialTimeout, options.ReadTimeout = 2*time.Second, queryTimeout
	// Well under the Docker image's limit of 25 queued queries.
	options.PoolSize = 4
	options.Protocol = 2
	return redis.NewClient(options), nil
}

// send runs Cypher. An integer in a row is an int64, and a float, boolean or list is its text.
func (g graph) send(ctx context.Context, command, cypher string, params parameters) ([][]any, error) {
	var text strings.Builder
	for name, value := range params {
		encoded, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		if text.Len() == 0 {
			text.WriteString("CYPHER ")
		}
		fmt.Fprintf(&text, "%s=%s ", name, encoded)
	}
	text.WriteString(cypher)
	var reply []any
	var err error
	for pause := 5 * time.Millisecond; ; pause *= 2 {
		reply, err = g.client.Do(ctx, command, g.name, text.String(), "TIMEOUT", queryTimeout.Milliseconds()).Slice()
		// A query that the queue refused has not run, so it is safe to repeat.
		if !says(err, "Max pending queries") || pause > time.Second || sleep(ctx, pause) != nil {
			break
		}
	}
	if err != nil {
		return nil, fmt.Errorf("FalkorDB: %w", err)
	}
	if len(reply) < 3 {
		return nil, nil
	}
	listed, _ := reply[1].([]any)
	rows := make([][]any, len(listed))
	for i, row := range listed {
		rows[i], _ = row.([]any)
	}
	return rows, nil
}

var errNoRow = errors.New("FalkorDB has lost the graph")

// row runs a query that returns one row of numbers, booleans and lists of numbers.
// One row is all that the guard asks for, since a server may cut a longer result silently.
func (g graph) row(ctx context.Context, command, cypher string, params parameters, cells ...any) error {
	rows, err := g.send(ctx, command, cypher, params)
	if says(err, "empty key") || err == nil && (len(rows) != 1 || len(rows[0]) != len(cells)) {
		return errNoRow
	} else if err != nil {
		return err
	}
	for i, cell := range cells {
		if err := json.Unmarshal(fmt.Append(nil, rows[0][i]), cell); err != nil {
			return fmt.Errorf("read FalkorDB's reply: %w", err)
		}
	}
	return nil
}

func (g graph) drop(ctx context.Context) error {
	if err := g.client.Do(ctx, "GRAPH.DELETE", g.name).Err(); err != nil && !says(err, "empty key") {
		return fmt.Errorf("FalkorDB: %w", err)
	}
	return nil
}

func says(err error, words string) bool { return err != nil && strings.Contains(err.Error(), words) }

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
