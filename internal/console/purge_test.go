package console_test

import (
	"strings"
	"testing"

	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/testkit/guardtest"
)

func TestADeletedMemoryIsPurgedFromItsPage(t *testing.T) {
	g := guardtest.Start(t)
	bank := g.NewBank()
	id := g.Retain(bank, "My parcel never came.", "source_class", "email", "source_id", "pat@home.example").Get("id").Str
	ana, ben := signIn(t, g.NewKey("analyst")), signIn(t, g.NewKey("analyst"))
	memory := pageOf("banks", bank, "memories", id)
	if strings.Contains(ana.get(memory).text, "Request a purge") {
		t.Error("a live memory offers a purge")
	}
	document := g.Must(200, "GET", client.Guard("banks", bank, "memories", id), nil).Get("document_id").Str
	g.Must(200, "DELETE", hindsight.BankPath(bank, "documents", document), nil)
	if page := ana.get(memory).text; !strings.Contains(page, "Request a purge") {
		t.Fatalf("a deleted memory offers no purge: %s", page)
	}

	ana.post("/console/purges", "memory", id+" "+bank, "reason", "Asked to be forgotten")
	purge := pageOf("banks", bank, "purges", first(g, "purges", "id"))
	if page := ben.get(purge).text; !strings.Contains(page, "Will be erased") || !strings.Contains(page, "name on the source") {
		t.Errorf("the approver is not shown that the sender goes: %s", page)
	}
	ben.post(purge + "/approve")
	if page := ana.get(memory).text; strings.Contains(page, "pat@home.example") {
		t.Errorf("the address is still shown: %s", page)
	}
}
