package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/ledger/audit"
)

func init() { commands = append(commands, auditCommand) }

func auditCommand() *cobra.Command {
	return group("audit", "Read, export and verify the audit chain",
		listing(&cobra.Command{Use: "list", Short: "List entries, newest first", Args: cobra.NoArgs},
			route("audit"), "SEQ TIME TYPE BY BANK SUBJECT", func(e audit.Entry) []any {
				return []any{e.Seq, utc(e.At), e.Type, e.Actor, e.Bank, e.Subject}
			}, bankFilter, listFilter{"type", "type", "a type such as purge.done, or its first part"},
			listFilter{"actor", "actor", "only this person's"}, listFilter{"subject", "subject", "only about this id; a memory's takes in its heals, holds and purges"}),
		exportAuditCommand(), verifyAuditCommand())
}

func exportAuditCommand() *cobra.Command {
	command := &cobra.Command{Use: "export", Short: "Print entries as NDJSON, oldest first", Args: cobra.NoArgs}
	after := command.Flags().Uint64("after", 0, "the seq of the last entry already read")
	bank := command.Flags().String("bank", "", bankFilter.usage)
	types := command.Flags().StringSlice("type", nil, "types such as purge.done, or their first parts")
	command.Flags().Bool("json", true, "the output is always JSON")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		guard, err := client.FromEnvironment()
		query := url.Values{"cursor": {strconv.FormatUint(*after, 10)}, "bank": {*bank}, "type": *types}
		for err == nil {
			var reply client.Reply
			if reply, err = guard.Do(cmd.Context(), http.MethodGet, client.Guard("audit", "export")+"?"+query.Encode(), nil, nil); err != nil {
				return err
			}
			if reply.Err() != nil || len(reply.Body) == 0 {
				return reply.Err()
			}
			query.Set("cursor", reply.Header.Get("X-Next-Cursor"))
			_, err = cmd.OutOrStdout().Write(reply.Body)
		}
		return err
	}
	return command
}

func verifyAuditCommand() *cobra.Command {
	command := &cobra.Command{Use: "verify", Short: "Check the chain, and name the first altered or missing entry", Args: cobra.NoArgs}
	anchor := command.Flags().String("anchor", "", "the anchor that an earlier check printed, which must still be in the chain")
	var result audit.Verification
	command.PostRunE = func(*cobra.Command, []string) error {
		if !result.OK {
			return errors.New("the audit chain does not verify")
		}
		return nil
	}
	return remote(command, func(ctx context.Context, guard client.Client, _ []string) (audit.Verification, error) {
		err := guard.Call(ctx, http.MethodGet, client.Guard("audit", "verify")+"?anchor="+url.QueryEscape(*anchor), nil, &result)
		return result, err
	}, func(w io.Writer, result audit.Verification) {
		if result.Problem != nil {
			row(w, result.Problem.Message)
			return
		}
		row(w, fmt.Sprintf("The chain is sound. Entries: %d. Anchor: %s", result.Entries, result.Anchor))
	})
}
