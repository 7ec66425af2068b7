package reader

import (
	"maps"
	"reflect"
	"testing"

	"memoryguard/envelope"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

func TestASplicedResultChangesOnlyTheGuardsKeys(t *testing.T) {
	memory := &ledger.Memory{ID: ledger.NewNode(ledger.MemoryNode, 7), Envelope: envelope.Envelope{SourceID: "a\"b\\\n\u2028<é>"}}
	answer := ledger.NewNode(ledger.AnswerNode, 8)
	for given, kept := range map[string]string{
		`{}`:                                            `{}`,
		`{"metadata": null, "entities": null}`:          `{"entities": null}`,
		`{"metadata": ["guard_trust"]}`:                 `{}`,
		`{ "text" : "a\"}\\" , "n" : 1.50e400 }`:        `{"text": "a\"}\\", "n": 1.50e400}`,
		`{"new": {"metadata": {"guard_x": "1"}}}`:       `{"new": {"metadata": {"guard_x": "1"}}}`,
		`{"source_fact_ids": ["f"], "entities": ["É"]}`: `{"source_fact_ids": ["f"], "entities": ["É"]}`,
		`{"m\u0065tadata": {"guard_trust": "1", "\u0067uard_new": "1", "a\"b": "kept"}}`: `{"metadata": {"a\"b": "kept"}}`,
	} {
		results, _, err := readRecall(`{"results": [` + given + `]}`)
		if err != nil || len(results) != 1 {
			t.Fatalf("%s: %d results, %v", given, len(results), err)
		}
		results[0].memory = memory
		spliced := results[0].appendJSON(nil, answer)
		got, _ := jsondoc.Decode[jsondoc.Object](spliced)

		want, _ := jsondoc.Decode[jsondoc.Object]([]byte(kept))
		metadata := jsondoc.Object{"guard_answer_id": "ans_8"}
		maps.Copy(metadata, jsondoc.Child(want, "metadata"))
		for key, value := range memory.Envelope.Stamp("mem_7") {
			metadata[key] = value
		}
		want["metadata"] = metadata
		if _, err := (jsondoc.Strict{Depth: jsondoc.MaxDepth}).Read(spliced); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %s", given, spliced)
		}
	}
}

func TestARecallReplyThatIsNoObjectIsAnError(t *testing.T) {
	for _, body := range []string{``, `[]`, `null`, `{"results": [{"text": "cut`} {
		if _, _, err := readRecall(body); err == nil {
			t.Errorf("%q was read", body)
		}
	}
}
