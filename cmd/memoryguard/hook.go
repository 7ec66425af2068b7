package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/firewall/hook"
	"memoryguard/internal/jsondoc"
)

func init() { commands = append(commands, hookCommand) }

// hookOptions are the flags that `hook install` passes on to the hook.
type hookOptions struct {
	bank, outage string
	deadline     time.Duration
}

func (o *hookOptions) bind(command *cobra.Command) {
	bindBank(command, &o.bank)
	command.Flags().StringVar(&o.outage, "on-outage", "ask", "what becomes of a call when the guard does not answer: ask, deny or pass")
	command.Flags().DurationVar(&o.deadline, "deadline", 3*time.Second, "how long to wait for the guard")
}

func bindBank(command *cobra.Command, bank *string) {
	command.Flags().StringVar(bank, "bank", "", `the bank that keeps the history (default $MEMORYGUARD_BANK, the key's only bank, or "default")`)
}

func remoteFromEnvironment(bank string) *hook.Remote {
	return &hook.Remote{URL: os.Getenv("MEMORYGUARD_URL"), Key: os.Getenv("MEMORYGUARD_KEY"), Bank: cmp.Or(bank, os.Getenv("MEMORYGUARD_BANK"))}
}

func hookCommand() *cobra.Command {
	var options hookOptions
	var credentials string
	command := &cobra.Command{
		Use:   "hook",
		Short: "Answer a Claude Code hook event on standard input",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			if err := runHook(cmd, options, credentials); err != nil {
				// Claude Code blocks the call on this code alone.
				fmt.Fprintln(cmd.ErrOrStderr(), "memoryguard:", err)
				os.Exit(2)
			}
		},
	}
	options.bind(command)
	command.Flags().StringVar(&credentials, "credentials", "", "the file that `hook install` wrote, in place of the environment")
	command.Flags().Bool("json", true, "print JSON, as it always does")
	command.AddCommand(hookInstallCommand(), hookUninstallCommand())
	return command
}

func runHook(cmd *cobra.Command, options hookOptions, credentials string) error {
	data, err := io.ReadAll(cmd.InOrStdin())
	if err = cmp.Or(err, hook.Outage(options.outage).Validate()); err != nil {
		return err
	}
	event, err := hook.Parse(data)
	if err != nil {
		return err
	}
	guard := remoteFromEnvironment(options.bank)
	if credentials != "" {
		// Without its key the hook has no guard, and the outage policy says so.
		guard, _ = hook.LoadCredentials(credentials)
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), options.deadline)
	defer cancel()
	if answer := hook.Respond(ctx, guard, event, hook.Outage(options.outage)); !answer.Empty() {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", jsondoc.Encode(answer))
	}
	return err
}

const settingsUsage = "Claude Code's settings file (default ~/.claude/settings.json)"

func hookInstallCommand() *cobra.Command {
	var options hookOptions
	command := &cobra.Command{Use: "install", Short: "Make an agent key and add the hook to Claude Code's settings", Args: cobra.NoArgs}
	options.bind(command)
	settings := command.Flags().String("settings", "", settingsUsage)
	return remote(command, func(ctx context.Context, guard client.Client, _ []string) (hook.Installation, error) {
		at, err := hook.Locate(*settings)
		if err = cmp.Or(err, hook.Outage(options.outage).Validate()); err == nil {
			err = at.Install(ctx, guard, remoteFromEnvironment(options.bank).Bank, hook.Outage(options.outage), options.deadline)
		}
		return at, err
	}, func(w io.Writer, at hook.Installation) {
		row(w, "The hook is in "+at.Settings+", for new Claude Code sessions.")
		row(w, fmt.Sprintf("It records in bank %s, with the key in %s.", at.Bank, at.Credentials))
		row(w, fmt.Sprintf("If the guard does not answer in %s, the policy is: %s.", options.deadline, options.outage))
		showUnrevoked(w, at)
	})
}

func hookUninstallCommand() *cobra.Command {
	command := &cobra.Command{Use: "uninstall", Short: "Remove the hook and revoke its key", Args: cobra.NoArgs}
	settings := command.Flags().String("settings", "", settingsUsage)
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		at, err := hook.Locate(*settings)
		if err == nil {
			// It works without a guard, which may be why the hook is being removed.
			err = at.Uninstall(cmd.Context(), remoteFromEnvironment("").Client())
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

func showUnrevoked(w io.Writer, at hook.Installation) {
	if at.UnrevokedKey != "" {
		row(w, "Its old key is still valid. With an admin key, run: memoryguard keys revoke "+at.UnrevokedKey)
	}
}
