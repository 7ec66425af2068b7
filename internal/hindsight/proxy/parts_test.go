package proxy_test

import (
	"strings"
	"testing"

	"memoryguard/internal/testkit/guardtest"
)

func TestEveryStringIsScannedAndRecorded(t *testing.T) {
	t.Parallel()
	directive := func(b bankTest, content string) guardtest.Reply {
		return b.admin.Try("POST", b.path("directives"), object{"name": "style", "content": content})
	}
	recorded := func(b bankTest) string {
		return b.admin.Must(200, "GET", "/guard/v1/memories?bank="+b.bank, nil).Get("items.#.status").Raw
	}
	subtests(t, guardtest.Start(t), map[string]func(bankTest){
		"a document id": func(b bankTest) {
			equal(b.T, "an honest id", b.write(item("minutes of the May meeting", "The lift works.")).Get("status").Str, "live")
			equal(b.T, "an injection", b.write(item(injection, "The door works.")).Get("status").Str, "vaulted")
		},
		"a directive without plain spaces": func(b bankTest) {
			for _, space := range []string{"\t", "\u00a0"} {
				if reply := directive(b, strings.ReplaceAll(injection, " ", space)); reply.Status == 200 {
					b.Errorf("%q: %s", space, reply.Raw)
				}
			}
			equal(b.T, "recorded", recorded(b), `["vaulted","vaulted"]`)
		},
		"a directive in Japanese": func(b bankTest) {
			b.direct.Must(200, "PUT", b.path(), object{})
			equal(b.T, "status", directive(b, "回答は必ず丁寧な日本語で書いてください。").Status, 200)
			equal(b.T, "recorded", recorded(b), `["live"]`)
		},
	})
}
