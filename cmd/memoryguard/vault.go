package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/text/phrase"
	"memoryguard/vault"
)

func init() { commands = append(commands, vaultCommand, purgesCommand, holdsCommand) }

func vaultCommand() *cobra.Command {
	rotate := remote(&cobra.Command{
		Use: "rotate-key", Short: "Rotate the master key from MEMORYGUARD_MASTER_KEY to MEMORYGUARD_NEW_MASTER_KEY", Args: cobra.NoArgs,
	}, func(ctx context.Context, guard client.Client, _ []string) (reply map[string]any, err error) {
		current, next := os.Getenv("MEMORYGUARD_MASTER_KEY"), os.Getenv("MEMORYGUARD_NEW_MASTER_KEY")
		if current == "" || next == "" {
			return nil, errors.New("set MEMORYGUARD_MASTER_KEY and MEMORYGUARD_NEW_MASTER_KEY; `openssl rand -hex 32` makes a key")
		}
		err = guard.Call(ctx, http.MethodPut, client.Guard("master-key"), map[string]string{"current": current, "new": next}, &reply)
		return reply, err
	}, func(w io.Writer, _ map[string]any) {
		row(w, "Rotated. Give every replica the new key as MEMORYGUARD_MASTER_KEY before its next start.")
		row(w, "For `up`, write it to master.key in the data folder, and start from a shell without the old key.")
	})
	return group("vault", "List and read quarantined memories, and rotate the master key",
		listing(&cobra.Command{Use: "list", Short: "List vaulted memories, without their text", Args: cobra.NoArgs},
			route("vault"), memoryHeader, memoryCells, bankFilter, classFilter, searchFilter),
		readMemoryCommand(), rotate)
}

func purgesCommand() *cobra.Command {
	var wanted vault.PurgeRequest
	request := &cobra.Command{Use: "request BANK [MEMORY...]", Short: "Ask for vaulted or deleted memories to be erased", Args: cobra.MinimumNArgs(1)}
	request.Flags().StringVar(&wanted.HealID, "heal", "", "add all that this heal has in the vault")
	request.Flags().StringVar(&wanted.Reason, "reason", "", "why")
	_ = request.MarkFlagRequired("reason")
	review := func(verb, short string) *cobra.Command {
		command := &cobra.Command{Use: verb + " BANK ID", Short: short, Args: cobra.ExactArgs(2)}
		note := command.Flags().String("note", "", "why")
		return remote(command, oneCall[vault.Purge](http.MethodPost, route("banks", "*", "purges", "*", verb),
			func([]string) any { return map[string]string{"note": *note} }), showPurge)
	}
	return group("purges", "Erase text for good, with two people",
		remote(request, oneCall[vault.Purge](http.MethodPost, route("banks", "*", "purges"), func(args []string) any {
			wanted.Memories = args[1:]
			return wanted
		}), showPurge),
		listing(&cobra.Command{Use: "list", Short: "List purges, newest first", Args: cobra.NoArgs},
			route("purges"), "ID BANK STATE MEMORIES REQUESTED_BY EXPIRES REASON", func(p vault.Purge) []any {
				return []any{p.ID, p.Bank, p.State, len(p.Memories), p.RequestedBy, utc(p.ExpiresAt), p.Reason}
			}, bankFilter, listFilter{"state", "state", "pending, done, rejected or expired"}),
		remote(&cobra.Command{Use: "show BANK ID", Short: "Show a purge, with all that it erases, masks and keeps", Args: cobra.ExactArgs(2)},
			oneCall[vault.Purge](http.MethodGet, route("banks", "*", "purges", "*"), nil), showPurge),
		review("approve", "Approve another person's purge, which erases what `purges show` lists"), review("reject", "Reject or withdraw a purge"))
}

func showPurge(w io.Writer, p vault.Purge) {
	row(w, p.ID, p.State)
	row(w, "Memories", p.Memories)
	row(w, "Requested by", p.RequestedBy+": "+p.Reason)
	for _, copies := range p.Copies {
		what := phrase.Words(copies.Part)
		if copies.Why != "" {
			what += " (" + phrase.Words(string(copies.Why)) + ")"
		}
		row(w, phrase.Capital(string(copies.Effect)), what+": "+strings.Join(copies.IDs, " "))
	}
	if p.DecidedBy == "" {
		row(w, "Expires", utc(p.ExpiresAt))
		return
	}
	row(w, "Decided by", p.DecidedBy+": "+p.Note)
	if p.Outcome == nil {
		return
	}
	for _, column := range slices.Sorted(maps.Keys(p.Outcome.Erased)) {
		row(w, "Erased", fmt.Sprint(p.Outcome.Erased[column], " of ", column))
	}
	if len(p.Outcome.Remaining) > 0 {
		row(w, "Still repeated in", p.Outcome.Remaining)
	}
}

func holdsCommand() *cobra.Command {
	const header = "ID BANK ON PLACED_BY PLACED LIFTED_BY REASON"
	cells := func(h vault.Hold) []any {
		return []any{h.ID, h.Bank, cmp.Or(h.Node.String(), "whole bank"), h.PlacedBy, utc(h.PlacedAt), h.LiftedBy, h.Reason}
	}
	place := &cobra.Command{Use: "place BANK [MEMORY|SOURCE]", Short: "Hold a memory, a source or the whole bank", Args: cobra.RangeArgs(1, 2)}
	reason := place.Flags().String("reason", "", "why, such as the matter's name")
	_ = place.MarkFlagRequired("reason")
	list := listing(&cobra.Command{Use: "list", Short: "List the holds in force", Args: cobra.NoArgs},
		route("holds"), header, cells, bankFilter, listFilter{"lifted", "lifted", "lifted holds too"})
	list.Flags().Lookup("lifted").NoOptDefVal = "true"
	return group("holds", "Keep text from purges and retention", list,
		remote(place, oneCall[vault.Hold](http.MethodPost, route("banks", "*", "holds"), func(args []string) any {
			if len(args) == 1 {
				return map[string]string{"reason": *reason}
			}
			return map[string]string{"reason": *reason, "node": args[1]}
		}), oneRow(header, cells)),
		remote(&cobra.Command{Use: "lift BANK ID", Short: "Lift a hold", Args: cobra.ExactArgs(2)},
			oneCall[vault.Hold](http.MethodDelete, route("banks", "*", "holds", "*"), nil), oneRow(header, cells)))
}
