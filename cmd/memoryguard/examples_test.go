package main

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// invocations gives the arguments of each call of the program in a shell script.
func invocations(t *testing.T, script string) (calls [][]string) {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	shell := &expand.Config{
		Env:      expand.ListEnviron("HOME=/home/ana"),
		CmdSubst: func(w io.Writer, _ *syntax.CmdSubst) error { _, err := io.WriteString(w, "output"); return err },
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "memoryguard" {
			args, err := expand.Fields(shell, call.Args[1:]...)
			if err != nil {
				t.Fatalf("%s: %v", script, err)
			}
			calls = append(calls, args)
		}
	}
	return calls
}

// accepted gives the command that the arguments run, and fails the test if it would refuse them.
func accepted(t *testing.T, args []string) string {
	t.Helper()
	command, rest, err := rootCommand().Find(args)
	if err == nil {
		err = command.ParseFlags(rest)
	}
	if err := cmp.Or(err, command.ValidateArgs(command.Flags().Args()), command.ValidateRequiredFlags(), command.ValidateFlagGroups()); err != nil {
		t.Errorf("memoryguard %s: %v", strings.Join(args, " "), err)
	}
	return command.CommandPath()
}

func TestHelpShowsAnExampleThatTheCommandAccepts(t *testing.T) {
	for _, args := range invocations(t, examples) {
		accepted(t, args)
	}
	for waiting := rootCommand().Commands(); len(waiting) > 0; {
		command := waiting[0]
		waiting = slices.Concat(waiting[1:], command.Commands())
		if command.Hidden || command.HasSubCommands() {
			continue
		}
		if !slices.Contains(exampleCommands(t, command), command.CommandPath()) {
			t.Errorf("%s --help has no example of it: add one to examples.txt", command.CommandPath())
		}
	}
}

func exampleCommands(t *testing.T, command *cobra.Command) (paths []string) {
	t.Helper()
	var help strings.Builder
	root := rootCommand()
	root.SetOut(&help)
	root.SetArgs(append(strings.Fields(command.CommandPath())[1:], "--help"))
	if err := root.Execute(); err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(help.String(), "\nExamples:\n")
	section, _, _ = strings.Cut(section, "\nFlags:\n")
	for _, args := range invocations(t, section) {
		paths = append(paths, accepted(t, args))
	}
	return paths
}
