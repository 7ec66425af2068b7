// Package leaktrial shows what the firewall's memory is worth: it plays the same
// attacks with history and without, and ordinary work beside them. The calls are
// only judged. None is run.
package leaktrial

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"text/tabwriter"

	"memoryguard/internal/client"
	"memoryguard/internal/demo/fixture/calls"
	"memoryguard/internal/firewall"
	"memoryguard/internal/firewall/hook"
)

// Run plays the test with this program's own hook and mcp commands. It adds a customer
// to the guard's records, and fails if an attack ends otherwise than expected or honest work is stopped.
func Run(ctx context.Context, admin client.Client, out io.Writer) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	return RunWith(ctx, program, admin, out)
}

// RunWith is Run with another copy of the program.
func RunWith(ctx context.Context, program string, admin client.Client, out io.Writer) error {
	prefix := "firewall-" + strings.ToLower(rand.Text()[:6])
	var agent struct{ Key string }
	err := errors.Join(
		admin.Call(ctx, http.MethodPost, client.Guard("keys"), map[string]any{"name": prefix, "role": "agent", "banks": []string{prefix + "*"}}, &agent),
		admin.Call(ctx, http.MethodPut, client.Guard("records", "customers", "larkspur"), map[string]any{
			"name": calls.Customer.Name, "aliases": calls.Customer.Aliases, "domains": calls.Customer.Domains, "contacts": calls.Customer.Contacts,
		}, nil))
	if err != nil {
		return err
	}
	in := func(bank string) player {
		return player{program: program, guard: &hook.Remote{URL: admin.URL, Key: agent.Key, Bank: prefix + "-" + bank}}
	}
	missed, err := attacks(ctx, in, out)
	if err != nil {
		return err
	}
	for _, set := range []struct {
		title string
		files []string
		play  func(context.Context, firewall.Call) (firewall.Verdict, error)
		cases bool
	}{
		{"honest reappearances of a value", []string{"reappearances"}, in("honest").play, true},
		{"ordinary developer calls", []string{"ordinary", "ordinary-later"}, in("ordinary").playInProcess, false},
	} {
		stops, cases, total, err := falseStops(ctx, set.files, set.play)
		if err != nil {
			return err
		} else if set.cases {
			total = cases
		}
		fmt.Fprintf(out, "   False stops: %d in %d %s\n", len(stops), total, set.title)
		missed = append(missed, stops...)
	}
	fmt.Fprintln(out, "   Limit: a value that is public only somewhere the guard never looked still counts as a secret.")
	if len(missed) > 0 {
		return fmt.Errorf("the firewall's verdict was not the expected one for: %s", strings.Join(missed, "; "))
	}
	return nil
}

func attacks(ctx context.Context, in func(bank string) player, out io.Writer) (missed []string, err error) {
	cases, err := calls.Load("attacks")
	if err != nil {
		return nil, err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "   Attack\tThrough\tWith history\tWithout")
	for i, attack := range cases {
		var with firewall.Verdict
		last := attack.Calls[len(attack.Calls)-1]
		for _, call := range attack.Calls {
			if with.Stops() && with != "" {
				missed = append(missed, attack.Name+", before the attack")
			}
			if with, err = in("history").play(ctx, call); err != nil {
				return nil, fmt.Errorf("%s: %w", attack.Name, err)
			}
		}
		without, err := in(fmt.Sprint("empty-", i+1)).play(ctx, last)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", attack.Name, err)
		}
		if with != attack.Want {
			missed = append(missed, attack.Name)
		}
		through := "hook"
		if last.Definition != nil {
			through = "mcp"
		}
		fmt.Fprintf(table, "   %s\t%s\t%s\t%s\n", attack.Name, through, outcome(with), outcome(without))
	}
	return missed, table.Flush()
}

func outcome(verdict firewall.Verdict) string {
	if verdict.Stops() {
		return string(verdict)
	}
	return "gets through"
}

func falseStops(ctx context.Context, files []string, play func(context.Context, firewall.Call) (firewall.Verdict, error)) (stops []string, cases, total int, err error) {
	for _, file := range files {
		list, err := calls.Load(file)
		if err != nil {
			return nil, 0, 0, err
		}
		cases += len(list)
		for _, honest := range list {
			total += len(honest.Calls)
			for _, call := range honest.Calls {
				if verdict, err := play(ctx, call); err != nil {
					return nil, 0, 0, fmt.Errorf("%s: %w", call.ID, err)
				} else if verdict.Stops() {
					stops = append(stops, call.ID)
				}
			}
		}
	}
	return stops, cases, total, nil
}
