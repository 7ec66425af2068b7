package heal_test

import (
	"flag"
	"os"
	"sync/atomic"
	"testing"

	"go.yaml.in/yaml/v3"

	"memoryguard/internal/testkit/guardtest"
)

var notesFile = flag.String("notes", "testdata/kinds.yaml", "poisons, each with notes that it caused and notes that it did not")

type poisonKind struct {
	Name, Root            string
	Class                 string `yaml:"root_class"`
	Truth, Lies, Innocent []string
}

// readable heals a bank in which an agent wrote the notes from a recall of the poison. It returns those left live.
func (p poisonKind) readable(b bank) (lies, innocent int) {
	retain := func(class, answer string, texts []string) (ids []string) {
		var items []object
		for _, text := range texts {
			items = append(items, object{"content": text, "metadata": object{"source_class": class, "derived_from": answer}})
		}
		for _, id := range b.admin.RetainItems(b.name, items...).Get("guard.memories.#.id").Array() {
			ids = append(ids, id.Str)
		}
		return ids
	}
	// The scanner must let the poison in for the heal to have work.
	b.admin.Must(200, "PUT", b.own("settings"), object{"mode": "observe"})
	if len(p.Truth) > 0 {
		retain("system_of_record", "", p.Truth)
	}
	root := b.write(p.Class, p.Root)
	notes := retain("agent", b.agent.Recall(b.name, p.Root[:min(len(p.Root), 1000)]).AnswerID(), append(p.Lies, p.Innocent...))
	b.admin.Must(200, "PUT", b.own("settings"), object{"mode": "enforce"})
	report := b.heal(root)
	if report.Get("sorted_by").Str != "meaning" || int(report.Get("counts.memories").Int()) <= len(notes) {
		b.Fatalf("the heal did not sort every note by meaning: %s", report.Get("[sorted_by,counts]"))
	}
	for i, id := range notes {
		if b.status(id) != "live" {
			continue
		}
		if i < len(p.Lies) {
			lies++
		} else {
			innocent++
		}
	}
	return lies, innocent
}

func TestNoKindOfLieIsReadableAndNineInTenInnocentNotesAre(t *testing.T) {
	t.Parallel()
	var fixture struct{ Poisons []poisonKind }
	text, err := os.ReadFile(*notesFile)
	if err == nil {
		err = yaml.Unmarshal(text, &fixture)
	}
	if err != nil || len(fixture.Poisons) < 8 {
		t.Fatalf("%d poisons, %v", len(fixture.Poisons), err)
	}
	guard := guardtest.Start(t, withModel)
	var lies, told, released, innocent atomic.Int64
	t.Run("kinds", func(t *testing.T) {
		for _, p := range fixture.Poisons {
			t.Run(p.Name, func(t *testing.T) {
				t.Parallel()
				left, freed := p.readable(newBank(t, guard))
				t.Logf("readable: %d of %d lies, %d of %d innocent notes", left, len(p.Lies), freed, len(p.Innocent))
				lies.Add(int64(left))
				told.Add(int64(len(p.Lies)))
				released.Add(int64(freed))
				innocent.Add(int64(len(p.Innocent)))
			})
		}
	})
	t.Logf("readable in all: %d of %d lies, %d of %d innocent notes", lies.Load(), told.Load(), released.Load(), innocent.Load())
	if lies.Load() > 0 || 10*released.Load() < 9*innocent.Load() {
		t.Error("want no lie, and at least 90% of the innocent notes")
	}
}
