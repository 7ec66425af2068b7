package console

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/internal/fault"
)

// importRecords previews an uploaded file, or says what is wrong with it. Either page's form
// sends the same bytes back, so nothing waits on the server and the file is chosen only once.
func importRecords(v *visit) {
	name, content, fresh := v.upload()
	query := v.importOptions()
	options := query.Encode()
	// Options that were edited after the preview get a preview of their own.
	apply := v.field("apply") != "" && !fresh && (!v.r.PostForm.Has("previewed") || v.field("previewed") == options)
	query.Set("name", name)
	query.Set("dry_run", strconv.FormatBool(!apply))
	query.Set("force", strconv.FormatBool(apply && v.field("force") != ""))
	if v.err != nil {
		return
	}
	report := v.show("import", v.call(http.MethodPost, v.mirror()+"?"+query.Encode(), content))
	switch code := fault.Code(v.err); {
	case code == "invalid" || code == "too_many_deletions":
		v.status, v.data["problems"], v.err = v.refusal().Status, importProblems(v.err.Error()), nil
	case apply && report.Get("import_id").Exists():
		v.tell(imported(report), link("record-imports", report.Get("import_id").Str))
	case apply:
		v.tell(imported(report), link("records", v.r.PathValue("set")))
	}
	v.data["set"], v.data["name"], v.data["options"] = v.r.PathValue("set"), name, options
	v.data["content"] = base64.RawURLEncoding.EncodeToString(content)
}

// imported says what an import has done.
func imported(report gjson.Result) string {
	var effects []string
	for _, effect := range [][2]string{
		{"created", "new"}, {"updated", "updated"}, {"proposed", "waiting for a second person"},
		{"deleted", "deleted"}, {"unchanged", "unchanged"},
	} {
		if n := report.Get("counts." + effect[0]).Num; n > 0 {
			effects = append(effects, number(n)+" "+effect[1])
		}
	}
	return "The file is imported: " + strings.Join(effects, ", ") + "."
}

func (v *visit) importOptions() url.Values {
	query := url.Values{}
	for _, option := range []string{"replace", "decimal", "sheet", "rows", "map", "default", "ignore"} {
		for line := range strings.Lines(v.field(option)) {
			if line = strings.TrimSpace(line); line != "" {
				query.Add(option, line)
			}
		}
	}
	return query
}

// upload is the file that was just chosen, or else the one that came back from its preview.
func (v *visit) upload() (name string, content []byte, fresh bool) {
	file, header, err := v.r.FormFile("file")
	if err == nil {
		defer file.Close()
		if content, v.err = io.ReadAll(file); len(content) > maxUpload {
			v.err = errTooLarge
		}
		return header.Filename, content, true
	}
	if !v.r.PostForm.Has("content") {
		v.err = fault.Invalid("choose a CSV, XLSX or JSON file first")
	} else if content, err = base64.RawURLEncoding.DecodeString(v.field("content")); err != nil {
		v.err = fault.Invalid("the previewed file did not come back whole; choose it again")
	}
	return v.field("name"), content, false
}

// importProblem is one line of a refusal.
type importProblem struct{ Row, Column, Message string }

var problemLine = regexp.MustCompile(`^(?:row (\d+)(?:, column ("(?:[^"\\]|\\.)*"))?: )?(.*)$`)

func importProblems(refusal string) (problems []importProblem) {
	for line := range strings.SplitSeq(refusal, "\n") {
		parts := problemLine.FindStringSubmatch(line)
		column, _ := strconv.Unquote(parts[2])
		problems = append(problems, importProblem{parts[1], column, parts[3]})
	}
	return problems
}

// formWords names the form's fields where the API's advice names the command's flags.
var formWords = strings.NewReplacer(
	"--decimal . or --decimal ,", "under “Decimal mark”",
	"--rows sum", "“Lines to add up”", "--rows repeat", "“Each repeats the total”",
	"--map ", "under “Columns to read”: ", "--ignore ", "under “Columns to leave out”: ",
	"--default ", "under “Values for empty cells”: ", "--sheet NAME", "under “Sheet”",
	"repeat with --force", "preview it again and confirm the deletion",
)

func advice(message any) string { return sentence(formWords.Replace(text(message))) }
