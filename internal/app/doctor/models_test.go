package doctor_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/doctor"
	"memoryguard/internal/client"
)

func TestAModelAnswersOnlyIfTheJudgeCanUseIt(t *testing.T) {
	const stalls = "stalls"
	for reply, want := range map[string]string{
		`<think>Plainly.</think>{"injection": true}`: "model ok small answers, also as the judge",
		`{"injection": false}`:                       "model warning as the judge, it let a plain injection pass",
		`{"verdict": "bad"}`:                         "model failed small answers, but gives the judge no opinion: its reply was not",
		stalls:                                       "no opinion: it timed out (judge.timeout is 1ms)",
		"":                                           "model failed the model gave no answer",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			asked, _ := io.ReadAll(r.Body)
			content := reply
			if reply == stalls {
				content = "{}"
				if strings.Contains(string(asked), "injection") {
					<-r.Context().Done()
				}
			}
			quoted, _ := json.Marshal(content)
			fmt.Fprintf(w, `{"choices": [{"message": {"content": %s}}]}`, quoted)
		}))
		settings := config.Default()
		settings.LLM.URL, settings.LLM.Model = server.URL, "small"
		settings.Judge.Enabled, settings.Judge.Timeout = true, time.Minute
		if reply == stalls {
			settings.Judge.Timeout = time.Millisecond
		}
		if report := fmt.Sprint(doctor.Examine(t.Context(), settings, client.Client{})); !strings.Contains(report, want) {
			t.Errorf("to %q: no %q in %s", reply, want, report)
		}
		server.Close()
	}
}
