package main

import (
	"context"
	"io"
	"net/http"
	"slices"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/ledger"
)

func init() { commands = append(commands, banksCommand) }

func banksCommand() *cobra.Command {
	list := remote(&cobra.Command{Use: "list", Short: "List banks and their settings", Args: cobra.NoArgs},
		func(ctx context.Context, guard client.Client, _ []string) ([]ledger.Bank, error) {
			return client.All[ledger.Bank](ctx, guard, client.Guard("banks"), nil)
		}, showBanks)
	return group("banks", "List banks and change their settings", list, setBankCommand(), patternsCommand(), forgetPatternCommand())
}

func setBankCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "set BANK", Short: "Change the settings that you give", Args: cobra.ExactArgs(1),
		Long:    "Change the settings that you give. A BANK with a * stands for every bank that it matches, also those made later.",
		Example: "  memoryguard banks set payments --mode observe\n  memoryguard banks set 'user-*' --suspicious warn",
	}
	flags := command.Flags()
	mode := flags.String("mode", "", "enforce, or observe to record without withholding")
	minTrust := flags.Float64("min-trust", 0, "recall leaves out memories of lower effective trust")
	mask := flags.Bool("mask-secrets", false, "mask credentials on write and on read")
	replay := flags.String("replay-url", "", "where replay asks the agent again")
	suspicious := flags.String("suspicious", "", "serve suspicious memories, warn in their text, or withhold them until they are reviewed")
	refuse := flags.Bool("refuse-provider-tools", false, "the gateway refuses tools that the model's provider would run")
	return remote(command, func(ctx context.Context, guard client.Client, args []string) (bank ledger.Bank, err error) {
		change := ledger.BankSettings{
			Mode: ifGiven(command, "mode", mode), MinTrust: ifGiven(command, "min-trust", minTrust),
			MaskSecrets: ifGiven(command, "mask-secrets", mask), ReplayURL: ifGiven(command, "replay-url", replay),
			Suspicious: ifGiven(command, "suspicious", suspicious),
		}
		known, err := client.All[ledger.Bank](ctx, guard, client.Guard("banks"), nil)
		if err != nil {
			return bank, err
		}
		err = guard.Call(ctx, http.MethodPut, client.Guard("banks", args[0], "settings"), change, &bank)
		if err == nil && flags.Changed("refuse-provider-tools") {
			err = guard.Call(ctx, http.MethodPut, client.Guard("banks", args[0], "firewall"), map[string]bool{"refuse_provider_tools": *refuse}, nil)
		}
		if err == nil && !ledger.IsPattern(bank.Name) && !slices.ContainsFunc(known, func(b ledger.Bank) bool { return b.Name == bank.Name }) {
			command.PrintErrf("The guard had not seen a bank %q before. If that is a typo, `memoryguard banks list` shows the others.\n", bank.Name)
		}
		return bank, err
	}, func(w io.Writer, bank ledger.Bank) { showBanks(w, []ledger.Bank{bank}) })
}

func patternsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "patterns", Short: "List the settings that new banks take, in the order in which they take them", Args: cobra.NoArgs,
		Example: "  memoryguard banks patterns",
	}
	return listing(command, route("bank-patterns"), "PATTERN SET CHANGE", func(p ledger.BankPattern) []any {
		return []any{p.Pattern, utc(p.CreatedAt), compactJSON(p.BankChange)}
	})
}

func forgetPatternCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "forget PATTERN", Short: "Stop giving a pattern's settings to new banks", Args: cobra.ExactArgs(1),
		Example: "  memoryguard banks forget 'user-*'",
	}
	return remote(command, oneCall[map[string]string](http.MethodDelete, route("bank-patterns", "*"), nil),
		func(w io.Writer, reply map[string]string) {
			row(w, "New banks no longer take the settings of "+reply["pattern"]+". Banks that have them keep them.")
		})
}

func ifGiven[T any](command *cobra.Command, flag string, value *T) *T {
	if command.Flags().Changed(flag) {
		return value
	}
	return nil
}

func showBanks(w io.Writer, banks []ledger.Bank) {
	row(w, "BANK", "MODE", "MIN TRUST", "MASK SECRETS", "SUSPICIOUS", "REPLAY URL")
	for _, bank := range banks {
		row(w, bank.Name, bank.Mode, bank.MinTrust, bank.MaskSecrets, bank.Suspicious, bank.ReplayURL)
	}
}
