package main

import (
	"cmp"
	"regexp"
	"runtime/debug"
)

// The linker sets these in release builds. Otherwise they come from what Go recorded of the build.
var version, commit string

func init() {
	recorded, _ := debug.ReadBuildInfo()
	builtVersion, builtCommit := built(recorded)
	version, commit = cmp.Or(version, builtVersion, "dev"), cmp.Or(commit, builtCommit, "unknown")
}

// pseudoVersion ends with the commit, which is all there is of it in a build from outside a checkout.
var pseudoVersion = regexp.MustCompile(`\d{14}-([0-9a-f]{12})`)

func built(recorded *debug.BuildInfo) (version, commit string) {
	if recorded == nil {
		return "", ""
	}
	if recorded.Main.Version != "(devel)" {
		version = recorded.Main.Version
	}
	if match := pseudoVersion.FindStringSubmatch(version); match != nil {
		commit = match[1]
	}
	for _, setting := range recorded.Settings {
		if setting.Key == "vcs.revision" {
			commit = setting.Value
		}
	}
	return version, commit
}
