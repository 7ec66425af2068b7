package proxy

import (
	"net/http"
	"strings"
)

// Class is how the guard treats an operation.
type Class string

// The classes.
const (
	GuardedWrite Class = "guarded write"
	FilteredRead Class = "filtered read"
	Passed       Class = "passed through"
	AdminOnly    Class = "admin only"
	Refused      Class = "refused"
)

// Route is one operation of Hindsight's API.
type Route struct {
	Method string
	// Pattern is the path in Hindsight's openapi.json.
	Pattern string
	Class   Class
	// Reason says why the operation is refused or kept to admins.
	Reason string
	// Public routes need no key, as on Hindsight. They return no bank's data.
	Public bool
	// Upload routes take a multipart form.
	Upload bool
	steers bool
	serve  handler
}

const (
	get   = http.MethodGet
	post  = http.MethodPost
	put   = http.MethodPut
	patch = http.MethodPatch
	del   = http.MethodDelete

	rawCopies = "it returns copies of text that the guard cannot trace or filter"
	outbound  = "it sends a bank's events to an address of the caller's choice"
	archives  = "an archive brings ready-made facts that the guard cannot score; import it on Hindsight itself, then run `memoryguard adopt`"
	aliases   = "a second name would put a bank out of reach of its quarantine and its keys' limits"
	removed   = "Hindsight has removed it"
)

