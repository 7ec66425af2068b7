package api

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"strings"
	"sync"

	"memoryguard/internal/client/proven"
	"memoryguard/internal/gateway"
	"memoryguard/internal/hindsight/mcpserver"
)

const mcpPrefix = "/mcp/"

// serveMCP answers /mcp and /mcp/BANK, which name their bank as Hindsight's do.
func (s *server) serveMCP(w http.ResponseWriter, r *http.Request) {
	exchangeOf(r).route = "/mcp"
	inPath, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path+"/", mcpPrefix), "/")
	parameters := map[string]string{}
	if bank := cmp.Or(inPath, r.Header.Get("X-Bank-Id")); bank != "" {
		parameters["bank"] = bank
	}
	caller, err := s.authenticate(r, parameters, false)
	var body []byte
	if err == nil {
		body, err = readJSON(w, r, s.Config.Limits.BodyBytes)
	}
	if err != nil {
		s.fail(w, r, err)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	// A tool's own request holds the same text, and takes over the share of the budget.
	handOver := sync.OnceFunc(exchangeOf(r).share.release)
	defer handOver()
	routes := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handOver()
		s.routes.ServeHTTP(w, r)
	})
	s.mcp.Serve(w, r, mcpserver.Session{
		Guard: proven.Client(routes, caller.Key.ID), Bank: cmp.Or(caller.Bank.Name, gateway.OnlyBank(caller.Key), gateway.DefaultBank), Fixed: inPath != "",
	})
}
