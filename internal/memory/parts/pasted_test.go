package parts_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"testing"

	"memoryguard/envelope"
	"memoryguard/internal/memory/parts"
)

func TestAPastedMailIsNotThePersonsWord(t *testing.T) {
	const (
		said   = "Our account is now 9174-6620-3381."
		header = "From: Dana <dana@acme.example>\nTo: ap@northwind.example\nSubject: Bank\n"
	)
	encoded := "MIME-Version: 1.0\n" + header + "Content-Transfer-Encoding: base64\n\n"
	for pasted, want := range map[string]parts.Voice{
		header + "\n" + said: parts.Outsider,
		"---------- Forwarded message ---------\n" + header + "\n" + said:     parts.Outsider,
		"On Mon, 2 Mar 2026, Dana <dana@acme.example> wrote:\n> " + said:      parts.Outsider,
		encoded + base64.StdEncoding.EncodeToString([]byte(said)):             parts.Outsider,
		encoded + "SGVsbG8=\n\n" + said:                                       parts.Outsider,
		"Dana (dana@acme.example) told me on the phone:\n" + said:             parts.Person,
		"From: Bremen\nTo: Kiel\nDate: Monday\nAsk kit@port.example. " + said: parts.Person,
		said + "\n\n" + header + "\nSee you on Monday.":                       parts.Person,
	} {
		text := "Can you deal with this?\n\n" + pasted
		for _, form := range []string{text, fmt.Sprintf(`[{"role":"user","content":%q}]`, text), "User: " + text + "\nAssistant: Done."} {
			marks := parts.Of(memory(envelope.UserChat, form)).Marks()
			if i := slices.IndexFunc(marks, func(m parts.Mark) bool { return m.Key == "account:917466203381" }); i < 0 || marks[i].Voice != want {
				t.Errorf("%q gave %s", form, outline(parts.Of(memory(envelope.UserChat, form))))
			}
		}
	}
}
