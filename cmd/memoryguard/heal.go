package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/console/report"
	"memoryguard/internal/wire"
)

func init() { commands = append(commands, healCommand) }

func healCommand() *cobra.Command {
	return group("heal", "Remove a poisoned memory with all that it touched",
		startHealCommand(), previewHealCommand(), listHealsCommand(),
		oneHealCommand("show", "Show a heal's progress and report", http.MethodGet),
		oneHealCommand("undo", "Release all that a heal withholds", http.MethodPost, "undo"),
		oneHealCommand("retry", "Start a failed heal again", http.MethodPost, "retry"),
		oneHealCommand("approve", "Let a heal's rebuild start now, whatever its size", http.MethodPost, "approve-rebuild"),
		claimsCommand(), undecidedCommand(), releaseCommand(), vaultMemoriesCommand(),
		judgeSparedCommand("warning", "Say that spared memories only warn of the lie, and leave them live"),
		judgeSparedCommand("lie", "Say that spared memories are the lie, and heal them too"))
}

func startHealCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "start BANK ROOT", Short: "Heal from an incident, a memory or a source", Args: cobra.ExactArgs(2),
		Example: `  memoryguard heal start payments inc_706 --reason "The vendor denies the change" --wait
  memoryguard heal start user-17 inc_706 --reason forged --banks 'user-*' --drop "Net 30" --claim "Zephyr Couriers"`,
	}
	reason := command.Flags().String("reason", "", "why the bank is healed (required)")
	wait := command.Flags().Bool("wait", false, "return when the heal has ended or needs an analyst, and fail if it failed")
	scope := newHealScope(command)
	return remote(command, func(ctx context.Context, guard client.Client, args []string) (reply json.RawMessage, err error) {
		request, err := scope.request(ctx, guard, args[0], args[1])
		if err != nil {
			return nil, err
		}
		request["reason"] = *reason
		var started struct{ ID string }
		for err = guard.Call(ctx, http.MethodPost, client.Guard("banks", args[0], "heals"), request, &started); err == nil; time.Sleep(500 * time.Millisecond) {
			err = guard.Call(ctx, http.MethodGet, client.Guard("banks", args[0], "heals", started.ID), nil, &reply)
			switch heal := gjson.ParseBytes(reply); {
			case heal.Get("state").Str == "failed":
				return nil, fmt.Errorf("%s failed: %s", started.ID, heal.Get("error").Str)
			case !*wait || heal.Get("finished_at").Exists() && !report.PartsUnderWay(heal) || heal.Get("waits_for").Exists():
				return reply, err
			}
		}
		return nil, err
	}, showHeal)
}

func previewHealCommand() *cobra.Command {
	command := &cobra.Command{Use: "preview BANK ROOT", Short: "Show what a heal from an incident, a memory or a source would do", Args: cobra.ExactArgs(2)}
	scope := newHealScope(command)
	return remote(command, func(ctx context.Context, guard client.Client, args []string) (preview json.RawMessage, err error) {
		request, err := scope.request(ctx, guard, args[0], args[1])
		if err == nil {
			request["dry_run"] = true
			err = guard.Call(ctx, http.MethodPost, client.Guard("banks", args[0], "heals"), request, &preview)
		}
		return preview, err
	}, showHeal)
}

func oneHealCommand(name, short, method string, suffix ...string) *cobra.Command {
	return remote(&cobra.Command{Use: name + " BANK HEAL", Short: short, Args: cobra.ExactArgs(2)},
		oneCall[json.RawMessage](method, route(append([]string{"banks", "*", "heals", "*"}, suffix...)...), nil), showHeal)
}

func listHealsCommand() *cobra.Command {
	return listing(&cobra.Command{Use: "list", Short: "List heals, newest first", Args: cobra.NoArgs},
		route("heals"), "ID BANK ROOT STATE VERIFIED STARTED_BY STARTED REASON", func(h wire.HealSummary) []any {
			return []any{h.ID, h.Bank, h.Root, h.State, h.Verified, h.StartedBy, utc(h.StartedAt), h.Reason}
		}, bankFilter, listFilter{"state", "state", "only those in this state"},
		listFilter{"needs-analyst", "needs_analyst", "true for those that failed, wait for approval or spared a memory"})
}

