package console

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
)

func showApprovals(v *visit) {
	limit := strconv.Itoa(pageSize)
	v.load("actions", with(client.Guard("actions"), "state", "held", "limit", limit))
	v.load("changes", with(client.Guard("record-changes"), "state", "pending", "limit", limit))
	v.load("cooling", with(client.Guard("record-changes"), "state", "cooling_off", "limit", limit))
	v.load("purges", with(client.Guard("purges"), "state", "pending", "limit", limit))
	v.load("tools", with(client.Guard("tools"), "pending", "true", "limit", limit))
}

func showRecords(v *visit) {
	v.list("list", v.mirror(), "q")
	for _, set := range v.load("sets", client.Guard("record-sets")).Get("items").Array() {
		if set.Get("name").Str == v.r.PathValue("set") {
			v.show("set", set)
		}
	}
}

func showRecord(v *visit) {
	v.data["set"] = v.r.PathValue("set")
	v.load("record", v.mirror())
	v.list("history", v.mirror()+"/history")
}

// importRecords previews an uploaded file. The preview's form sends the same bytes back to apply them,
// so nothing waits on the server between the two.
func importRecords(v *visit) {
	apply := v.field("apply") != ""
	name, content := v.upload(apply)
	query := url.Values{"name": {name}, "dry_run": {strconv.FormatBool(!apply)}}
	for _, option := range []string{"replace", "decimal", "sheet"} {
		if value := v.field(option); value != "" {
			query.Set(option, value)
		}
	}
	for _, option := range []string{"map", "default"} {
		for line := range strings.Lines(v.field(option)) {
			if line = strings.TrimSpace(line); line != "" {
				query.Add(option, line)
			}
		}
	}
	v.show("import", v.call(http.MethodPost, v.mirror()+"?"+query.Encode(), content))
	if apply {
		v.done("imported", link("records", v.r.PathValue("set")))
		return
	}
	v.data["set"], v.data["name"], v.data["content"] = v.r.PathValue("set"), name, base64.RawURLEncoding.EncodeToString(content)
}

func (v *visit) upload(previewed bool) (name string, content []byte) {
	if previewed {
		content, err := base64.RawURLEncoding.DecodeString(v.field("content"))
		if err != nil {
			v.err = fault.Invalid("the previewed file did not come back whole; choose it again")
		}
		return v.field("name"), content
	}
	file, header, err := v.r.FormFile("file")
	if err != nil {
		v.err = fault.Invalid("choose a CSV, XLSX or JSON file first")
		return "", nil
	}
	defer file.Close()
	if content, v.err = io.ReadAll(file); len(content) > maxUpload {
		v.err = errTooLarge
	}
	return header.Filename, content
}