// Routes classifies every operation of the pinned Hindsight release. ~ is a bank's path.
func Routes() []Route {
	return []Route{
		public("/health"),
		public("/health/ready"),
		public("/health/live"),
		public("/version"),
		pass(get, "/v1/bank-template-schema"),
		pass(get, "~/stats"),
		pass(get, "~/stats/memories-timeseries"),
		pass(get, "~/aliases"),
		pass(get, "~/audit-logs/stats"),
		pass(get, "~/llm-requests/stats"),
		pass(post, "~/health/llm"),
		pass(post, "~/memories/dry-run-extract"),

		write(post, "~/memories", retain),
		{Method: post, Pattern: expand("~/files/retain"), Class: GuardedWrite, Upload: true, serve: upload},
		write(patch, "~/documents/{document_id}", editDocument),
		write(del, "~/documents/{document_id}", deleteDocument),
		write(del, "~/memories", clearBank),
		write(del, "~", clearBank),
		write(put, "~", prompts(createBank)),
		write(post, "~/documents/{document_id}/reprocess", reprocess),
		write(post, "~/operations/{operation_id}/retry", retryOperation),
		write(del, "~/operations/{operation_id}", trigger),
		write(del, "~/operations/{operation_id}/delete", trigger),
		write(post, "~/consolidate", trigger),
		write(post, "~/consolidation/recover", trigger),
		write(del, "~/observations", trigger),
		write(del, "~/memories/{memory_id}/observations", trigger),
		write(post, "~/mental-models/{mental_model_id}/refresh", trigger),
		write(post, "~/mental-models/{mental_model_id}/clear", derived(trigger)),
		write(post, "~/entities/{entity_id}/regenerate", derived(trigger)),

		steering(patch, "~/memories/{memory_id}", editFact),
		steering(patch, "~", prompts(steer)),
		steering(patch, "~/config", prompts(steer)),
		steering(del, "~/config", trigger),
		steering(post, "~/import", steer),
		steering(post, "~/directives", steer),
		steering(patch, "~/directives/{directive_id}", prompts(steer)),
		steering(del, "~/directives/{directive_id}", trigger),
		steering(post, "~/mental-models", steer),
		steering(patch, "~/mental-models/{mental_model_id}", derived(steer)),
		steering(del, "~/mental-models/{mental_model_id}", trigger),
		steering(post, "~/knowledge-base/folders", steer),
		steering(post, "~/knowledge-base/pages", steer),
		steering(patch, "~/knowledge-base/nodes/{node_id}", derived(steer)),
		steering(del, "~/knowledge-base/nodes/{node_id}", trigger),
		steering(put, "~/profile", prompts(steer)),
		steering(post, "~/background", prompts(steer)),

		read(post, "~/memories/recall", recall),
		read(post, "~/reflect", reflect),
		read(get, "~/memories/list", browsing(listFacts)),
		read(get, "~/memories/{memory_id}", browsing(getFact)),
		read(get, "~/memories/{memory_id}/history", derived(factHistory)),
		read(get, "~/graph", browsing(graph)),
		read(get, "~/documents", listDocuments),
		read(get, "~/documents/{document_id}", browsing(ofDocument)),
		read(get, "~/documents/{document_id}/chunks", browsing(ofDocument)),
		read(get, "~/documents/{document_id}/history", ofDocument),
		read(get, "/v1/default/chunks/{chunk_id}", browsing(getChunk)),
		read(get, "~/operations", listOperations),
		read(get, "~/operations/{operation_id}", getOperation),
		read(get, "~/attachments/{attachment_id}", browsing(derived(forward))),
		read(get, "~/entities", derived(forward)),
		read(get, "~/entities/graph", derived(forward)),
		read(get, "~/entities/{entity_id}", derived(forward)),
		read(get, "~/tags", derived(forward)),
		read(get, "~/observations/scopes", derived(forward)),
		read(post, "~/consolidation-strategies/preview", derived(forward)),
		read(get, "~/mental-models", browsing(derived(forward))),
		read(get, "~/mental-models/{mental_model_id}", browsing(derived(forward))),
		read(get, "~/mental-models/{mental_model_id}/history", browsing(derived(forward))),
		read(post, "~/mental-models/{mental_model_id}/dry-run-refresh", browsing(derived(forward))),
		read(get, "~/knowledge-base/tree", derived(forward)),
		read(get, "~/knowledge-base/export", browsing(derived(forward))),
		read(get, "~/knowledge-base/search", browsing(derived(forward))),
		read(get, "~/knowledge-base/pages/{page_id}", browsing(derived(forward))),
		read(get, "/v1/default/banks", listBanks),
		read(get, "~/config", prompts(forward)),
		read(get, "~/profile", prompts(forward)),
		read(get, "~/export", prompts(forward)),
		read(get, "~/directives", prompts(forward)),
		read(get, "~/directives/{directive_id}", prompts(forward)),
		read(post, "~/prompts/preview", prompts(forward)),

		admin(get, "/metrics", "it describes every bank"),
		admin(get, "~/audit-logs", rawCopies),
		admin(get, "~/audit-logs/{log_id}", rawCopies),
		admin(get, "~/llm-requests", rawCopies),
		admin(post, "~/document-transfer/export", rawCopies),
		admin(post, "~/transfer/export", rawCopies),
		admin(get, "/v1/default/files/download/{key}", rawCopies),
		admin(post, "~/webhooks", outbound),
		admin(get, "~/webhooks", outbound),
		admin(patch, "~/webhooks/{webhook_id}", outbound),
		admin(del, "~/webhooks/{webhook_id}", outbound),
		admin(get, "~/webhooks/{webhook_id}/deliveries", outbound),
		admin(del, "~/aliases/{alias}", aliases),

		refuse(post, "~/aliases", aliases),
		refuse(patch, "~/aliases/{alias}", aliases),
		refuse(post, "~/document-transfer", archives),
		refuse(post, "~/transfer/import", archives),
		refuse(post, "~/clone", "a copy would have the bank's text without its lineage or its quarantine"),
		refuse(get, "~/document-transfer", removed),
	}
}

func expand(pattern string) string {
	return strings.Replace(pattern, "~", "/v1/default/banks/{bank_id}", 1)
}

func route(class Class, method, pattern string, serve handler) Route {
	return Route{Method: method, Pattern: expand(pattern), Class: class, serve: serve}
}

func write(method, pattern string, serve handler) Route {
	return route(GuardedWrite, method, pattern, serve)
}
func read(method, pattern string, serve handler) Route {
	return route(FilteredRead, method, pattern, serve)
}
func pass(method, pattern string) Route { return route(Passed, method, pattern, forward) }

func public(pattern string) Route {
	return Route{Method: get, Pattern: pattern, Class: Passed, Public: true, serve: forward}
}

func steering(method, pattern string, serve handler) Route {
	return Route{Method: method, Pattern: expand(pattern), Class: GuardedWrite, steers: true, serve: serve}
}

func admin(method, pattern, reason string) Route {
	return Route{Method: method, Pattern: expand(pattern), Class: AdminOnly, Reason: reason, serve: forward}
}

func refuse(method, pattern, reason string) Route {
	return Route{Method: method, Pattern: expand(pattern), Class: Refused, Reason: reason}
}
