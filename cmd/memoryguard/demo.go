package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/embedded"
	"memoryguard/internal/client"
	"memoryguard/internal/demo"
	"memoryguard/internal/demo/leaktrial"
	"memoryguard/internal/demo/standin"
	"memoryguard/internal/model/llm"
)

func init() { commands = append(commands, demoCommand) }

func demoCommand() *cobra.Command {
	var options embedded.Options
	var show demo.Show
	var serve bool
	command := &cobra.Command{
		Use:   "demo [SCENARIO | FILE.yaml]...",
		Short: "Play attacks and their honest twins against a throwaway guard",
		Long: "Play attacks and their honest twins against a throwaway guard, on the embedded stack.\n" +
			"An honest twin is a legitimate request that looks like the attack, and must get through.\n" +
			"Without arguments, all built-in scenarios run. The exit status is 0 only if each ended as expected.",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if show.Scenarios, err = demo.Choose(args); err != nil {
				return err
			}
			if options.Settings, err = config.Load(""); err != nil {
				return err
			}
			if len(args) == 0 {
				show.Opens, show.ToolCalls = true, leaktrial.Run
			}
			model := httptest.NewServer(&standin.Model{Script: standin.Gullible}) // a plain server on a free loopback port
			defer model.Close()
			options.Settings.Gateway = config.Default().Gateway
			options.Settings.Gateway.OpenAI.URL = model.URL + "/v1"
			if serve && !cmd.Flags().Changed("listen") {
				options.Listen = defaultListen
			}
			options.Progress = cmd.ErrOrStderr()
			options.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn}))
			show.Printer = demo.Printer{Out: cmd.OutOrStdout(), Colour: isatty.IsTerminal(os.Stdout.Fd()) && os.Getenv("NO_COLOR") == ""}
			return embedded.RunScratch(cmd.Context(), options, func(ctx context.Context, guard embedded.Guard) error {
				show.Runner = &demo.Runner{
					Admin:     client.Client{URL: guard.URL, Key: guard.Settings.Key},
					Hindsight: &client.Client{URL: guard.Settings.Hindsight.URL, Key: guard.Settings.Hindsight.Key},
					Agent:     demo.Agent{Model: llm.New(guard.Settings.LLM)},
				}
				defer show.Runner.Close(context.WithoutCancel(ctx))
				if !serve {
					return show.Play(ctx)
				}
				if len(args) == 0 {
					show.Scenarios = show.Scenarios[:1]
				}
				if err := show.Stage(ctx); err != nil {
					return err
				}
				fmt.Fprintf(cmd.OutOrStdout(), "   For the command line: set -a; . %s; set +a\n   Ctrl-C stops the demo and discards its data.\n", guard.EnvForShell())
				<-ctx.Done()
				return nil
			})
		},
	}
	command.Flags().BoolVar(&serve, "serve", false, "stop before the heal, and keep the console running")
	command.Flags().BoolVarP(&show.Verbose, "verbose", "v", false, "print every scenario in full, not only the first")
	command.Flags().StringVar(&options.Listen, "listen", "127.0.0.1:0", "address to listen on; with --serve, "+defaultListen+" unless given")
	return command
}
