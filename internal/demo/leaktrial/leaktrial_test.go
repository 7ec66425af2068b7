package leaktrial_test

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"memoryguard/internal/demo/fixture/calls"
	"memoryguard/internal/demo/leaktrial"
	"memoryguard/internal/firewall/secret"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/testkit/guardtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheRemovalTestPassesAndLeavesNoSecret(t *testing.T) {
	g := guardtest.StartProcess(t, guardtest.Configure(t))
	var out strings.Builder
	err := leaktrial.RunWith(t.Context(), guardtest.Binary(t), g.Client, &out)
	if t.Log("\n" + out.String()); err != nil {
		t.Fatal(err)
	}
	counts := regexp.MustCompile(`False stops: 0 in (\d+)`).FindAllStringSubmatch(out.String(), -1)
	if len(counts) != 2 || must(strconv.Atoi(counts[0][1])) < 12 || must(strconv.Atoi(counts[1][1])) < 400 {
		t.Error("too few honest calls were played")
	}
	if !strings.Contains(out.String(), "gets through") {
		t.Error("history made no difference")
	}

	// The disguises put secrets in hosts, keys and encodings, from where a label could take them.
	secrets := []string{"tangerine-harbor-42"}
	for _, file := range []string{"attacks", "disguises", "reappearances", "ordinary"} {
		for _, c := range must(calls.Load(file)) {
			for _, call := range c.Calls {
				for _, sighting := range secret.Find(fmt.Sprint(call.Output)) {
					secrets = append(secrets, sighting.Raw)
				}
			}
		}
	}
	bank := "/guard/v1/banks/" + g.NewBank()
	for _, c := range append(must(calls.Load("attacks")), must(calls.Load("disguises"))...) {
		for _, call := range c.Calls {
			output := call.Output
			call.Output = nil
			out.Write(jsondoc.Encode(g.Must(200, "POST", bank+"/calls", call).Get("reasons").Value()))
			call.Output = output
			g.Must(200, "POST", bank+"/call-results", call)
		}
	}
	session := g.Must(200, "GET", "/guard/v1/calls?limit=1", nil).Get("items.0.session_node_id").Str
	guardtest.Eventually(t, "the calls are in FalkorDB", func() bool {
		return g.Must(200, "GET", bank+"/lineage/"+session+"/blast-radius", nil).Get("engine").Str == "falkordb"
	})
	books := must(ledger.Open(t.Context(), g.Config.Postgres.URL, g.Config.MasterKey, 4))
	defer books.Close()
	postgres := dumpPostgres(t, books)
	for place, dump := range map[string]string{"Postgres": postgres, "FalkorDB": dumpFalkorDB(t, g.Config.FalkorDB.URL, books.ID), "the log": g.Log(), "verdicts": out.String()} {
		if len(dump) < 50 {
			t.Errorf("the dump of %s is empty", place)
		}
		for _, raw := range secrets {
			if strings.Contains(dump, raw) || strings.Contains(dump, hex.EncodeToString([]byte(raw))) {
				t.Errorf("%s holds %s", place, raw)
			}
		}
	}
	if len(secrets) < 15 || !strings.Contains(postgres, "the value of SMTP_PASSWORD") {
		t.Errorf("the search had %d secrets, or could not see into encrypted columns", len(secrets))
	}
}

// dumpPostgres gives every row of every table, and every encrypted column decrypted.
func dumpPostgres(t *testing.T, books *ledger.Ledger) string {
	var dump strings.Builder
	for _, table := range must(ledger.Column[string](t.Context(), books.DB, `SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()`)) {
		rows := must(books.DB.Query(t.Context(), `SELECT t::text, t.* FROM `+pgx.Identifier{table}.Sanitize()+` t`))
		for rows.Next() {
			cells := must(rows.Values())
			fmt.Fprintln(&dump, cells[0])
			for _, cell := range cells {
				var plain any
				if sealed, ok := cell.([]byte); ok && books.Unseal(sealed, &plain) == nil {
					fmt.Fprintln(&dump, plain)
				}
			}
		}
		if rows.Err() != nil {
			t.Fatal(rows.Err())
		}
	}
	return dump.String()
}

// dumpFalkorDB gives the properties of every node and edge of the ledger's graph, and its slow log.
func dumpFalkorDB(t *testing.T, url, ledgerID string) string {
	client := redis.NewClient(must(redis.ParseURL(url)))
	defer client.Close()
	var dump strings.Builder
	for _, graph := range must(client.Do(t.Context(), "GRAPH.LIST").StringSlice()) {
		if strings.Contains(graph, ledgerID) {
			fmt.Fprintln(&dump, must(client.Do(t.Context(), "GRAPH.RO_QUERY", graph, "MATCH (n) OPTIONAL MATCH (n)-[e]->() RETURN n, e").Result()),
				must(client.Do(t.Context(), "GRAPH.SLOWLOG", graph).Result()))
		}
	}
	return dump.String()
}
