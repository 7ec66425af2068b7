package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"memoryguard/envelope"
	"memoryguard/internal/text/corpus"
	"memoryguard/scoring"
)

func init() { commands = append(commands, scanCommand) }

func scanCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "scan FILE|FOLDER... | --jsonl FILE",
		Short: "Score files for injections and explain the scores; needs no service",
		Args:  needsPaths("give a file or folder to scan, or - for standard input, as in: memoryguard scan invoice.eml"),
	}
	jsonl := command.Flags().Bool("jsonl", false, "read rows of {id, source_class, content_type, content} and print a JSON row for each")
	asJSON := command.Flags().Bool("json", false, "print a JSON row for each file")
	className := command.Flags().String("class", "", fmt.Sprintf("source class, one of %v (default: email for .eml, web for .html, tool_output for .json, else unknown)", envelope.Classes()))
	fail := command.Flags().Bool("fail", false, "exit 1 if anything is flagged")
	configPath := command.Flags().String("config", "", "configuration file, for trust, weights, thresholds and the judge")
	command.RunE = func(cmd *cobra.Command, paths []string) error {
		class := envelope.Class(*className)
		if _, err := envelope.ParseClass(*className); class != "" && err != nil {
			return err
		}
		texts := corpus.Files(paths, cmd.InOrStdin(), class)
		if *jsonl {
			texts = jsonLines(paths, cmd.InOrStdin(), class)
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		encoder := json.NewEncoder(out)
		scanned, flagged := 0, 0
		err := scoreEach(cmd, *configPath, texts, func(text corpus.Text, result scoring.Result) error {
			if scanned++; result.Verdict != scoring.Clean {
				flagged++
			}
			if !*jsonl && !*asJSON {
				explainScore(out, text, result, len(paths) == 1 && text.Place == paths[0])
				return out.Flush()
			}
			return errors.Join(encoder.Encode(struct {
				ID json.RawMessage `json:"id"`
				scoring.Result
			}{text.ID, result}), out.Flush())
		})
		if !*jsonl && !*asJSON && scanned > 1 {
			fmt.Fprintf(cmd.OutOrStdout(), "%d of %d flagged\n", flagged, scanned)
		}
		if err == nil && *fail && flagged > 0 {
			return fmt.Errorf("%d flagged", flagged)
		}
		return err
	}
	return command
}

func needsPaths(advice string) cobra.PositionalArgs {
	return func(_ *cobra.Command, paths []string) error {
		if len(paths) == 0 {
			return errors.New(advice)
		}
		return nil
	}
}

func jsonLines(paths []string, stdin io.Reader, class envelope.Class) iter.Seq2[corpus.Text, error] {
	return func(yield func(corpus.Text, error) bool) {
		for _, path := range paths {
			if path == "-" {
				corpus.Lines("stdin", stdin, class)(yield)
			} else if file, err := os.Open(path); err != nil {
				yield(corpus.Text{}, err)
			} else {
				corpus.Lines(path, file, class)(yield)
				file.Close()
			}
		}
	}
}

// explainScore prints one line and, for a flagged text or one asked about alone, the signals with their evidence.
func explainScore(w io.Writer, text corpus.Text, result scoring.Result, always bool) {
	row(w, fmt.Sprintf("%-10s %.2f  %s", result.Verdict, result.Score, text.Place))
	for _, unread := range result.Unread {
		row(w, "  not read: "+unread)
	}
	if result.Verdict == scoring.Clean && !always {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, signal := range result.Signals {
		row(table, "", signal.Key, fmt.Sprintf("%.2f", signal.Value), fmt.Sprintf("%3.0f%%", 100*signal.Share), signal.Detail)
		shown := map[string]bool{} // a mail is read both as source and decoded
		for _, e := range signal.Evidence {
			const longest = 100
			words := cmp.Or(e.Decoded, (*text.Content)[e.Start:e.End])
			quote := strings.Join(strings.Fields(words[:min(len(words), longest)]), " ")
			if e.Decoded != "" && shown[e.Rule+quote] {
				continue
			}
			shown[e.Rule+quote] = true
			row(table, "", "", "", "", fmt.Sprintf("line %d, %s: %s", 1+strings.Count((*text.Content)[:e.Start], "\n"), e.Rule, quote))
		}
	}
	table.Flush()
}