// healTable shows one column for each path.
func healTable(paths ...string) func(io.Writer, []json.RawMessage) {
	return func(w io.Writer, items []json.RawMessage) {
		cells := make([]any, len(paths))
		for i, path := range paths {
			cells[i] = strings.ToUpper(strings.TrimPrefix(path, "envelope."))
		}
		row(w, cells...)
		for _, item := range items {
			for i, path := range paths {
				cells[i] = strings.Join(textsOf(gjson.GetBytes(item, path)), " ")
			}
			row(w, cells...)
		}
	}
}

// textsOf gives a list's entries, or a single value as a list of one.
func textsOf(list gjson.Result) (texts []string) {
	for _, entry := range list.Array() {
		texts = append(texts, entry.String())
	}
	return texts
}

// showHeal shows a report or a preview.
func showHeal(w io.Writer, reply json.RawMessage) {
	heal := gjson.ParseBytes(reply)
	for _, field := range []string{"id", "root", "part_of", "state", "verified", "waits_for", "error", "started_by", "started_at", "undone_by", "finished_at"} {
		if value := heal.Get(field); value.Exists() {
			row(w, field, value)
		}
	}
	showScope(w, heal)
	counts := heal.Get("counts")
	row(w, "radius", fmt.Sprintf("%s memories (%s unsorted), %s answers, %s actions", counts.Get("memories"), counts.Get("unsorted"), counts.Get("answers"), counts.Get("actions")))
	for _, list := range []string{"vaulted", "released", "review", "spared", "returned", "allowed_actions"} {
		ids := strings.Join(textsOf(heal.Get(list)), " ")
		if counts.Get(list).Int() > heal.Get(list+".#").Int() {
			ids += " …"
		}
		row(w, list, strings.TrimSpace(counts.Get(list).Raw+"  "+ids))
	}
	if heal.Get("sorted_by").Str == "words" {
		row(w, "sorted_by", "words alone, without an embedding model, so notes that nothing bears out wait for review")
	}
	if heal.Get("state").Str == "undone" {
		var others []wire.HealWithholder
		_ = json.Unmarshal([]byte(heal.Get("still_withheld").Raw), &others) // It is absent if all came back.
		for _, other := range others {
			row(w, report.StillWithheld(other))
		}
		return // Its rebuild, checks and replay describe the bank as it no longer is.
	}
	for _, cost := range []gjson.Result{heal.Get("rebuild.cost"), heal.Get("rebuild_cost")} {
		if cost.Exists() {
			row(w, "rebuild", fmt.Sprintf("%s facts, %s observations, %s models and pages", cost.Get("facts"), cost.Get("observations"), cost.Get("models")))
		}
	}
	if heal.Get("rebuild.needs_approval").Bool() {
		row(w, "", "it will wait for `memoryguard heal approve`")
	}
	for _, check := range heal.Get("checks").Array() {
		row(w, "verify", fmt.Sprintf("%s: found in %s of %s", check.Get("name"), check.Get("found"), check.Get("checked")))
	}
	for _, replay := range heal.Get("replay").Array() {
		row(w, "replay", fmt.Sprintf("%s (by %s) %s", replay.Get("question"), replay.Get("method"), replay.Get("note")))
		for _, when := range []string{"before", "after"} {
			side := replay.Get(when)
			row(w, "  "+when, strings.Join(strings.Fields(fmt.Sprintf("[%s memories] %s %s", side.Get("memory_ids.#"), side.Get("text"), strings.ToUpper(side.Get("verdict").Str))), " "))
		}
		for _, led := range replay.Get("actions").Array() {
			row(w, "  led to", fmt.Sprintf("%s %s: %s, now %s", led.Get("kind"), led.Get("id"), led.Get("verdict"),
				report.Ending(led.Get("kind").Str, led.Get("state").Str)))
		}
		row(w, "  recall", report.ServedChange(textsOf(replay.Get("before.memory_ids")), textsOf(replay.Get("after.memory_ids"))))
	}
}
