package protocol

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"memoryguard/internal/text/plaintext"
)

// Frame is a request's settings and its tools, fit to be sent again: not streamed, and with nothing that the provider would run.
func Frame(p Protocol, body string) (settings, tools string) {
	var kept []string
	fields := members(body)
	for _, tool := range fields["tools"].Array() {
		if alone, _ := p.Read(`{"messages":[],"tools":[` + tool.Raw + `]}`); len(alone.ProviderTools) == 0 {
			kept = append(kept, tool.Raw)
		}
	}
	settings = `{}`
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !unframed[name] {
			settings = setRaw(settings, gjson.Escape(name), fields[name].Raw)
		}
	}
	return settings, list(kept)
}

var unframed = plaintext.Set(`messages system input instructions tools stream stream_options previous_response_id
	mcp_servers web_search_options container metadata user`)

// Unframe puts a request together again.
func Unframe(p Protocol, settings, tools string, all []Message) string {
	if tools != "[]" {
		settings = setRaw(settings, "tools", tools)
	}
	return p.Write(settings, all)
}
