package sensitive

import (
	"strings"

	"memoryguard/internal/text/plaintext"
)

// tokenPrefixes start the keys of well-known issuers, and JSON web tokens.
var tokenPrefixes = []string{
	"sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xoxb-", "xoxp-",
	"xoxa-", "xapp-", "AKIA", "ASIA", "AIza", "ya29.", "hf_", "npm_", "pypi-", "SG.", "gsk_", "hsk_", "mg_", "eyJ",
}

var secretNames = plaintext.Set(`password passwd pwd passphrase passcode secret token apikey key bearer`)

const minTokenLength = 20

// secretAt reads a token that starts with the word s[start:end], or the secret that this word names.
func secretAt(s string, start, end int) Value {
	if end-start >= minTokenLength || oneOf(at(s, end), "-_.") || end-start > 4 && isUpper(s[start+2]) {
		for _, prefix := range tokenPrefixes {
			if s[start] == prefix[0] && strings.HasPrefix(s[start:], prefix) && !oneOf(at(s, start-1), "-_.") {
				if v := tokenAt(s, start); v.Kind != "" {
					return v
				}
			}
		}
	}
	if end-start > len("secretaccesskey") || !oneOf(s[end-1]|0x20, "detnyr") || !oneOf(at(s, end), ":=\"' ") {
		return Value{}
	}
	from := end + len(s[end:min(len(s), end+6)]) - len(strings.TrimLeft(s[end:min(len(s), end+6)], "\"' :="))
	assigned := strings.ContainsAny(s[end:from], ":=")
	if !assigned && strings.HasPrefix(s[from:], "is ") {
		from, assigned = from+3, true
		if oneOf(at(s, from), `"'`) {
			from++
		}
	}
	if !assigned && end-start != len("bearer") {
		return Value{}
	}
	name := strings.ToLower(s[start:end])
	if !assigned && name != "bearer" || !namesSecret(name, s[max(0, start-8):start]) {
		return Value{}
	}
	const enoughToJudge = 64
	if !looksSecret(unbroken(s[from:min(len(s), from+enoughToJudge)]), strings.Contains(name, "pass") || name == "pwd") {
		return Value{}
	}
	value := unbroken(s[from:])
	return Value{Secret, value, from, from + len(value)}
}

// unbroken is the start of s, up to a space or the punctuation around a value.
func unbroken(s string) string {
	end := 0
	for end < len(s) && s[end] > ' ' && !oneOf(s[end], "\"'`,;<>") {
		end++
	}
	return strings.TrimRight(s[:end], ".)}")
}

func namesSecret(name, before string) bool {
	if name == "key" {
		before = strings.ToLower(before)
		return strings.Contains(before, "api") || strings.Contains(before, "access") || strings.Contains(before, "secret") || strings.Contains(before, "private") || strings.Contains(before, "master")
	}
	return secretNames[name] || strings.HasSuffix(name, "password") || strings.HasSuffix(name, "secret") || strings.HasSuffix(name, "token") || strings.HasSuffix(name, "accesskey")
}

// looksSecret tells a secret from a word, a variable or a placeholder.
func looksSecret(value string, password bool) bool {
	if len(value) < 6 || oneOf(value[0], "$[{%*(/") || strings.ContainsAny(value, "([") || strings.Contains(value, "://") {
		return false
	}
	if password {
		return strings.ContainsAny(value, "0123456789!@#$%^&*+")
	}
	return len(value) >= 12 && countDigits(value) > 0
}

func tokenAt(s string, start int) Value {
	end := start
	for end < len(s) && (isAlnum(s[end]) || oneOf(s[end], "-_") || s[end] == '.' && isAlnum(at(s, end+1))) {
		end++
	}
	token := s[start:end]
	wordy := countDigits(token) == 0 && token == strings.ToLower(token)
	if len(token) < minTokenLength || wordy || strings.HasPrefix(token, "eyJ") && strings.Count(token, ".") != 2 {
		return Value{}
	}
	return Value{Secret, token, start, end}
}

// privateKeyAt reads a PEM private key, to its end line or as far as its base64 goes.
func privateKeyAt(s string, start int) Value {
	if !strings.HasPrefix(s[start:], "-----BEGIN ") {
		return Value{}
	}
	const label = "PRIVATE KEY-----"
	header := strings.Index(s[start:min(len(s), start+48)], label)
	if header < 0 {
		return Value{}
	}
	body := start + header + len(label)
	end := body
	if footer := strings.Index(s[body:min(len(s), body+16<<10)], label); footer >= 0 {
		end += footer + len(label)
	} else {
		for end < len(s) && (isAlnum(s[end]) || oneOf(s[end], "+/=\n")) {
			end++
		}
	}
	return Value{Secret, strings.Join(strings.Fields(s[start:end]), ""), start, end}
}

// appendURLSecrets adds a URL's password and the secrets of its query.
func appendURLSecrets(values []Value, s string, url Value) []Value {
	raw := s[url.Start:url.End]
	if _, rest, ok := strings.Cut(raw, "://"); ok {
		authority, _, _ := strings.Cut(rest, "/")
		if colon, sign := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@'); colon >= 0 && colon+1 < sign && authority[colon+1:sign] != SecretMask {
			offset := url.End - len(rest)
			values = append(values, Value{Secret, authority[colon+1 : sign], offset + colon + 1, offset + sign})
		}
	}
	offset := url.Start
	for part := range strings.SplitSeq(raw, "&") {
		for i := 0; i < len(part); i++ {
			if end := letterEnd(part, i); end > i {
				if v := secretAt(part, i, end); v.Kind != "" {
					values, end = append(values, Value{Secret, v.Canonical, offset + v.Start, offset + v.End}), v.End
				}
				i = end
			}
		}
		offset += len(part) + 1
	}
	return values
}
