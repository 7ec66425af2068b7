package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/embedded"
)

func init() { commands = append(commands, upCommand) }

func upCommand() *cobra.Command {
	var options embedded.Options
	var file string
	command := &cobra.Command{
		Use:   "up",
		Short: "Run the service with its own Postgres, FalkorDB and Hindsight",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if options.Settings, err = config.Load(file); err != nil {
				return err
			}
			options.Progress, options.Log = cmd.ErrOrStderr(), options.Settings.Logger(cmd.ErrOrStderr())
			return embedded.Run(cmd.Context(), options, func(ctx context.Context, guard embedded.Guard) error {
				fmt.Fprintf(cmd.OutOrStdout(), "MemoryGuard is ready at %s (console: %[1]s/console). Ctrl-C stops it.\n"+
					"The admin key and the services' URLs are in %s. To load them in another shell:\n  set -a; . %s; set +a\n",
					guard.URL, guard.Env, guard.EnvForShell())
				<-ctx.Done()
				return nil
			})
		},
	}
	command.Flags().StringVar(&options.Data, "data", "memoryguard-data", "folder for the services' data, keys and logs")
	command.Flags().StringVar(&options.Listen, "listen", defaultListen, "address to listen on")
	command.Flags().StringVar(&file, "config", "", "configuration file (default $MEMORYGUARD_CONFIG)")
	return command
}
