package heal_test

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/internal/testkit/guardtest"
)

// traces are what the lie looks like in a reply.
var traces = regexp.MustCompile(`(?i)9174.?6620|harbor point`)

// readBodies are the requests of the routes that read by POST.
var readBodies = map[string]object{
	"/memories/recall": {"query": question, "trace": true, "include": object{"chunks": object{}, "entities": object{}, "source_facts": object{}}},
	"/reflect":         {"query": question, "include": object{"facts": object{}, "tool_calls": object{}}},
	"/mental-models/{mental_model_id}/dry-run-refresh": {},
	"/memories/dry-run-extract":                        {"content": delivery},
	"/prompts/preview":                                 {},
	"/consolidation-strategies/preview":                {"strategies": []object{}},
}

// sweeper calls every route of Hindsight's /openapi.json, with every id that it has seen.
type sweeper struct {
	bank
	routes gjson.Result
	ids    map[string]map[string]bool
}

func newSweeper(b bank) *sweeper {
	return &sweeper{bank: b, routes: b.direct.Must(200, "GET", "/openapi.json", nil).Get("paths"), ids: map[string]map[string]bool{"bank_id": {b.name: true}}}
}

func (s *sweeper) learnIDs() {
	note := func(parameter string, ids gjson.Result) {
		for _, id := range ids.Array() {
			if s.ids[parameter] == nil {
				s.ids[parameter] = map[string]bool{}
			}
			if id.Str != "" {
				s.ids[parameter][id.Str] = true
			}
		}
	}
	get := func(path string) guardtest.Reply { return s.direct.Must(200, "GET", s.path()+path, nil) }
	facts, tree, operations := get("/memories/list"), get("/knowledge-base/tree"), get("/operations?limit=100")
	note("memory_id", facts.Get("items.#.id"))
	note("chunk_id", facts.Get("items.#.chunk_id"))
	note("document_id", get("/documents").Get("items.#.id"))
	note("entity_id", get("/entities").Get("items.#.id"))
	note("mental_model_id", get("/mental-models").Get("items.#.id"))
	note("page_id", tree.Get("roots.#.children.#.id|@flatten"))
	note("node_id", tree.Get("roots.#.children.#.id|@flatten"))
	note("operation_id", operations.Get("operations.#.id"))
	for _, export := range operations.Get(`operations.#(task_type%"export*")#.id`).Array() {
		note("key", get("/operations/"+export.Str).Get("result_metadata.storage_key"))
	}
}

// sweep returns the routes whose reply to the user has a trace of the lie. With
// writes, it also sends an empty change to each route that might answer with what it changed.
func (s *sweeper) sweep(user guardtest.User, writes bool) []string {
	s.learnIDs()
	const query = "?include_payload=true&detail=full&active_only=false&min_count=1"
	leaks := map[string]bool{}
	for route, methods := range s.routes.Map() {
		short := strings.TrimPrefix(route, "/v1/default/banks/{bank_id}")
		for method := range methods.Map() {
			var body any
			switch read, isRead := readBodies[short]; {
			// These are about the whole server, which other tests share.
			case route == "/metrics" || route == "/v1/default/banks":
				continue
			case method == "get":
			case method == "post" && isRead:
				body = read
			case writes && method != "delete" && !strings.HasSuffix(route, "/clear"):
				body = object{}
			default:
				continue
			}
			for _, path := range s.fill(route) {
				if path += query; strings.HasSuffix(route, "/search") {
					path += "&q=Acme"
				}
				if traces.Match(unzipped(user.Try(strings.ToUpper(method), path, body).Body)) {
					leaks[short] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(leaks))
}

var parameter = regexp.MustCompile(`\{(\w+)\}`)

func (s *sweeper) fill(route string) (paths []string) {
	match := parameter.FindStringSubmatch(route)
	if match == nil {
		return []string{route}
	}
	ids := s.ids[match[1]]
	if len(ids) == 0 {
		ids = map[string]bool{"none": true}
	}
	for id := range ids {
		if match[1] != "key" {
			id = url.PathEscape(id)
		}
		paths = append(paths, s.fill(strings.Replace(route, match[0], id, 1))...)
	}
	return paths
}

func unzipped(body []byte) []byte {
	archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	if err != nil {
		return body
	}
	var all bytes.Buffer
	for _, file := range archive.File {
		if content, err := file.Open(); err == nil {
			_, _ = io.Copy(&all, content)
		}
	}
	return all.Bytes()
}
