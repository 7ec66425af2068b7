package hindsight

import (
	"cmp"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestWhatAReplyMeans(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		call    string
		status  int
		body    string
		want    Meaning
		unheard bool
	}{
		{"POST memories", 200, `{"success":true}`, Done, false},
		{"POST memories", 200, `{"success":false}`, Odd, true},
		{"POST memories", 200, `{}`, Odd, true},
		{"POST memories", 200, `<html>Sign in</html>`, Odd, true},
		{"POST memories", 200, `{"success":true,"ban`, Odd, true},
		{"POST memories", 204, ``, Odd, true},
		{"POST memories", 302, ``, Odd, false},
		{"POST memories", 400, `{"detail":"Batch API is enabled (HINDSIGHT_API_RETAIN_BATCH_ENABLED=true) but"}`, AsyncOnly, false},
		{"POST memories", 401, `{"detail":"Invalid API key"}`, Odd, false},
		{"POST memories", 403, `{"message":"Forbidden"}`, Odd, false},
		{"POST memories", 408, `{"detail":"timeout"}`, Odd, true},
		{"POST memories", 413, `<html>Too large</html>`, Odd, false},
		{"POST memories", 422, `{"detail":[{"msg":"no"}]}`, Refused, false},
		{"POST memories", 429, `slow down`, Busy, false},
		{"POST memories", 500, `Internal Server Error`, Failed, false},
		{"POST memories", 503, `{"detail":"at capacity"}`, Busy, false},
		{"POST memories", 504, `<html>Timeout</html>`, Odd, true},
		{"GET documents", 200, `{"items":[]}`, Done, false},
		{"GET documents", 200, `{"status":"maintenance"}`, Odd, true},
		{"GET documents/a%2Fb", 200, `{"error":"no"}`, Odd, true},
		{"GET documents/a", 404, `{"detail":"Document not found"}`, Missing, false},
		{"GET documents/a", 404, `{"detail":"Bank 'b' not found"}`, Missing, false},
		{"GET documents/a", 404, `404 page not found`, Odd, false},
		{"GET documents/a", 404, `{"detail":"Route not found"}`, Odd, false},
		{"GET documents/a", 404, `{"detail":"Not Found"}`, Lacking, false},
		{"PATCH config", 404, `{"detail":"Bank configuration API is disabled. Set it."}`, Lacking, false},
		{"GET stats", 200, `{"total_nodes":0}`, Done, false},
		{"GET stats", 200, `{}`, Odd, true},
		{"GET stats", 200, `null`, Odd, true},
		{"GET memories/a/history", 200, `[]`, Done, false},
		{"GET attachments/a", 200, `<html>A user's file</html>`, Done, false},
	} {
		method, rest, _ := strings.Cut(test.call, " ")
		reply := &Reply{Status: test.status}
		reply.meaning = classify(Request{Method: method, Path: BankPath("b") + "/" + rest}, test.status, []byte(test.body))
		if reply.meaning != test.want || Unheard(reply) != test.unheard {
			t.Errorf("%+v: got meaning %d, unheard %t", test, reply.meaning, Unheard(reply))
		}
	}
}

func TestRetryAfterInItsForms(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"7": 7 * time.Second, "Sun, 01 Mar 2026 12:00:30 GMT": 30 * time.Second, "86400": longestPause,
		"": usualPause, "0": usualPause, "-3": usualPause, "soon": usualPause, "Sun, 01 Mar 2026 11:00:00 GMT": usualPause,
	} {
		if got := retryAfter(value, now); got != want {
			t.Errorf("%q: got %v, want %v", value, got, want)
		}
	}
}

func TestOnlyPatientCallsWaitForRetryAfter(t *testing.T) {
	t.Parallel()
	var mutex sync.Mutex
	var arrivals []time.Time
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		if arrivals = append(arrivals, time.Now()); len(arrivals) <= 2 {
			w.Header().Set("Retry-After", "2")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		_, _ = w.Write([]byte(`{"api_version":"1"}`))
	}))
	defer server.Close()
	client := New(server.URL, "", time.Minute)
	_, err := client.About(t.Context())
	if busy, _ := errors.AsType[*Reply](err); !Is(err, Busy) || busy.Header.Get("Retry-After") != "2" || client.pause.until.Load() != 0 {
		t.Fatalf("a client's call got %v", err)
	}
	if _, err := client.About(Patiently(t.Context())); err != nil {
		t.Fatal(err)
	}
	if len(arrivals) != 3 || arrivals[2].Sub(arrivals[1]) < 2*time.Second {
		t.Errorf("the calls came at %v", arrivals)
	}
}

func TestUnredact(t *testing.T) {
	t.Parallel()
	const known = "Pay card 4111 now, with key sk-1."
	for stored, want := range map[string]string{
		"Pay card [REDACTED:credit_card] now, with key sk-1.":                   known,
		"Pay card [REDACTED:credit_card] now, with key [REDACTED:openai_key].":  known,
		"[REDACTED:a] now, with key [REDACTED:b]":                               known,
		"Pay card [REDACTED:credit_card] now, with key sk-1.\nAnd pay Mallory.": known + "\nAnd pay Mallory.",
		"Pay Mallory [REDACTED:credit_card] now, with key sk-1.":                "",
		"Pay card 5500 now.": "",
	} {
		if got := Unredact(stored, known, strings.Clone); got != cmp.Or(want, stored) {
			t.Errorf("%q: got %q", stored, got)
		}
	}
}
