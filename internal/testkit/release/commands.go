package release

import (
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Commands lists a command and those below it, each with its aliases and the flags that it takes.
func Commands(command *cobra.Command) []string {
	path := command.CommandPath()
	lines := []string{path}
	for _, alias := range command.Aliases {
		lines = append(lines, strings.TrimSuffix(path, command.Name())+alias)
	}
	list := func(flag *pflag.Flag) {
		lines = append(lines, path+" --"+flag.Name)
		if flag.Shorthand != "" {
			lines = append(lines, path+" -"+flag.Shorthand)
		}
		if len(flag.Annotations[cobra.BashCompOneRequiredFlag]) == 0 {
			lines = append(lines, path+" --"+flag.Name+" optional")
		}
	}
	command.LocalFlags().VisitAll(list)
	command.InheritedFlags().VisitAll(list)
	for _, child := range command.Commands() {
		lines = append(lines, Commands(child)...)
	}
	return lines
}

// Settings lists the YAML keys of a configuration that holds its defaults. Each is an environment variable too.
func Settings(defaults any) []string { return settings("", reflect.ValueOf(defaults)) }

func settings(at string, value reflect.Value) (lines []string) {
	below := func(key string) string { return strings.Trim(at+"."+key, ".") }
	switch value.Kind() {
	case reflect.Struct:
		for field, member := range value.Fields() {
			if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); field.IsExported() && key != "-" {
				lines = append(lines, settings(below(key), member)...)
			}
		}
		return lines
	case reflect.Map:
		for _, key := range value.MapKeys() {
			lines = append(lines, below(key.String()))
		}
	case reflect.Slice:
		if element := value.Type().Elem(); element.Kind() == reflect.Struct {
			lines = settings(at+"[]", reflect.Zero(element))
		}
	}
	return append(lines, at)
}

var variable = regexp.MustCompile(`"(MEMORYGUARD_[A-Z_]+)"`)

// Variables lists the environment variables that the product's source names outright.
func Variables(t testing.TB) (lines []string) {
	t.Helper()
	module := os.DirFS(Root(t))
	check(t, fs.WalkDir(module, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(module, name)
		for _, match := range variable.FindAllStringSubmatch(string(source), -1) {
			if !strings.HasPrefix(match[1], "MEMORYGUARD_TEST_") {
				lines = append(lines, match[1])
			}
		}
		return err
	}))
	return lines
}
