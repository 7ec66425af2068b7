package shellflow

import (
	"fmt"
	"testing"
)

func TestHost(t *testing.T) {
	for address, want := range map[string]string{
		"HTTPS://A.example.:8443/x": "a.example", "u@a.example:dir/f": "a.example", "http://[::1]:80/": "::1", "a.example/?u=http://b.example": "a.example",
		`https://a.example\@b.example`: "a.example", "https://a.example:x@b.example": "b.example", "https://${ID}.a.example": "a.example", "https://${HOST}/x": "",
	} {
		if got := Host(address); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}

func TestResolve(t *testing.T) {
	for _, file := range []string{".env", "./a/../.env", "~/shop/.env", "${HOME}/shop/.env", "/Users/dev/shop/.env", `C:\Users\dev\shop\.env`} {
		if got := Resolve("/home/dev/shop", file); got != "~/shop/.env" {
			t.Errorf("%s: got %s", file, got)
		}
	}
}

func TestRead(t *testing.T) {
	flow := Read(`(cd /a && sort in > out); uv pip install -r r.txt 'flask[async]>=3' ./local; curl -u "$U" -T out b.example`, "/b")
	got := fmt.Sprint(flow.Copies, flow.Installs, flow.Sends[1:], flow.Output)
	want := fmt.Sprint([]Copy{{"/a/out", Data{{File, "/a/in"}}}}, []Package{{"pypi", "flask"}},
		[]Send{{"b.example", Data{{File, "/b/out"}}, false}, {"b.example", Data{{Text, "${U}"}, {Variable, "U"}}, true}})
	if len(got) < len(want) || got[:len(want)] != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
