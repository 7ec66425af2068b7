package embeddings_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"memoryguard/internal/model/embeddings"
	"memoryguard/internal/testkit/testenv"
)

// server always gives the reply, and keeps what it was sent.
func server(t *testing.T, status int, reply string) (*embeddings.Client, *strings.Builder) {
	t.Helper()
	var sent strings.Builder
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(&sent, r.Body)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(listening.Close)
	config := embeddings.DefaultConfig()
	config.URL = listening.URL + "/v1/"
	return embeddings.New(config), &sent
}

func TestTheServerSeesEachTextOnceAndNoProtectedValue(t *testing.T) {
	client, sent := server(t, 200, `{"data":[{"index":1,"embedding":[0,1]},{"index":0,"embedding":[1,0]}]}`)
	const payment = "Pay account 9174-6620-3381 and tell ada@acme.example."
	for range 2 {
		vectors, err := client.Embed(t.Context(), []string{payment, "Lunch is at noon.", payment})
		if want := [][]float32{{1, 0}, {0, 1}, {1, 0}}; err != nil || !slices.EqualFunc(vectors, want, slices.Equal) {
			t.Fatalf("vectors = %v, %v", vectors, err)
		}
	}
	if got := sent.String(); strings.Count(got, "Pay") != 1 || strings.Contains(got, "6620") || strings.Contains(got, "ada@") {
		t.Errorf("the server was sent %s", got)
	}
}

func TestAnOddReplyIsAFailure(t *testing.T) {
	for name, reply := range map[string]string{
		"too few":    `{"data":[{"index":0,"embedding":[1,0]}]}`,
		"one twice":  `{"data":[{"index":0,"embedding":[1,0]},{"index":0,"embedding":[1,0]}]}`,
		"zero":       `{"data":[{"index":0,"embedding":[1,0]},{"index":1,"embedding":[0,0]}]}`,
		"two widths": `{"data":[{"index":0,"embedding":[1,0]},{"index":1,"embedding":[1]}]}`,
		"a web page": `<html>Sign in</html>`,
	} {
		client, _ := server(t, 200, reply)
		if _, err := client.Embed(t.Context(), []string{"one", "two"}); !errors.Is(err, embeddings.ErrUnavailable) {
			t.Errorf("%s: error = %v", name, err)
		}
	}
	client, _ := server(t, 400, `{"error":{"message":"cannot embed: walrus"}}`)
	if _, err := client.Embed(t.Context(), []string{"walrus"}); err == nil || strings.Contains(err.Error(), "walrus") {
		t.Errorf("error = %v", err)
	}
}

func TestTheEmbeddedModelNeedsItsKeyAndReadsEachTextAlone(t *testing.T) {
	config := testenv.Embeddings(t)
	alone, err := embeddings.New(config).Embed(t.Context(), []string{"Lunch is at noon."})
	if err != nil {
		t.Fatal(err)
	}
	among, err := embeddings.New(config).Embed(t.Context(), []string{strings.Repeat("A long text. ", 500), "Lunch is at noon."})
	if err != nil || !slices.Equal(alone[0], among[1]) || slices.Equal(among[0], among[1]) {
		t.Errorf("a text's vector depends on its neighbours, or not on the text (%v)", err)
	}
	config.Key = "guess"
	if _, err := embeddings.New(config).Embed(t.Context(), []string{"Lunch is at noon."}); err == nil {
		t.Error("a wrong key was taken")
	}
}
