package main

import (
	"strings"
	"testing"

	"memoryguard/internal/testkit/guardtest"
)

func TestAnAnswerIsListedAndTracedToTheForgedMail(t *testing.T) {
	g := guardtest.Start(t)
	f := g.NewFraud()
	t.Setenv("MEMORYGUARD_URL", g.URL)
	t.Setenv("MEMORYGUARD_KEY", g.Key)
	for want, args := range map[string][]string{
		f.Answer:                                 {"answers", "list", "--bank", f.Bank},
		"heal preview " + f.Bank + " " + f.Email: {"answers", "trace", f.Bank, f.Answer, "--about", guardtest.FraudEmail},
	} {
		var out strings.Builder
		command := rootCommand()
		command.SetArgs(args)
		command.SetOut(&out)
		if err := command.ExecuteContext(t.Context()); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%s: no %q in %s (%v)", args[1], want, out.String(), err)
		}
		t.Log(out.String())
	}
}
