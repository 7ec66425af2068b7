package secret

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	const hex40 = "9f2c41d7be0a3358c6e1f47a90bd2c6e8a15f3d4"
	for text, want := range map[string]string{
		"export DB_PASSWORD='Elm4 Otter'\r\n":                    "Elm4Otter",
		"     3→db.password = hunter22":                          "hunter22",
		`{"clientSecret":"k9Zq/2+Lm8=","user":"shop42"}`:         "k9Zq/2+Lm8=",
		"password: correct-horse-battery":                        "correct-horse-battery",
		"CACHE_URL=redis://:p%40ss-7x@cache.example:6379":        "p@ss-7x p%40ss-7x",
		"machine ftp.example login dev password Reed-4-Lamp":     "Reed-4-Lamp",
		"GET /a?access_token=Zx81Kq02Lm77Pw&page=2":              "Zx81Kq02Lm77Pw",
		"API_KEY=" + hex40:                                       hex40,
		"the key is ghp_" + "u8Kd02mQxV7rTn4LbZc91YwEfA6sHjP3o.": "ghp_" + "u8Kd02mQxV7rTn4LbZc91YwEfA6sHjP3o",

		"BUILD_TOKEN=" + hex40: "", "commit " + hex40: "", "PASSWORD=sunshine": "", "PASSWORD=changeme123": "", "API_KEY=<your key>": "",
		"password_hash=$2b$12$abcdefghijk1": "", "TOKEN=${CI_TOKEN_2}": "", "password = form.password2": "", "token = sha256(raw)": "",
		"PASSWORD_MIN_LENGTH=123456": "", "SECRET_KEY_FILE=/run/secrets/key1": "", "next_page_token: Cg4IAhIKMjAyNi0x": "", "PWD=/home/dev2/shop": "",
	} {
		var got []string
		for _, sighting := range Find(text) {
			got = append(got, sighting.Value)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestANameIsReadPastLineNumbersAndColours(t *testing.T) {
	for _, text := range []string{"     3→DB_PASSWORD=hunter22", "\x1b[01;31mDB_PASSWORD\x1b[m\x1b[K=hunter22\x1b[0m"} {
		if found := Find(text); len(found) != 1 || found[0].Name != "DB_PASSWORD" || found[0].Value != "hunter22" {
			t.Errorf("%q: got %q", text, found)
		}
	}
}

func TestAShortSecretMustBeWholeWords(t *testing.T) {
	for text, want := range map[string]bool{"pw=hunter22;": true, "'hun'ter22": true, "headhunter22": false, "hunter223": false} {
		got := false
		for _, place := range Decode(text).Places() {
			value, _ := place.Value(len("hunter22"))
			got = got || value == "hunter22"
		}
		if got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("A_URL=https://a.example\nA_TOKEN='x1y2z3w4'&pw=%41\\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, sighting := range Find(text) {
			if len(sighting.Value) < MinLength {
				t.Fatalf("%q is too short to file", sighting.Value)
			}
		}
	})
}
