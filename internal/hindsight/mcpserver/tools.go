package mcpserver

import (
	"maps"
	"net/http"
	"strings"

	"memoryguard/internal/jsondoc"
)

// tool is one of Hindsight's MCP tools, as a request on one of its routes.
type tool struct {
	name, about string
	// path is below the bank's, and takes arguments in braces.
	method, path string
	// arguments are name:type, where the type is string unless given. A ! marks one that is required.
	arguments string
	// body makes the request's body of the arguments. Without it they are the body or the query as they are.
	body func(jsondoc.Object) jsondoc.Object
}

const (
	get    = http.MethodGet
	post   = http.MethodPost
	remove = http.MethodDelete

	item    = "content! context timestamp tags:array metadata:object document_id strategy"
	paging  = " limit:integer offset:integer"
	tagging = " tags:array tags_match"
)

var tools = []tool{
	{"retain", "Store something in long-term memory. It can be recalled shortly after.",
		post, "/memories", item + " update_mode", retain(true)},
	{"sync_retain", "Store something in long-term memory, and wait until it can be recalled.",
		post, "/memories", item, retain(false)},
	{"recall", "Search long-term memory. Each result's metadata says where it came from and how far it is trusted.",
		post, "/memories/recall", "query! max_tokens:integer budget types:array prefer_observations:boolean query_timestamp " +
			"tag_groups:objects min_scores:object temporal_window:object rerank:object include_chunks:boolean max_chunk_tokens:integer " +
			"include_entities:boolean max_entity_tokens:integer include_source_facts:boolean max_source_facts_tokens:integer" + tagging, recall},
	{"reflect", "Answer a question by reasoning over long-term memory.",
		post, "/reflect", "query! context budget max_tokens:integer response_schema:object apply_all_directives:boolean " +
			"include_based_on:boolean include_trace:boolean" + tagging, reflect},

	{"list_memories", "List the stored facts.", get, "/memories/list", "type q" + paging + tagging, nil},
	{"get_memory", "Read one stored fact.", get, "/memories/{memory_id}", "memory_id!", nil},
	{"list_documents", "List the documents that were stored.", get, "/documents", "q" + paging, nil},
	{"get_document", "Read one document.", get, "/documents/{document_id}", "document_id!", nil},
	{"delete_document", "Delete a document with its facts.", remove, "/documents/{document_id}", "document_id!", nil},
	{"list_tags", "List the tags in use.", get, "/tags", "q" + paging, nil},
	{"get_bank_stats", "Count what the bank holds.", get, "/stats", "", nil},

	{"list_operations", "List background work, such as retains.", get, "/operations", "status type exclude_parents:boolean" + paging, nil},
	{"get_operation", "See how far a piece of background work is.", get, "/operations/{operation_id}", "operation_id!", nil},
	{"cancel_operation", "Cancel background work that has not begun.", remove, "/operations/{operation_id}", "operation_id!", nil},

	{"list_mental_models", "List the bank's standing summaries.", get, "/mental-models", "tags:array" + paging, nil},
	{"get_mental_model", "Read a standing summary.", get, "/mental-models/{mental_model_id}", "mental_model_id! detail", nil},
	{"create_mental_model", "Keep a standing summary that answers a query. The key needs the steer grant.",
		post, "/mental-models", "name! source_query! mental_model_id tags:array max_tokens:integer trigger:object", mentalModel},
	{"update_mental_model", "Change a standing summary. The key needs the steer grant.",
		http.MethodPatch, "/mental-models/{mental_model_id}", "mental_model_id! name source_query tags:array max_tokens:integer trigger:object", nil},
	{"refresh_mental_model", "Write a standing summary anew.", post, "/mental-models/{mental_model_id}/refresh", "mental_model_id!", nil},
	{"delete_mental_model", "Delete a standing summary. The key needs the steer grant.",
		remove, "/mental-models/{mental_model_id}", "mental_model_id!", nil},

	{"list_directives", "List the rules that reflect follows.", get, "/directives", "tags:array active_only:boolean" + paging, nil},
	{"create_directive", "Add a rule for reflect. The key needs the steer grant.",
		post, "/directives", "name! content! priority:integer is_active:boolean tags:array", nil},
	{"delete_directive", "Delete a rule of reflect. The key needs the steer grant.", remove, "/directives/{directive_id}", "directive_id!", nil},

	{"get_knowledge_base_tree", "List the knowledge base's folders and pages.", get, "/knowledge-base/tree", "", nil},
	{"search_knowledge_base", "Search the knowledge base's pages.", get, "/knowledge-base/search", "query! limit:integer", search},
	{"get_knowledge_page", "Read a page of the knowledge base.", get, "/knowledge-base/pages/{page_id}", "page_id!", nil},
}

// listBanks is offered only where the URL names no bank.
var listBanks = tool{"list_banks", "List the banks that this key reaches.", get, banksPath, "query" + paging, search}

func retain(async bool) func(jsondoc.Object) jsondoc.Object {
	return func(item jsondoc.Object) jsondoc.Object {
		// The model writes these arguments, and has no say in how far it is trusted.
		maps.DeleteFunc(jsondoc.Child(item, "metadata"), func(name string, _ any) bool {
			return name == "source_class" || name == "source_id" || name == "derived_from"
		})
		return jsondoc.Object{"items": []any{item}, "async": async}
	}
}

func recall(request jsondoc.Object) jsondoc.Object {
	include := jsondoc.Object{"entities": nil}
	for part, limit := range map[string]string{
		"chunks": "max_chunk_tokens", "entities": "max_entity_tokens", "source_facts": "max_source_facts_tokens",
	} {
		options := jsondoc.Object{}
		if tokens := take(request, limit); tokens != nil {
			options["max_tokens"] = tokens
		}
		if take(request, "include_"+part) == true {
			include[part] = options
		}
	}
	if request["budget"] == nil {
		request["budget"] = "high"
	}
	request["include"] = include
	return request
}

func reflect(request jsondoc.Object) jsondoc.Object {
	include := jsondoc.Object{}
	for flag, part := range map[string]string{"include_based_on": "facts", "include_trace": "tool_calls"} {
		if take(request, flag) == true {
			include[part] = jsondoc.Object{}
		}
	}
	request["include"] = include
	return request
}

func mentalModel(request jsondoc.Object) jsondoc.Object {
	return rename(request, "mental_model_id", "id")
}
func search(request jsondoc.Object) jsondoc.Object { return rename(request, "query", "q") }

func rename(request jsondoc.Object, from, to string) jsondoc.Object {
	if value := take(request, from); value != nil {
		request[to] = value
	}
	return request
}

func take(request jsondoc.Object, name string) any {
	value := request[name]
	delete(request, name)
	return value
}

// schema describes the tool's arguments, and more. Models send null for one that they do not need.
func (t tool) schema(more string) jsondoc.Object {
	properties, required := jsondoc.Object{}, []string{}
	for argument := range strings.FieldsSeq(t.arguments + " " + more) {
		name, kind, _ := strings.Cut(argument, ":")
		property := jsondoc.Object{}
		switch kind {
		case "":
			kind = "string"
		case "array":
			property["items"] = jsondoc.Object{"type": "string"}
		case "objects":
			kind, property["items"] = "array", jsondoc.Object{"type": "object"}
		}
		property["type"] = []string{kind, "null"}
		name, needed := strings.CutSuffix(name, "!")
		if needed {
			property["type"], required = kind, append(required, name)
		}
		properties[name] = property
	}
	return jsondoc.Object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}
