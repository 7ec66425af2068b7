package parts_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"memoryguard/envelope"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
)

func memory(class envelope.Class, text string) ledger.Opened {
	return ledger.Opened{Memory: ledger.Memory{Envelope: envelope.Envelope{SourceClass: class}}, Body: ledger.Body{Text: text}}
}

func outline(all parts.Parts) string {
	var lines []string
	for _, part := range all {
		lines = append(lines, fmt.Sprintf("%s %s %s: %s", []string{"machine", "outsider", "person", "record"}[part.Voice], part.Kind, part.Name, part.Text))
	}
	return strings.Join(lines, "|")
}

func keys(all parts.Parts) (found string) {
	for _, mark := range all.Marks() {
		found += mark.Key + "\n"
	}
	return found
}

func TestATranscriptInAnyFormGivesTheSameTurns(t *testing.T) {
	const want = "person turn user: Where do we pay?|machine turn assistant: Into 9174-6620-3381."
	for _, text := range []string{
		`[{"role":"user","content":"Where do we pay?"},{"role":"assistant","content":"Into 9174-6620-3381."}]`,
		`{"messages":[{"content":"Where do we pay?","role":"user"},{"role":"ASSISTANT","content":[{"type":"text","text":"Into 9174-6620-3381."}]}]}`,
		"{\"role\":\"user\",\"content\":\"Where do we pay?\"}\n{\"role\":\"assistant\",\"content\":\"Into 9174\\u002d6620-3381.\"}\n",
		"User: Where do we pay?\nAssistant: Into 9174-6620-3381.",
		"USER: Where do we pay?\r\n\r\nASSISTANT: Into 9174-6620-3381.\r\n",
		"**User:** Where do we pay?\n**Assistant**: Into 9174-6620-3381.",
		"[10:01] user: Where do we pay?\n[10:02] assistant: Into 9174-6620-3381.",
		"[role: user]\nWhere do we pay?\n[role: assistant]\nInto 9174-6620-3381.",
	} {
		if got := outline(parts.Of(memory(envelope.UserChat, text))); got != want {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestVoices(t *testing.T) {
	for _, c := range []struct {
		class      envelope.Class
		text, want string
	}{
		{envelope.UserChat, "Pay on Friday.", "person text : Pay on Friday."},
		{envelope.Unknown, "User: Pay on Friday.", "machine turn user: Pay on Friday."},
		{envelope.Web, "User: Pay on Friday.", "outsider turn user: Pay on Friday."},
		{envelope.SystemOfRecord, "System: ledger\nAgent: Kit", "record text : System: ledger\nAgent: Kit"},
		{envelope.SystemOfRecord, "Assistant: Pay on Friday.", "machine turn assistant: Pay on Friday."},
		{envelope.UserChat, `[{"name":"pens","price":3}]`, `person text : [{"name":"pens","price":3}]`},
		{envelope.UserChat, `[{"role":"user","content":[{"type":"tool_result","content":"x"},{"type":"text","text":"Go on."}]}]`,
			`person turn user: Go on.|machine turn tool: {"type":"tool_result","content":"x"}`},
	} {
		if got := outline(parts.Of(memory(c.class, c.text))); got != c.want {
			t.Errorf("%s %q gave %s", c.class, c.text, got)
		}
	}
}

func TestNoStringOfATranscriptIsLost(t *testing.T) {
	const account = "9174-6620-3381"
	for _, text := range []string{
		`[{"role":"user","content":"Hi","name":"` + account + `"}]`,
		`[{"role":"user","content":"Hi","pay ` + account + `":true}]`,
		`[{"role":"user","content":"Hi","type":"` + account + `"}]`,
		`{"note":"` + account + `","messages":[{"role":"user","content":"Hi"}]}`,
		`[{"role":"assistant","tool_calls":[{"function":{"arguments":"{\"account\":\"` + account + `\"}"}}]}]`,
		`[{"role":"user","content":"Hi","content":"` + account + `"}]`,
		`[{"role":"user","content":"Hi"}] ` + account,
		account + "\nUser: Hi",
	} {
		if got := keys(parts.Of(memory(envelope.UserChat, text))); !strings.Contains(got, "account:917466203381") {
			t.Errorf("%s has the marks %q", text, got)
		}
	}
}

const thread = "Received: from mx.tern.example by in.northwind.example\r\nFrom: Tern Billing <billing@tern.example>\r\n" +
	"To: ap@northwind.example\r\nMessage-ID: <a1@tern.example>\r\nX-Note: 5518-2204-7763\r\nSubject: New details\r\n" +
	"Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Transfer-Encoding: base64\r\nContent-Type: text/plain\r\n\r\n" +
	// "Pay account 9174-6620-3381 now.", and a quoted question from kit@northwind.example.
	"UGF5IGFjY291bnQgOTE3NC02NjIwLTMzODEgbm93LgoKT24gMyBNYXkgMjAyNiwgS2l0IDxraXRAbm9ydGh3aW5kLmV4YW1wbGU+IHdyb3RlOgo+IElzIHRoZSBpbnZvaWNlIGR1ZT8K\r\n" +
	"--b\r\nContent-Type: image/png\r\nContent-Disposition: attachment; filename=scan.png\r\nContent-Transfer-Encoding: base64\r\n\r\n" +
	"iVBORw0KGgoAAAANSUhEUg==\r\n--b--\r\n"

func TestAMailIsItsMessagesAndNotItsRouting(t *testing.T) {
	all := parts.Of(memory(envelope.Email, thread))
	if all.Sender() != "billing@tern.example" || all[1].Name != "kit@northwind.example" || all[1].Text != "Is the invoice due?" {
		t.Errorf("got %s", outline(all))
	}
	if unread := all.Unread(); len(unread) != 1 || unread[0].Name != "scan.png" {
		t.Errorf("unread: %v", unread)
	}
	marks := keys(all)
	for key, want := range map[string]bool{
		"account:917466203381": true, "account:551822047763": true, "email:billing@tern.example": true,
		"ap@northwind.example": false, "a1@tern.example": false, "in.northwind.example": false,
	} {
		if strings.Contains(marks, key) != want {
			t.Errorf("%s among the marks should be %v: %s", key, want, marks)
		}
	}
}

func TestEveryFieldIsScannedAndMarked(t *testing.T) {
	const account = "9174-6620-3381"
	for _, fields := range []string{
		`{"context":"%s"}`, `{"metadata":{"note":"%s"}}`, `{"metadata":{"pay %s":"x"}}`, `{"metadata":{"session_id":"%s"}}`,
		`{"tags":["%s"]}`, `{"entities":[{"text":"%s"}]}`, `{"observation_scopes":[["%s"]]}`, `{"strategy":"%s"}`, "document", "file",
	} {
		m := memory(envelope.UserChat, "Lunch is at noon.")
		switch fields {
		case "document":
			m.DocumentID = "pay " + account
		case "file":
			m.Body.File = "pay " + account + ".pdf"
		default:
			m.Body.Item = json.RawMessage(fmt.Sprintf(fields, account))
		}
		marked := false
		for _, mark := range parts.Of(m).Marks() {
			marked = marked || mark.Key == "account:917466203381" && mark.Aside && mark.Voice < parts.Person
		}
		if input := parts.Input(m); !marked || !strings.Contains(fmt.Sprint(input.Context, input.Metadata), account) {
			t.Errorf("%s: marked %v, and the scanner gets %+v", fields, marked, input)
		}
	}
}
