package typosquat

import (
	"strings"
	"testing"
)

func TestImitated(t *testing.T) {
	for name, want := range map[string]string{
		"pypi reqeusts": "requests", "pypi requets": "requests", "pypi nunpy": "", "pypi numppy": "numpy", "pypi c0lorama": "colorama",
		"pypi pythondotenv": "python-dotenv", "npm crossenv": "cross-env", "npm @typse/node": "@types/node", "crates rustdecimal": "rust-decimal",
		"pypi Python_DotEnv": "", "pypi boto": "", "pypi scapy": "", "npm mysql2": "", "npm @types/nodes": "", "npm preact": "", "npm reqeusts": "",
	} {
		registry, wanted, _ := strings.Cut(name, " ")
		if got := Imitated(registry, wanted); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
