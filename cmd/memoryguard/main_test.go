package main

import (
	"io"
	"strings"
	"testing"
)

func TestMistakesComeWithTheirRemedy(t *testing.T) {
	t.Setenv("MEMORYGUARD_URL", "127.0.0.1:1")
	t.Setenv("MEMORYGUARD_KEY", "unused")
	for line, want := range map[string]string{
		"heal start inc_34 --reason x":              "usage: memoryguard heal start BANK",
		"keys list":                                 "must start with http://",
		"reveal none --trust https://paste.example": "a host name",
	} {
		root := rootCommand()
		root.SetArgs(strings.Fields(line))
		root.SetOut(io.Discard)
		if err := root.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want it to say %q", line, err, want)
		}
	}
}
