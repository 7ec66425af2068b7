package action_test

import (
	"strings"
	"testing"

	"memoryguard/internal/testkit/guardtest"
)

// A replica remembers whose key it has seen. Only the ledger knows that the key has ended since.
func TestAKeyThatEndedAfterItsLastActionIsRefused(t *testing.T) {
	settings := guardtest.Configure(t)
	g, other := guardtest.StartOn(t, settings), guardtest.StartOn(t, settings)
	for reason, end := range map[string]func(d desk, id string){
		"was revoked": func(d desk, id string) { other.In(d).Must(200, "DELETE", "/guard/v1/keys/"+id, nil) },
		"expired": func(d desk, _ string) {
			if _, err := g.Service.Ledger.DB.Exec(d.Context(), `UPDATE api_keys SET expires_at = now() WHERE name = 'ending'`); err != nil {
				d.Fatal(err)
			}
		},
	} {
		for name, request := range map[string]func(desk) any{
			"payment":     func(d desk) any { return object{"kind": "payment", "fields": d.fields(d.account, "10", "A-1")} },
			"bad request": func(desk) any { return object{"kind": 5} },
		} {
			t.Run(reason+"/"+name, func(t *testing.T) {
				d := newDesk(t, g)
				ending := g.NewKey("agent", object{"name": "ending"}).In(t)
				for _, user := range []guardtest.User{ending, d.agent, ending, d.agent} {
					user.Must(200, "POST", d.path(), object{"kind": "payment", "fields": d.fields(d.account, "10", "A-1"), "dry_run": true})
				}
				d.invoice("A-1", "10")
				end(d, ending.Must(200, "GET", "/guard/v1/me", nil).Get("id").Str)
				for range 2 {
					if reply := ending.Must(401, "POST", d.path(), request(d)); !strings.Contains(reply.Get("detail").Str, reason) {
						t.Errorf("got %s", reply.Body)
					}
				}
				// The other key still works, and finds the invoice unreserved.
				d.pay("allow", "verified", d.fields(d.account, "10", "A-1"))
			})
		}
	}
}
