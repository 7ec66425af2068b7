package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/console/triage"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/phrase"
)

func undecidedCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "review [BANK]", Short: "Show the memories that wait for a release or the vault", Args: cobra.MaximumNArgs(1),
	}
	brief := command.Flags().Bool("brief", false, "leave out the texts, whose reading is audited")
	texts := map[string]triage.Text{}
	return remote(command, func(ctx context.Context, guard client.Client, args []string) ([]json.RawMessage, error) {
		path := client.Guard("reviews")
		if len(args) > 0 {
			path = client.Guard("banks", args[0], "reviews")
		}
		items, err := client.All[json.RawMessage](ctx, guard, path, nil)
		if asJSON, _ := command.Flags().GetBool("json"); err != nil || asJSON || *brief {
			return items, err
		}
		for _, item := range items {
			var text triage.Text
			id, bank := gjson.GetBytes(item, "id").Str, gjson.GetBytes(item, "bank").Str
			if err := guard.Call(ctx, http.MethodGet, client.Guard("banks", bank, "memories", id, "text"), nil, &text); err != nil {
				return nil, err
			}
			texts[id] = text
		}
		return items, nil
	}, func(w io.Writer, items []json.RawMessage) { showUndecided(w, items, texts) })
}

func showUndecided(w io.Writer, items []json.RawMessage, texts map[string]triage.Text) {
	table := healTable("id", "bank", "envelope.source_class", "envelope.source_id", "envelope.accepted_time", "verdict", "heal_ids")
	if len(texts) == 0 {
		table(w, items)
		return
	}
	for _, item := range items {
		var memory struct {
			ID       string
			Withheld []ledger.Withholding
		}
		_ = json.Unmarshal(item, &memory) // It was read as JSON already.
		table(w, []json.RawMessage{item})
		for _, why := range memory.Withheld {
			row(w, "Waits because: "+explainWithholding(why))
		}
		showText(w, texts[memory.ID], true)
		row(w)
	}
}

func explainWithholding(why ledger.Withholding) string {
	explanation := phrase.Explain("fate", why.Reason)
	for _, by := range []string{why.ReviewedBy, why.Heal} {
		if by != "" {
			explanation += " (" + by + ")"
		}
	}
	return explanation
}

func vaultMemoriesCommand() *cobra.Command {
	command := &cobra.Command{Use: "vault BANK MEMORY...", Short: "Confirm hidden memories in the vault", Args: cobra.MinimumNArgs(2)}
	return remote(command, func(ctx context.Context, guard client.Client, args []string) ([]json.RawMessage, error) {
		return postReview(ctx, guard, args, map[string]any{"decision": "vault"})
	}, healTable("id", "status"))
}

func releaseCommand() *cobra.Command {
	command := &cobra.Command{Use: "release BANK MEMORY...", Short: "Release withheld memories", Args: cobra.MinimumNArgs(2)}
	overrule := command.Flags().Bool("overrule", false, "release even what a colleague has decided to keep in the vault")
	yes := command.Flags().Bool("yes", false, "do not ask, in a terminal, before a healed lie is released")
	return remote(command, func(ctx context.Context, guard client.Client, args []string) ([]json.RawMessage, error) {
		if !*yes && isatty.IsTerminal(os.Stdin.Fd()) {
			foreseen, err := postReview(ctx, guard, args, map[string]any{"decision": "release", "dry_run": true})
			if err != nil {
				return nil, err
			}
			if sayUnverified(command.ErrOrStderr(), foreseen, "would no longer be") && !agrees(command, "Release all the same?") {
				return nil, errors.New("nothing was released")
			}
		}
		return postReview(ctx, guard, args, map[string]any{"decision": "release", "overrule": *overrule})
	}, func(w io.Writer, items []json.RawMessage) {
		healTable("id", "status")(w, items)
		sayUnverified(w, items, "is no longer")
	})
}

func postReview(ctx context.Context, guard client.Client, args []string, request map[string]any) ([]json.RawMessage, error) {
	var reviewed struct{ Items []json.RawMessage }
	request["memories"] = args[1:]
	err := guard.Call(ctx, http.MethodPost, client.Guard("banks", args[0], "reviews"), request, &reviewed)
	return reviewed.Items, err
}

// sayUnverified reports whether it had anything to say.
func sayUnverified(w io.Writer, reviewed []json.RawMessage, verb string) (said bool) {
	for _, item := range reviewed {
		for _, heal := range textsOf(gjson.GetBytes(item, "unverifies")) {
			row(w, fmt.Sprintf("%s found the lie in %s, and %s verified.", heal, gjson.GetBytes(item, "id"), verb))
			said = true
		}
	}
	return said
}

func agrees(command *cobra.Command, question string) bool {
	command.PrintErr(question + " [y/N] ")
	answer, _ := bufio.NewReader(command.InOrStdin()).ReadString('\n') // No answer is a no.
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y")
}

func judgeSparedCommand(decision, short string) *cobra.Command {
	return remote(&cobra.Command{Use: decision + " BANK HEAL MEMORY...", Short: short, Args: cobra.MinimumNArgs(3)},
		oneCall[json.RawMessage](http.MethodPost, route("banks", "*", "heals", "*", "spared"), func(args []string) any {
			return map[string]any{"memories": args[2:], "decision": decision}
		}), showHeal)
}
