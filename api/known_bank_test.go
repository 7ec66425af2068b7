package api_test

import (
	"regexp"
	"strings"
	"testing"

	"memoryguard/internal/testkit/guardtest"
)

func TestAMistypedBankIsNamedAndNotMade(t *testing.T) {
	g := guardtest.Start(t)
	bank := g.NewBank()
	g.Must(200, "PUT", "/guard/v1/banks/"+bank+"/settings", guardtest.Object{})
	outsider := g.NewKey("analyst", guardtest.Object{"banks": []string{"other"}})
	bodies := map[string]guardtest.Object{
		"putAnswer": {"text": "x"}, "approveTool": {"digest": "x"}, "redeemAction": {"fields": guardtest.Object{}}, "scanText": {"content": "x"},
		"startHeal": {"root": "mem_1"}, "reviewMemories": {"memories": []string{"mem_1"}, "decision": "release"},
		"requestPurge": {"reason": "x"}, "placeLegalHold": {"reason": "x"}, "rejectTool": {"digest": "x"},
		"putBackSentences": {"sentences": []int{1}}, "judgeSpared": {"memories": []string{"mem_1"}, "decision": "lie"},
	}
	named := func(reply guardtest.Reply, what string) {
		t.Helper()
		if reply.Status != 404 || reply.Get("code").Str != "bank_not_found" || !strings.Contains(reply.Get("detail").Str, `"typo"`) {
			t.Errorf("%s: %d %s", what, reply.Status, reply.Body)
		}
	}
	for pattern, item := range guardtest.Spec().Paths.Map() {
		path := "/guard/v1" + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(strings.Replace(pattern, "{bank}", "typo", 1), "mem_1")
		for method, op := range item.Operations() {
			if op.Parameters.GetByInAndName("query", "bank") != nil {
				named(g.Try(method, path+"?bank=typo", nil), op.OperationID)
				g.Must(200, method, path+"?bank="+bank, nil)
				// A key learns nothing of which banks exist beyond its reach.
				outsider.Must(403, method, path+"?bank=typo", nil)
				outsider.Must(403, method, path+"?bank="+bank, nil)
			} else if strings.Contains(pattern, "{bank}") && op.Extensions["x-makes-bank"] == nil {
				var body any
				if given, ok := bodies[op.OperationID]; ok {
					body = given
				}
				named(g.Try(method, path, body), op.OperationID)
			}
		}
	}
	named(g.Try("POST", "/guard/v1/decision-replays", guardtest.Object{"policy": "", "bank": "typo"}), "replayDecisions")
	named(g.Try("POST", "/guard/v1/banks/typo/adopt", nil), "adoptBank")
	if banks := g.Must(200, "GET", "/guard/v1/banks", nil).Get("items.#.bank").Raw; banks != `["`+bank+`"]` {
		t.Errorf("the banks are %s", banks)
	}
}
