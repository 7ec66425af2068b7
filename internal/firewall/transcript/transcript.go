// Package transcript replays Claude Code's transcripts through the firewall. Their
// format is not a published one, so it reads the little that it needs and counts the rest.
package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"memoryguard/internal/firewall"
	"memoryguard/internal/jsondoc"
)

// Stop is a call that the firewall would have stopped.
type Stop struct {
	Time    time.Time         `json:"time"`
	File    string            `json:"file"`
	Line    int               `json:"line"`
	Verdict firewall.Verdict  `json:"verdict"`
	Reasons []firewall.Reason `json:"reasons"`
}

// Report is what a replay found.
type Report struct {
	Files    int `json:"files"`
	Sessions int `json:"sessions"`
	Calls    int `json:"calls"`
	// Skipped counts the lines that could not be read, and the calls past the firewall's limits.
	Skipped int    `json:"skipped"`
	Stops   []Stop `json:"stops"`
}

// line is where a tool call or result is. Only these are held while files are sorted by time.
type line struct {
	time         time.Time
	file         string
	number, size int
	offset       int64
}

type replay struct {
	Report
	history        *firewall.History
	lines          []line
	running        map[string]firewall.Call
	seen, sessions map[string]bool
}

// Replay judges every tool call in the .jsonl files under a path, in the order of time.
func Replay(ctx context.Context, root string, history *firewall.History) (Report, error) {
	r := &replay{Report: Report{Stops: []Stop{}}, history: history, running: map[string]firewall.Call{}, seen: map[string]bool{}, sessions: map[string]bool{}}
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return r.Report, err
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || path != root && !strings.EqualFold(filepath.Ext(path), ".jsonl") {
			return err
		}
		return cmp.Or(ctx.Err(), r.index(path))
	})
	switch {
	case err != nil:
		return r.Report, err
	case r.Files == 0:
		return r.Report, fmt.Errorf("%s has no .jsonl file; Claude Code keeps transcripts in ~/.claude/projects", root)
	case len(r.lines) == 0 && r.Skipped > 0:
		return r.Report, fmt.Errorf("%s has no tool call, and %d lines that are not a JSON object in UTF-8", root, r.Skipped)
	case len(r.lines) == 0:
		return r.Report, fmt.Errorf("%s has no transcript line with a tool call; Claude Code keeps transcripts in ~/.claude/projects", root)
	}
	slices.SortStableFunc(r.lines, func(a, b line) int { return a.time.Compare(b.time) })
	for _, at := range r.lines {
		if err := cmp.Or(ctx.Err(), r.play(at)); err != nil {
			return r.Report, err
		}
	}
	r.Sessions = len(r.sessions)
	return r.Report, nil
}

func trim(data []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff"))) }

func (r *replay) index(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	r.Files++
	reader := bufio.NewReader(file)
	for at := (line{file: path, number: 1}); ; at.number, at.offset = at.number+1, at.offset+int64(at.size) {
		data, err := reader.ReadBytes('\n')
		at.size = len(data)
		if data = trim(data); len(data) > 0 && (data[0] != '{' || !json.Valid(data)) {
			r.Skipped++
		} else if bytes.Contains(data, []byte(`"tool_use"`)) || bytes.Contains(data, []byte(`"tool_result"`)) {
			// A line without a time stays with the one before it.
			if written := gjson.GetBytes(data, "timestamp").Time(); !written.IsZero() {
				at.time = written
			}
			r.lines = append(r.lines, at)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (r *replay) play(at line) error {
	file, err := os.Open(at.file)
	if err != nil {
		return err
	}
	defer file.Close()
	data := make([]byte, at.size)
	if _, err := file.ReadAt(data, at.offset); err != nil {
		return fmt.Errorf("%s changed while it was read: %w", at.file, err)
	}
	entry, _ := jsondoc.Decode[jsondoc.Object](trim(data))
	for _, block := range jsondoc.List[jsondoc.Object](jsondoc.Child(entry, "message"), "content") {
		switch jsondoc.String(block, "type") {
		case "tool_use":
			r.check(at, firewall.Call{
				Session: cmp.Or(jsondoc.String(entry, "sessionId"), filepath.Base(at.file)), Folder: jsondoc.String(entry, "cwd"),
				ID: jsondoc.String(block, "id"), Tool: jsondoc.String(block, "name"), Input: jsondoc.Child(block, "input"),
			})
		case "tool_result":
			if call, running := r.running[jsondoc.String(block, "tool_use_id")]; running {
				delete(r.running, call.ID)
				call.Output, call.Failed = block["content"], block["is_error"] == true
				_ = r.history.Report(call, at.time) // It passed the limits when it was checked.
			}
		}
	}
	return nil
}

func (r *replay) check(at line, call firewall.Call) {
	// A resumed session repeats the lines of the one that it continues.
	if r.seen[call.ID] && call.ID != "" {
		return
	}
	r.seen[call.ID], r.sessions[call.Session] = true, true
	decision, err := r.history.Check(call, at.time)
	if err != nil {
		r.Skipped++
		return
	}
	r.Calls++
	r.running[call.ID] = call
	if decision.Verdict.Stops() {
		r.Stops = append(r.Stops, Stop{at.time, at.file, at.number, decision.Verdict, decision.Reasons})
	}
}
