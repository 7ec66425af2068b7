package spool

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"
)

func TestEntriesComeBackAndTheDiskHasNoText(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	s, err := New()
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	long := strings.Repeat("Pay account 5582. ", 5000)
	contents := map[*Entry]string{}
	for _, content := range []string{long, "", long, "x"} {
		entry, err := s.Add(strings.NewReader(content))
		if err != nil {
			t.Fatal(err)
		}
		contents[entry] = content
	}
	for entry, want := range contents {
		if got, err := entry.Bytes(); err != nil || string(got) != want {
			t.Errorf("the entry at %d gave %d bytes, %v", entry.offset, len(got), err)
		}
	}
	stored, _ := io.ReadAll(io.NewSectionReader(s.file, 0, s.size))
	if bytes.Contains(stored, []byte("account")) || bytes.Equal(stored[:32], stored[len(long):][:32]) {
		t.Error("the disk shows the text, or that two files are equal")
	}
	if names, _ := os.ReadDir(folder); len(names) > 0 {
		t.Errorf("a crash would leave %v", names)
	}
}
