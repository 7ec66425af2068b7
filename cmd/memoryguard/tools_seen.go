package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/firewall"
	"memoryguard/internal/gateway"
	"memoryguard/internal/identity"
	"memoryguard/internal/jsondoc"
)

func seenToolsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "seen", Short: "List the tools that agents have offered their models through the gateway", Args: cobra.NoArgs,
		Example: "  memoryguard tools seen --bank payments",
	}
	return listing(command, route("seen-tools"), "BANK TOOL ARGUMENTS RESULTS TREATED", func(tool gateway.Tool) []any {
		treated := "changes something"
		switch {
		case tool.Kind != "":
			treated = "gated as " + tool.Kind
		case tool.Memory:
			treated = "memory"
		case tool.ReadOnly:
			treated = "read-only"
		case tool.Ungated:
			treated = "NOT GATED, and takes " + strings.Join(tool.Destinations, ", ")
		}
		return []any{tool.Bank, tool.Name, cmp.Or(strings.Join(tool.Arguments, ","), "-"), cmp.Or(string(tool.Class), "-"), treated}
	}, bankFilter)
}

func mapToolCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "map BANK TOOL", Short: "Have the gate check a tool's calls against the record", Args: cobra.ExactArgs(2),
		Long: "Have the gate check a tool's calls against the record. BANK may be a pattern.\n" +
			"Without --kind, the action and its fields are guessed from the names of the tool's arguments, and printed.",
		Example: "  memoryguard tools map payments pay_invoice\n" +
			"  memoryguard tools map 'user-*' wire --set currency=EUR --set 'vendor=$holder'\n" +
			`  memoryguard tools map helpdesk promote --kind grant_admin --fields '{"employee": "$login"}'`,
	}
	flags := command.Flags()
	kind := flags.String("kind", "", "the action, such as payment; none takes the mapping back")
	fields := flags.String("fields", "", "with --kind, the action's fields as JSON, in which $name is the call's argument")
	corrections := flags.StringToString("set", nil, "change a guessed field, as FIELD=VALUE or FIELD=$ARGUMENT")
	return toolSetting(command, func(ctx context.Context, guard client.Client, bank, tool string) (jsondoc.Object, error) {
		switch {
		case *kind == "none":
			return jsondoc.Object{"kind": nil}, nil
		case *kind != "" && len(*corrections) > 0, *kind == "" && *fields != "":
			return nil, errors.New("give --kind with --fields, or neither and correct the guess with --set")
		case *kind == "":
			return guessMapping(ctx, guard, bank, tool, *corrections)
		case *fields == "":
			return jsondoc.Object{"kind": *kind}, nil
		}
		template, err := jsondoc.Decode[jsondoc.Object]([]byte(*fields))
		if err != nil {
			return nil, fmt.Errorf("--fields must be a JSON object: %w", err)
		}
		return jsondoc.Object{"kind": *kind, "fields": template}, nil
	})
}

func guessMapping(ctx context.Context, guard client.Client, bank, name string, corrections map[string]string) (jsondoc.Object, error) {
	tools, err := client.All[gateway.Tool](ctx, guard, client.Guard("seen-tools"), nil)
	if err != nil {
		return nil, err
	}
	pattern := identity.Key{Banks: []string{bank}}
	at := slices.IndexFunc(tools, func(tool gateway.Tool) bool { return tool.Name == name && pattern.Reaches(tool.Bank) })
	if at < 0 {
		return nil, fmt.Errorf("the gateway has not seen a tool %q in %s; `memoryguard tools seen` lists those it has, or give --kind", name, bank)
	}
	guess := tools[at].Suggested
	if guess == nil {
		return nil, fmt.Errorf("the arguments of %s suggest no action; give --kind and --fields", name)
	}
	fields := guess.Fields
	if payees := jsondoc.List[jsondoc.Object](fields, "payees"); len(payees) > 0 {
		fields = payees[0]
	}
	for field, value := range corrections {
		fields[field] = value
	}
	for field, value := range fields {
		if value == "" {
			return nil, fmt.Errorf("no argument of %s looks like the %s; add --set %[2]s=VALUE or --set '%[2]s=$ARGUMENT'", name, field)
		}
	}
	return jsondoc.Object{"kind": guess.Kind, "fields": guess.Fields}, nil
}

func setToolCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "set BANK TOOL", Short: "Say what a tool does, where its name would mislead; BANK may be a pattern", Args: cobra.ExactArgs(2),
		Example: "  memoryguard tools set payments whois --read-only\n  memoryguard tools set 'user-*' erp_lookup --class system_of_record",
	}
	flags := command.Flags()
	readOnly := flags.Bool("read-only", false, "it changes and sends nothing")
	memory := flags.Bool("memory", false, "it only reads or writes the guarded Hindsight")
	class := flags.String("class", "", "the source class of its results; none takes it back")
	return toolSetting(command, func(context.Context, client.Client, string, string) (jsondoc.Object, error) {
		change := jsondoc.Object{}
		for flag, value := range map[string]any{"read-only": *readOnly, "memory": *memory, "class": *class} {
			if flags.Changed(flag) {
				change[strings.ReplaceAll(flag, "-", "_")] = value
			}
		}
		if *class == "none" {
			change["class"] = nil
		}
		if len(change) == 0 {
			return nil, errors.New("give --read-only, --memory or --class")
		}
		return change, nil
	})
}

// toolSetting completes a command that changes one tool's settings, and shows them.
func toolSetting(command *cobra.Command, change func(ctx context.Context, guard client.Client, bank, tool string) (jsondoc.Object, error),
) *cobra.Command {
	var tool string
	return remote(command, func(ctx context.Context, guard client.Client, args []string) (settings firewall.Settings, err error) {
		tool = args[1]
		body, err := change(ctx, guard, args[0], tool)
		if err == nil {
			body["tool"] = tool
			err = guard.Call(ctx, http.MethodPost, client.Guard("banks", args[0], "tool-settings"), body, &settings)
		}
		return settings, err
	}, func(w io.Writer, settings firewall.Settings) {
		row(w, "tool", tool)
		if mapping, mapped := settings.Mapping(tool); mapped {
			row(w, "gated as", mapping.Kind)
			row(w, "fields", cmp.Or(strings.TrimPrefix(string(jsondoc.Encode(mapping.Fields)), "null"), "the call's arguments"))
		}
		row(w, "read-only", settings.ReadsOnly(tool))
		row(w, "memory", settings.Remembers(tool))
		row(w, "results", cmp.Or(string(settings.Rule(tool).Class), "as their form suggests"))
	})
}
