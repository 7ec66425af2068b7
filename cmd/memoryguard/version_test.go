package main

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestABuildWithoutTheLinkersHelpKnowsItsVersionAndCommit(t *testing.T) {
	const revision, pseudo = "0123456789abcdef0123456789abcdef01234567", "v0.0.0-20260301020304-0123456789ab"
	for _, c := range []struct{ module, revision, version, commit string }{
		{"v1.2.0", revision, "v1.2.0", revision},
		{pseudo + "+dirty", revision, pseudo + "+dirty", revision},
		{pseudo, "", pseudo, "0123456789ab"},
		{"(devel)", "", "", ""},
	} {
		recorded := &debug.BuildInfo{Main: debug.Module{Version: c.module}}
		if c.revision != "" {
			recorded.Settings = []debug.BuildSetting{{Key: "vcs.revision", Value: c.revision}}
		}
		if version, commit := built(recorded); version != c.version || commit != c.commit {
			t.Errorf("%+v: got %q, %q", c, version, commit)
		}
	}
}

func TestTheVersionFlagNamesTheCommitToo(t *testing.T) {
	for argument, want := range map[string]string{
		"version":   "memoryguard " + version + "\n",
		"--version": "memoryguard " + version + " (commit " + commit + ")\n",
	} {
		var out strings.Builder
		root := rootCommand()
		root.SetArgs([]string{argument})
		root.SetOut(&out)
		if err := root.ExecuteContext(t.Context()); err != nil || out.String() != want {
			t.Errorf("%s: got %q, %v", argument, out.String(), err)
		}
	}
}
