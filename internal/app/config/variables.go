package config

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
)

const prefix = "MEMORYGUARD"

type visitor func(variable string, setting reflect.Value) error

// eachSetting visits every key under the name of its variable. The visitor may set it.
func (c *Config) eachSetting(visit visitor) error {
	return walk(prefix, reflect.ValueOf(c).Elem(), visit)
}

func walk(variable string, value reflect.Value, visit visitor) error {
	switch value.Kind() {
	case reflect.Struct:
		for field, member := range value.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			if !field.IsExported() || key == "-" {
				continue
			}
			if err := walk(strings.TrimSuffix(variable+"_"+strings.ToUpper(key), "_"), member, visit); err != nil {
				return err
			}
		}
	case reflect.Map:
		for _, key := range value.MapKeys() {
			entry := reflect.New(value.Type().Elem()).Elem()
			entry.Set(value.MapIndex(key))
			if err := visit(variable+"_"+strings.ToUpper(key.String()), entry); err != nil {
				return err
			}
			value.SetMapIndex(key, entry)
		}
	default:
		return visit(variable, value)
	}
	return nil
}

func override(variable string, setting reflect.Value) error {
	switch text := os.Getenv(variable); {
	case text == "":
	case setting.Kind() == reflect.String:
		setting.SetString(text)
	default:
		if err := decode([]byte(text), setting.Addr().Interface()); err != nil {
			return fmt.Errorf("%s: %w", variable, err)
		}
	}
	return nil
}

// UnknownVariables are those of the environment that look like the guard's and that nothing reads.
// They are no error, because Kubernetes makes such names from those of its services.
func UnknownVariables() (unknown []string) {
	known := []string{"URL", "BANK", "CACHE", "CONFIG", "NEW_MASTER_KEY"}
	defaults := Default()
	_ = defaults.eachSetting(func(variable string, _ reflect.Value) error {
		known = append(known, strings.TrimPrefix(variable, prefix+"_"))
		return nil
	})
	for _, entry := range os.Environ() {
		variable, _, _ := strings.Cut(entry, "=")
		if name, ours := strings.CutPrefix(variable, prefix+"_"); ours && !slices.Contains(known, name) && !strings.HasPrefix(name, "TEST_") {
			unknown = append(unknown, variable)
		}
	}
	return unknown
}
