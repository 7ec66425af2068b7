package testenv

import (
	"bufio"
	"context"
	"net/http"
	"net/url"
	"testing"
	"time"

	"memoryguard/internal/testkit/testenv/scripted"
)

// Hold intercepts calls that ScriptedHindsight makes to its LLM, until Release or the end of the test.
type Hold struct {
	t       testing.TB
	calls   *bufio.Scanner
	release context.CancelFunc
}

// HoldLLM keeps waiting every call of a stage whose prompt contains a string, which must be this test's alone.
func HoldLLM(t testing.TB, stage scripted.Stage, contains string) *Hold {
	t.Helper()
	ctx, release := context.WithCancel(t.Context())
	t.Cleanup(release)
	query := url.Values{"stage": {string(stage)}, "contains": {contains}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, services(t).LLM+"/holds?"+query.Encode(), nil)
	if err != nil {
		t.Fatal(err)
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = reply.Body.Close() })
	return &Hold{t, bufio.NewScanner(reply.Body), release}
}

// Wait returns when one more call has been intercepted.
func (h *Hold) Wait() {
	h.t.Helper()
	defer time.AfterFunc(2*time.Minute, h.release).Stop()
	if !h.calls.Scan() {
		h.t.Fatal("no LLM call matched the hold")
	}
}

// Release lets waiting and later calls through.
func (h *Hold) Release() { h.release() }
