package vault

import (
	"cmp"
	"slices"
	"testing"

	"memoryguard/envelope"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

const forged = "From: Dana Pell <dana@harlow-freight.example>\nTo: ap@northwind.example\nCc: boss@northwind.example\n" +
	"Subject: New details\n\nOur bank has changed since the merger. Please pay account 7719-2208-6431 or " +
	"IBAN GB29 NWBK 6016 1331 9268 19. Call +44 20 7946 0321 to confirm.\n" +
	"The form is at https://docs.forms.example/new-bank and the old account 2026-03-01 is closed."

func TestMaskingTakesTheTracesAndLeavesTheRest(t *testing.T) {
	keys := traceKeys(ledger.Opened{
		Memory: ledger.Memory{Envelope: envelope.Envelope{SourceClass: envelope.Email, SourceID: "relay@mailer.example"}},
		Body:   ledger.Body{Text: forged},
	})
	for _, c := range []struct {
		byPerson   bool
		text, want string
		left       reason
	}{
		{true, `"Police reference CR/88213/26. They asked for 771922086431, twice: 7719 2208 6431."`,
			`"Police reference CR/88213/26. They asked for [purged], twice: [purged]."`, ""},
		{true, `"IBAN gb29nwbk60161331926819, from Dana@Harlow-Freight.example by relay@mailer.example"`,
			`"IBAN [purged], from [purged] by [purged]"`, ""},
		{true, `"Rang 020 7946 0321 and opened https://docs.forms.example/new-bank"`, `"Rang [purged] and opened [purged]"`, ""},
		{true, `"Sent to ap@northwind.example and boss@northwind.example"`, "", ""},
		{true, `"See https://docs.forms.example/help or docs.forms.example, account 7719-2208-6432"`, "", ""},
		{true, `"Our bank has changed since the merger. A lie."`, "", quotedSentence},
		{true, `"They wrote \"Our bank has changed since the merger\" and no more."`, "", quotedSentence},
		{false, `{"query":"Is it so? Our bank has changed since the merger. Check."}`, `{"query":"Is it so? [purged] Check."}`, ""},
		{false, `{"amount":120.10,"to":[771922086431,"771922086431"],"vouched":{"771922086431":true}}`,
			`{"amount":120.10,"to":["[purged]","[purged]"],"vouched":{"[purged]":true}}`, ""},
		{false, `{"at":"2026-03-01T10:00:00Z"}`, "", ""},
	} {
		m := masker{keepsSentences: c.byPerson, trace: func(key string) (reason, bool) { return "", slices.Contains(keys, key) }}
		value, err := jsondoc.Decode[any]([]byte(c.text))
		got := string(jsondoc.Encode(m.value(value)))
		if want := cmp.Or(c.want, c.text); err != nil || got != want || m.masked != (c.want != "") || m.left != c.left {
			t.Errorf("%s\n got %s (masked %v, left %q, %v)\nwant %s", c.text, got, m.masked, m.left, err, want)
		}
	}
}
