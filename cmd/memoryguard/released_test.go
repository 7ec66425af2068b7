package main

import (
	"testing"

	"memoryguard"
	"memoryguard/internal/app/config"
	"memoryguard/internal/testkit/release"
)

func TestReleasedOperationsAndFieldsRemain(t *testing.T) {
	release.Keeps(t, "api.txt", release.API(t, memoryguard.OpenAPI))
}

func TestReleasedCommandsAndFlagsRemain(t *testing.T) {
	release.Keeps(t, "commands.txt", release.Commands(rootCommand()))
}

func TestReleasedSettingsRemain(t *testing.T) {
	release.Keeps(t, "settings.txt", append(release.Settings(config.Default()), release.Variables(t)...))
}

func TestReleasedGoNamesRemain(t *testing.T) {
	release.Keeps(t, "go.txt", release.Exported(t))
}
