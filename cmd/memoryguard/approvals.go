package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"memoryguard/internal/action"
	"memoryguard/internal/client"
	"memoryguard/internal/firewall/toolcall"
	"memoryguard/sor"
)

func init() { commands = append(commands, approvalsCommand) }

type approvalQueue struct {
	Actions []action.Action     `json:"actions"`
	Changes []sor.Change        `json:"changes"`
	Imports []sor.PendingImport `json:"imports"`
	Calls   []toolcall.Held     `json:"calls"`
}

func approvalsCommand() *cobra.Command {
	list := remote(&cobra.Command{Use: "list", Short: "Show held actions, held tool calls and open record changes", Args: cobra.NoArgs},
		func(ctx context.Context, guard client.Client, _ []string) (approvalQueue, error) {
			held, heldErr := client.All[action.Action](ctx, guard, client.Guard("actions"), url.Values{"state": {action.Held}})
			if heldErr != nil {
				return approvalQueue{}, heldErr
			}
			pending, pendingErr := client.All[sor.Change](ctx, guard, client.Guard("record-changes"), url.Values{"state": {"pending"}})
			cooling, coolingErr := client.All[sor.Change](ctx, guard, client.Guard("record-changes"), url.Values{"state": {"cooling_off"}})
			imports, importsErr := client.All[sor.PendingImport](ctx, guard, client.Guard("record-imports"), nil)
			calls, callsErr := client.All[toolcall.Held](ctx, guard, client.Guard("held-calls"), url.Values{"state": {"held"}})
			return approvalQueue{held, append(pending, cooling...), imports, calls}, errors.Join(pendingErr, coolingErr, importsErr, callsErr)
		}, showApprovalQueue)
	list.Example = "  memoryguard approvals list"
	return group("approvals", "Approve or reject held actions and record changes", list,
		reviewApprovalCommand("approve", "Approve a held action or tool call (act_… or call_…, with --bank), a record change (chg_…, with --note) or an import (imp_…)"),
		reviewApprovalCommand("reject", "Reject a held action or tool call (act_… or call_…, with --bank), a record change (chg_…) or an import (imp_…)"))
}

func reviewApprovalCommand(verb, short string) *cobra.Command {
	command := &cobra.Command{Use: verb + " ID", Short: short, Args: cobra.ExactArgs(1)}
	command.Example = "  memoryguard approvals " + verb + ` act_31 --bank payments --note "Checked the paper invoice"`
	var review sor.Review
	bank := command.Flags().String("bank", "", "the action's memory bank")
	command.Flags().StringVar(&review.Note, "note", "", "why; for a record change, whom you called back and what they confirmed")
	if verb == "approve" {
		command.Flags().StringVar(&review.Called, "called", "", "for a record change, the number that you rang")
		command.Long = short + ".\n\nAn action held as change_pending rests on a record change that is not yet in force. Approving the\n" +
			"action lets it through without that change's call-back or cooling-off. To keep both, approve\n" +
			"the change instead, and have the agent ask again once it is in force."
	}
	return remote(command, func(ctx context.Context, guard client.Client, args []string) (reply map[string]any, err error) {
		path := client.Guard("banks", *bank, "actions", args[0], verb)
		switch {
		case strings.HasPrefix(args[0], "chg_"):
			path = client.Guard("record-changes", args[0], verb)
		case strings.HasPrefix(args[0], "imp_"):
			path = client.Guard("record-imports", args[0], verb)
		case *bank == "":
			return nil, errors.New("give the action's memory bank with --bank; `memoryguard approvals list` shows it")
		case strings.HasPrefix(args[0], "call_"):
			path = client.Guard("banks", *bank, "held-calls", args[0], verb)
		}
		err = guard.Call(ctx, http.MethodPost, path, review, &reply)
		return reply, err
	}, func(w io.Writer, reply map[string]any) {
		if reply["state"] == nil {
			row(w, reply["id"], map[string]string{"approve": "in force", "reject": "rejected"}[verb])
			return
		}
		row(w, reply["id"], reply["state"])
		for _, key := range []string{"effective_at", "expires_at"} {
			if reply[key] != nil {
				row(w, strings.ReplaceAll(key, "_", " "), reply[key])
			}
		}
		if verb == "approve" && gjson.Get(compactJSON(reply), `reasons.#(code=="change_pending")`).Exists() {
			row(w, "Warning: it was held as change_pending, and may now go ahead without waiting for the record change's call-back or cooling-off.")
			row(w, "To take that back before it is redeemed: memoryguard decisions cancel "+*bank+" "+fmt.Sprint(reply["id"]))
		}
	})
}

func showApprovalQueue(w io.Writer, queue approvalQueue) {
	if len(queue.Actions)+len(queue.Changes)+len(queue.Calls) == 0 {
		row(w, "Nothing is waiting.")
	}
	for _, a := range queue.Actions {
		showDecision(w, a)
	}
	for _, call := range queue.Calls {
		row(w, call.ID, call.State, "bank "+call.Bank+", "+call.Tool+" "+string(call.Input))
		for _, reason := range call.Reasons {
			row(w, "", "why", reason.Message)
		}
		for _, evidence := range call.Evidence {
			row(w, "", "text", evidence.Text)
		}
	}
	for _, change := range queue.Changes {
		if change.ImportID != "" && change.State == "pending" && len(change.Warnings) == 0 {
			continue // its import stands for it
		}
		row(w, change.ID, change.State, change.Set+"/"+change.RecordID+" ("+change.Label+"), requested by "+strings.Join(change.RequestedBy, " and "))
		showFieldChanges(w, change.Fields)
		if len(change.CallbackNumbers) > 0 {
			row(w, "", "call back", strings.Join(change.CallbackNumbers, ", "))
		}
		for _, warning := range change.Warnings {
			row(w, "", "warning", warning.Message)
		}
		if change.EffectiveAt != nil {
			row(w, "", "takes effect", utc(*change.EffectiveAt)+" UTC")
		}
	}
	for _, file := range queue.Imports {
		row(w, file.ID, "pending", fmt.Sprintf("%d %s of %q, requested by %s", file.Pending, file.Set, file.File, file.RequestedBy))
		for _, currency := range slices.Sorted(maps.Keys(file.Totals)) {
			row(w, "", "total", currency+" "+file.Totals[currency])
		}
	}
}
