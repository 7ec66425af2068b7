package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/firewall/hook"
	"memoryguard/internal/firewall/hook/install"
	"memoryguard/internal/jsondoc"
)

func init() { commands = append(commands, hookCommand) }

func bindBank(command *cobra.Command, bank *string) {
	command.Flags().StringVar(bank, "bank", "", hook.BankUsage)
}

func hookCommand() *cobra.Command {
	var options hook.Options
	command := &cobra.Command{
		Use:     "hook",
		Short:   "Answer a hook event of Claude Code, Codex, Cursor or Gemini CLI on standard input",
		Example: "  memoryguard hook --on-outage deny < event.json",
		Args:    cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			if code := options.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()); code != 0 {
				os.Exit(code)
			}
		},
	}
	command.Flags().AddGoFlagSet(options.Flags())
	command.Flags().Bool("json", true, "print JSON, as it always does")
	command.AddCommand(hookInstallCommand(), hookUninstallCommand())
	return command
}

const settingsUsage = "Claude Code's settings file (default ~/.claude/settings.json)"

func hookInstallCommand() *cobra.Command {
	var options hook.Options
	command := &cobra.Command{Use: "install", Short: "Make an agent key and add the hook to Claude Code's settings", Args: cobra.NoArgs}
	flags := options.Flags()
	for _, name := range []string{"bank", "on-outage", "deadline"} {
		command.Flags().AddGoFlag(flags.Lookup(name))
	}
	settings := command.Flags().String("settings", "", settingsUsage)
	return remote(command, func(ctx context.Context, guard client.Client, _ []string) (install.Installation, error) {
		at, err := install.Locate(*settings)
		if err = cmp.Or(err, hook.Outage(options.Outage).Validate()); err == nil {
			err = at.Install(ctx, guard, hook.FromEnvironment(options.Bank).Bank, hook.Outage(options.Outage), options.Deadline)
		}
		return at, err
	}, func(w io.Writer, at install.Installation) {
		row(w, "The hook is in "+at.Settings+", for new Claude Code sessions.")
		row(w, fmt.Sprintf("It records in bank %s, with the key in %s.", at.Bank, at.Credentials))
		row(w, fmt.Sprintf("If the guard does not answer in %s, the policy is: %s.", options.Deadline, options.Outage))
		if filepath.Base(at.Program) != install.HookProgram {
			row(w, "It starts far sooner with "+install.HookProgram+" beside this program. Put it there and install again.")
		}
		showUnrevoked(w, at)
	})
}

func hookUninstallCommand() *cobra.Command {
	command := &cobra.Command{Use: "uninstall", Short: "Remove the hook and revoke its key", Args: cobra.NoArgs}
	settings := command.Flags().String("settings", "", settingsUsage)
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		at, err := install.Locate(*settings)
		if err == nil {
			// It works without a guard, which may be why the hook is being removed.
			err = at.Uninstall(cmd.Context(), hook.FromEnvironment("").Client())
		}
		if err != nil {
			return err
		} else if *asJSON {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", jsondoc.Encode(at))
			return err
		}
		row(cmd.OutOrStdout(), at.Settings+" no longer has the hook.")
		showUnrevoked(cmd.OutOrStdout(), at)
		return nil
	}
	return command
}

func showUnrevoked(w io.Writer, at install.Installation) {
	if at.UnrevokedKey != "" {
		row(w, "Its old key is still valid. With an admin key, run: memoryguard keys revoke "+at.UnrevokedKey)
	}
}
