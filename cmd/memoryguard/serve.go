package main

import (
	"os"
	"runtime/pprof"

	"github.com/spf13/cobra"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/server"
	"memoryguard/internal/app/service"
)

const defaultListen = "127.0.0.1:8787"

func init() { commands = append(commands, serveCommand) }

func serveCommand() *cobra.Command {
	var listen, file, profile string
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the service alone, on a Postgres, FalkorDB and Hindsight that you provide",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := config.Load(file)
			if err != nil {
				return err
			}
			if profile != "" {
				out, err := os.Create(profile)
				if err != nil {
					return err
				}
				defer out.Close()
				if err := pprof.StartCPUProfile(out); err != nil {
					return err
				}
				defer pprof.StopCPUProfile()
			}
			log := settings.Logger(cmd.ErrOrStderr())
			guard, err := service.New(cmd.Context(), settings, log)
			if err != nil {
				return err
			}
			defer guard.Close()
			listener, err := server.Listen(cmd.Context(), listen, settings.TLS)
			if err != nil {
				return err
			}
			log.Info("listening", "address", listener.Addr().String(), "version", version)
			return server.Serve(cmd.Context(), guard, listener)
		},
	}
	command.Flags().StringVar(&listen, "listen", defaultListen, "address to listen on")
	command.Flags().StringVar(&file, "config", "", "configuration file (default $MEMORYGUARD_CONFIG)")
	command.Flags().StringVar(&profile, "cpu-profile", "", "write a CPU profile to this file, complete once the service stops")
	return command
}
