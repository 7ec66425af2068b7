package service

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/stack"
)

func TestAnUntestedHindsightIsNamedOnce(t *testing.T) {
	t.Parallel()
	for version, warnings := range map[string]int{stack.HindsightRelease(): 0, "9.9.9": 1} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"api_version":%q}`, version)
		}))
		t.Cleanup(server.Close)
		var log strings.Builder
		s := &Service{Log: slog.New(slog.NewTextHandler(&log, nil)), Hindsight: hindsight.New(server.URL, "", time.Minute)}
		watch := s.releaseWatch()
		for range 2 {
			if err := watch(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		if strings.Count(log.String(), "found="+version) != warnings {
			t.Errorf("%s: the log has %q", version, log.String())
		}
	}
}
