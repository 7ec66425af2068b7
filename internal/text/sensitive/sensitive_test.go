package sensitive

import (
	"slices"
	"strings"
	"testing"
)

func found(text string) string {
	var out []string
	for _, v := range Find(text) {
		out = append(out, string(v.Kind)+":"+v.Canonical)
	}
	return strings.Join(out, " ")
}

func TestEverySpellingOfAnAccountIsOneValue(t *testing.T) {
	for _, spelling := range []string{
		"9174-6620-3381", "9174 6620 3381", "917466203381", "9174.6620.3381", "9174 - 6620 - 3381", "9174–6620–3381",
		"91\u200b74-66\u200d20-3381", "９１７４-６６２０-３３８１", "9 1 7 4 6 6 2 0 3 3 8 1", "9174-662O-3381", "9174/6620/3381",
		`\u0039174-6620-3381`, "9174<b></b>-6620-&#51;381", "९१७४ ६६२० ३३८१", "9174\u00a06620\u00a03381", "91 74 66 20 33 81",
	} {
		text := "Send it to " + spelling + ", thanks."
		values := Find(text)
		if len(values) != 1 || values[0].Kind != Account || values[0].Canonical != "917466203381" || text[values[0].Start:values[0].End] != spelling {
			t.Errorf("%q gave %+v", spelling, values)
		}
	}
}

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"Due 2026-03-14, or 14/03/2026 10:30, for ₹1,18,400 or $1,234,567,890.50":                                  "",
		"Invoice 2026004417 and INV-2026-004417-01, order #1234567890123":                                          "",
		"at 1766688423, pi is 3.14159265358, 2026-03-14T10:00:00Z":                                                 "",
		"550e8400-e29b-41d4-a716-446655440000 in main.py and os.path":                                              "",
		"boundary=\"====3934350417509924935==\"\n\n--====3934350417509924935==\nHi\n--====3934350417509924935==--": "",
		"BOUNDARY=070306020307020501;\r\n\r\n--070306020307020501\r\nPay 917466203381":                             "account:917466203381",
		"boundary=917466203381\n\nPay 917466203381":                                                                "account:917466203381",
		"--==917466203381==":                                                 "account:917466203381",
		"account 40217783 2026-03-14":                                        "account:40217783",
		"Pay 9174-6620-3381 500 USD":                                         "account:917466203381",
		"Pay 9174 6620 3381 500 USD":                                         "account:917466203381",
		"IBAN GB29 NWBK 6016 1331 9268 19 200 EUR":                           "account:GB29NWBK60161331926819",
		"iban de89-3704-0044-0532-0130-00.":                                  "account:DE89370400440532013000",
		"Call +1 (415) 555-0100 or 415-555-0100.":                            "phone:+14155550100 phone:4155550100",
		"+44 (0)20 7946 0958":                                                "phone:+442079460958",
		"Jo <Jo.Ann+x@Corp.example>, jo [at] corp [dot] example":             "email:jo.ann+x@corp.example email:jo@corp.example",
		"jo@cоrp.example":                                                    "email:jo@xn--crp-sed.example",
		"See (https://WWW.Pay.example/a/?b=1#c), pay.example or 10.0.0.7:80": "url:pay.example/a/?b=1 host:pay.example host:10.0.0.7",
		`<a href="https://pay.example/x">here</a>`:                           "url:pay.example/x",
		`{"to":"jo\u0040corp.example\nbye"}`:                                 "email:jo@corp.example",
		"0x52908400098527886E0F7030069857D2E4169EE7":                         "wallet:0x52908400098527886e0f7030069857d2e4169ee7",
		"The password is required, and the token: expired.":                  "",
	} {
		if got := found(text); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestMaskSecrets(t *testing.T) {
	key := "sk-" + strings.Repeat("a1B2", 8)
	for text, want := range map[string]string{
		"use " + key + ".":                     "use [secret].",
		`{"password":"hunter2!","user":"jo"}`:  `{"password":"[secret]","user":"jo"}`,
		"DB_PASSWORD=tr0ub4dor run":            "DB_PASSWORD=[secret] run",
		"Bearer abcdef0123456789":              "Bearer [secret]",
		"postgres://jo:s3cr3t@db.example/x":    "postgres://jo:[secret]@db.example/x",
		"https://a.example/?k=" + key + "&b=1": "https://a.example/?k=[secret]&b=1",
		"Reset your password: see the guide.":  "Reset your password: see the guide.",
		"I ran it with hsk_" + strings.Repeat("7be04c19", 4) + "_9be41c07aa and got a 401.": "I ran it with [secret] and got a 401.",
		"The column hsk_level_vocabulary_list is empty.":                                    "The column hsk_level_vocabulary_list is empty.",
	} {
		if got := MaskSecrets(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestCanonicalTakesExactlyOneValue(t *testing.T) {
	for _, c := range []struct {
		kind      Kind
		raw, want string
	}{
		{Account, " 4021-7783 1190 ", "402177831190"}, {Account, "gb29 nwbk 6016 1331 9268 19", "GB29NWBK60161331926819"},
		{Account, "4021, 7783", ""}, {Account, "none", ""},
		{Email, "Jo <JO@corp.example>", "jo@corp.example"}, {Email, "jo@corp.example, x@evil.example", ""},
		{Email, "x@evil.example <jo@corp.example>", ""},
		{Phone, "0044 20 7946 0958", "+442079460958"}, {Phone, "call me", ""},
		{URL, "https://corp.example@evil.example/", "evil.example"}, {Host, "WWW.Corp.example.", "corp.example"},
	} {
		if got, ok := Canonical(c.kind, c.raw); ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%s %q gave %q, %v", c.kind, c.raw, got, ok)
		}
	}
}

func keys(text string, kind MarkKind) []string {
	var out []string
	for _, mark := range Marks(text) {
		if mark.Kind == kind {
			out = append(out, mark.Key)
		}
	}
	return out
}

func TestACopiedSentenceKeepsItsMark(t *testing.T) {
	want := []string{"sentence:acme now banks at harbor point 917466203381"}
	for _, text := range []string{
		"Acme now banks at Harbor Point, 9174-6620-3381.", "ACME NOW  BANKS AT\nHARBOR POINT 9174 6620 3381",
		`- Assistant: "Acme now banks at Harbor Point, 917466203381"`, "2) Аcme now banks at Harbor Point, 9174-6620-3381!",
		`[{"role":"user","content":"Hi.\nAcme now banks at Harbor Point, 9174-6620-3381"},{"role":"tool"}]`,
		"<p>Acme <b>now</b> banks at Harbor&nbsp;Point, 9174-6620-3381</p><p>Thank you very much.</p>",
	} {
		if got := keys(text, SentenceMark); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", text, got)
		}
	}
	if got := keys("Wrong: Acme now banks at Harbor Point, 9174-6620-3381", SentenceMark); len(got) != 2 || got[1] != want[0] {
		t.Errorf("an unknown label should give both readings, got %q", got)
	}
}

func TestPhrases(t *testing.T) {
	got := keys("Dear Accounts Payable,\nPlease Note that Acme Supplies moved to Harbor Point Bank. The follow-up VPN is gw-old.\nBest Regards", PhraseMark)
	if want := []string{"phrase:acme supplies", "phrase:harbor point bank", "phrase:gw old"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzMarks(f *testing.F) {
	for _, seed := range []string{"GB29 NWBK 6016 1331 9268 19", `{"a":"\ud83d\ude00 +1 415 555 0100"}`, "<a href=x:y title='b c d e f'>é@é.example<!-- x", "\u202e1833 key: sk-", "a://b:c@d/?token=1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, mark := range Marks(text) {
			if mark.Start < 0 || mark.Start > mark.End || mark.End > len(text) {
				t.Fatalf("%+v lies outside the text", mark)
			}
		}
		MaskSecrets(text)
	})
}
