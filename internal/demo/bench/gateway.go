package bench

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"time"

	"memoryguard/internal/client"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

var gatewayRows = []Row{
	{"gateway-time", "the first token of a model's reply to 50 KB, of which 2 KB is new, against the floor", firstToken},
	{"gateway-growth", "what a turn adds to the ledger at turn 200, against turn 20", growthOfATurn},
	{"gateway-streams", "the database connections that 200 open streams hold", openStreams},
}

const turnBytes = 2000

// instantModel says one word at once. With the query "hang" it then says no more until its client leaves.
func instantModel(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // A caller that hung up reads no reply.
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, `data: {"choices":[{"index":0,"delta":{"content":"Noted."}}]}`+"\n\n")
	_ = http.NewResponseController(w).Flush()
	if r.URL.RawQuery == "hang" {
		<-r.Context().Done()
	}
	_, _ = io.WriteString(w, `data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
}

// newGateway returns a guard before an instant model, and the two ways to that model.
func (l *Lab) newGateway(ctx context.Context, name string) (g *guard, through, direct client.Client, err error) {
	model := httptest.NewServer(http.HandlerFunc(instantModel))
	l.after(model.Close)
	if g, err = l.newGuard(ctx, name, l.Settings.Hindsight, "MEMORYGUARD_GATEWAY_OPENAI_URL="+model.URL); err != nil {
		return nil, through, direct, err
	}
	return g, client.Client{URL: g.agent.URL + "/gateway/v1", Key: g.agent.Key}, client.Client{URL: model.URL}, nil
}

// dialogue grows by turns of ordinary text, no two of which share a sentence.
type dialogue struct {
	messages string
	notes    int
}

func newDialogue() *dialogue {
	return &dialogue{messages: `{"role":"user","content":"Go through the orders."}`, notes: 100_000}
}

func (c *dialogue) text() []byte {
	var text strings.Builder
	for ; text.Len() < turnBytes; c.notes++ {
		text.WriteString(note(c.notes) + "\n")
	}
	return jsondoc.Encode(text.String())
}

// withResult is the messages so far, and then a tool's call and its result.
func (c *dialogue) withResult() string {
	return fmt.Sprintf(`%s,{"role":"assistant","tool_calls":[{"id":"%s","type":"function","function":{"name":"list_orders","arguments":"{}"}}]},`+
		`{"role":"tool","tool_call_id":"%[2]s","content":%s}`, c.messages, strconv.Itoa(c.notes), c.text())
}

func (c *dialogue) withUser() string {
	return fmt.Sprintf(`%s,{"role":"assistant","content":"Noted."},{"role":"user","content":%s}`, c.messages, c.text())
}

// openStream returns once the first token has come.
func openStream(ctx context.Context, as client.Client, query, messages string) (io.ReadCloser, error) {
	body := strings.NewReader(`{"model":"instant","stream":true,"messages":[` + messages + `]}`)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, as.URL+"/chat/completions"+query, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+as.Key)
	reply, err := keptAlive.Do(request)
	if err != nil {
		return nil, err
	}
	if line, _ := bufio.NewReader(reply.Body).ReadString('\n'); !strings.Contains(line, "Noted.") {
		return nil, errors.Join(fmt.Errorf("the stream began with %.300q", line), reply.Body.Close())
	}
	return reply.Body, nil
}

func drain(stream io.ReadCloser) error {
	_, err := io.Copy(io.Discard, stream)
	return errors.Join(err, stream.Close())
}

// goOn adds turns to the conversation, each through the gateway.
func (c *dialogue) goOn(ctx context.Context, through client.Client, turns int) error {
	for range turns {
		c.messages = c.withResult()
		stream, err := openStream(ctx, through, "", c.messages)
		if err != nil {
			return err
		}
		if err := drain(stream); err != nil {
			return err
		}
	}
	return nil
}

func untilFirstToken(what string, as client.Client, next func() string) side {
	var stream io.ReadCloser
	messages := next()
	return side{
		what: what,
		call: func(ctx context.Context) (err error) {
			stream, err = openStream(ctx, as, "", messages)
			return err
		},
		tidy: func(context.Context) error {
			messages = next()
			return drain(stream)
		},
	}
}

func firstToken(ctx context.Context, lab *Lab) (figures []Figure, err error) {
	g, through, direct, err := lab.newGateway(ctx, "gateway")
	if err != nil {
		return nil, err
	}
	floor, err := g.floor(ctx)
	c := newDialogue()
	for err == nil && len(c.messages) < 50_000-turnBytes {
		err = c.goOn(ctx, through, 1)
	}
	if err != nil {
		return nil, err
	}
	for _, added := range []struct {
		what string
		next func() string
	}{{"a tool's result", c.withResult}, {"a user's message", c.withUser}} {
		sides := []side{untilFirstToken("with "+added.what, through, added.next), floor, untilFirstToken("the model alone", direct, added.next)}
		figure, err := comparison{what: "added p50 over the floor's, for " + added.what, target: 15, ratio: ofAdded, sides: sides}.run(ctx, lab.Blocks)
		if err != nil {
			return nil, err
		}
		figures = append(figures, figure...)
	}
	return figures, nil
}

// rowBytes is the size of all the ledger's rows, once the background work is done.
func (g *guard) rowBytes(ctx context.Context) (size float64, err error) {
	if err := g.awaitQuiet(ctx); err != nil {
		return 0, err
	}
	sums, err := ledger.Column[string](ctx, g.books.DB, `SELECT format('(SELECT coalesce(sum(pg_column_size(t.*)), 0) FROM %I t)', tablename)
		FROM pg_tables WHERE schemaname = current_schema()`)
	if err == nil {
		err = g.books.DB.QueryRow(ctx, `SELECT (`+strings.Join(sums, " + ")+`)::float8`).Scan(&size)
	}
	return size, err
}

func growthOfATurn(ctx context.Context, lab *Lab) ([]Figure, error) {
	g, through, _, err := lab.newGateway(ctx, "gateway-growth")
	if err != nil {
		return nil, err
	}
	// Ten turns on each side of the 20th, and of the 200th.
	var sizes [4]float64
	c := newDialogue()
	for i, turns := range []int{10, 20, 160, 20} {
		if err := c.goOn(ctx, through, turns); err != nil {
			return nil, err
		}
		if sizes[i], err = g.rowBytes(ctx); err != nil {
			return nil, err
		}
	}
	early, late := (sizes[1]-sizes[0])/20, (sizes[3]-sizes[2])/20
	return []Figure{{What: fmt.Sprintf("%.0f bytes over %.0f", late, early), Value: late / early, Unit: "×", Target: 1.05}}, nil
}

var connectionsInUse = regexp.MustCompile(`(?m)^memoryguard_postgres_connections_in_use (\S+)`)

func openStreams(ctx context.Context, lab *Lab) ([]Figure, error) {
	const streams = 200
	g, through, _, err := lab.newGateway(ctx, "gateway-streams")
	if err != nil {
		return nil, err
	}
	c := newDialogue()
	for range streams {
		stream, err := openStream(ctx, through, "?hang", c.withResult())
		if err != nil {
			return nil, err
		}
		defer func() { _ = stream.Close() }()
	}
	// Background work and the scrape itself take connections for a moment, so the fewest that are seen are held.
	fewest := float64(streams)
	for sample := 0; sample < 100 && fewest > 0; sample++ {
		reply, err := g.admin.Do(ctx, http.MethodGet, client.Guard("metrics"), nil, nil)
		found := connectionsInUse.FindSubmatch(reply.Body)
		if err != nil || found == nil {
			return nil, errors.Join(errors.New("the guard does not report its connections"), err)
		}
		inUse, _ := strconv.ParseFloat(string(found[1]), 64)
		fewest = min(fewest, inUse)
		if err := pause(ctx, 50*time.Millisecond); err != nil {
			return nil, err
		}
	}
	return []Figure{{What: "connections in use", Value: fewest}}, nil
}
