package main

import (
	"io"
	"net/http"

	"github.com/spf13/cobra"

	"memoryguard/internal/console/triage"
	"memoryguard/internal/memory"
)

func sentencesCommand() *cobra.Command {
	return remote(&cobra.Command{
		Use: "sentences BANK ID", Short: "Number the sentences of a vaulted memory; audited", Args: cobra.ExactArgs(2),
		Example: "  memoryguard memories sentences payments mem_42",
	}, oneCall[memory.Sentences](http.MethodGet, route("banks", "*", "memories", "*", "sentences"), nil),
		func(w io.Writer, sentences memory.Sentences) {
			printRows(w, "NUMBER CLAIMED PART TEXT", func(s memory.Sentence) []any {
				return []any{s.Number, s.Claimed, s.Part, s.Text}
			}, sentences.Items...)
			if sentences.More {
				row(w, "The memory goes on. Only these sentences can be put back.")
			}
		})
}

func putBackCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "put-back BANK ID", Short: "Give the true sentences of a vaulted memory back, as a new memory", Args: cobra.ExactArgs(2),
		Example: "  memoryguard memories put-back payments mem_42 --sentences 3,4",
	}
	numbers := command.Flags().IntSlice("sentences", nil, "their numbers, as 'memories sentences' prints them")
	_ = command.MarkFlagRequired("sentences")
	return remote(command, oneCall[triage.Inspection](http.MethodPost, route("banks", "*", "memories", "*", "sentences"), func([]string) any {
		return map[string]any{"sentences": *numbers}
	}), showInspection)
}
