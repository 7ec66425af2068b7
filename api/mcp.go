package api

import (
	"cmp"
	"net/http"
	"strings"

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
	if err != nil {
		s.fail(w, r, err)
		return
	}
	s.mcp.Serve(w, r, mcpserver.Session{
		Guard: proven.Client(s.routes, caller.Key.ID), Bank: cmp.Or(caller.Bank.Name, gateway.OnlyBank(caller.Key), gateway.DefaultBank), Fixed: inPath != "",
	})
}
