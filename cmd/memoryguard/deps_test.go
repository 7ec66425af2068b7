package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestDepsPrintsMetadataAsText(t *testing.T) {
	folder := t.TempDir()
	err := os.CopyFS(folder, fstest.MapFS{
		"node_modules/web/package.json": {Data: []byte(`{"dependencies":{"pad":"*"}}`)},
		"node_modules/pad/package.json": {Data: []byte(`{"author":"Ada\u001b[2J Quill"}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	root := rootCommand()
	root.SetArgs([]string{"deps", folder})
	root.SetOut(&out)
	if err := root.ExecuteContext(t.Context()); err != nil {
		t.Fatal(err)
	}
	// pad has 1.85 times the rank of web.
	text := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{"64.9% 2 Ada\ufffd[2J Quill pad", "No maintainer in the metadata (1, with 35.1% of the rank): web"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, &out)
		}
	}
}
