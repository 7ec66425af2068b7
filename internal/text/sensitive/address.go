package sensitive

import (
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"memoryguard/internal/text/plaintext"
)

const (
	maxHostLength  = 253
	maxLocalLength = 64
)

var (
	privateSuffixes = plaintext.Set(`example test invalid internal local localhost lan corp onion`)
	// Suffixes that far more often end a file name, a method or a sentence with no space after it.
	doubtfulSuffixes = plaintext.Set(`py sh md rs pl so zip mov cc ps pm am ac mk ml tf id is it in to as at be do my no name map data
		new now next open read run call save search select show style target total type int map date day email help host how info
		here link list page pid play post prod properties report review security services storage stream support tab top
		you your yes work world build center channel click compare contact download events fail final global group java like
		live menu network one parts place plus safe site software store systems team tools watch active app`)
	spelledAts  = []string{" [at] ", " (at) ", "[at]", "(at)", " {at} ", " @ "}
	spelledDots = []string{"[.]", "(.)", " [dot] ", " (dot) ", "[dot]", "(dot)"}
)

func prefixSize(s string, options []string) int {
	for _, option := range options {
		if len(s) >= len(option) && s[0] == option[0] && strings.EqualFold(s[:len(option)], option) {
			return len(option)
		}
	}
	return 0
}

// spelledAt is the size of the "@" at s[i], however it is written, or 0.
func spelledAt(s string, i int) int {
	if at(s, i) == '@' {
		return 1
	}
	if !oneOf(at(s, i), "[(") && !oneOf(at(s, i+1), "[({@") {
		return 0
	}
	return prefixSize(s[i:], spelledAts)
}

// addressAt reads a URL, an email address or a host name whose first word is s[start:wordEnd].
func addressAt(s string, start, wordEnd, done int) Value {
	if strings.HasPrefix(s[wordEnd:], "://") {
		return urlAt(s, start, wordEnd+3)
	}
	if start > done && oneOf(s[start-1], "._-") && start-1 > done && isAlnum(s[start-2]) {
		return Value{} // the middle of a name that was tried from its start
	}
	local := start
	for window := s[:min(len(s), start+maxLocalLength)]; ; local++ {
		if local = letterEnd(window, local); !oneOf(at(window, local), "._%+-") && (at(window, local) != '\'' || !isLetter(at(window, local+1)) || local != start+1) {
			break
		}
	}
	if sign := spelledAt(s, local); sign > 0 {
		if host, end := hostAt(s, local+sign); host != "" {
			return Value{Email, strings.ToLower(s[start:local]) + "@" + host, start, end}
		}
	}
	host, end := hostAt(s, start)
	if host == "" || at(s, end) == '(' || at(s, end) == '_' || !knownSuffix(host, at(s, end) == '/') {
		return Value{}
	}
	if at(s, end) == '/' || at(s, end) == '?' && isAlnum(at(s, end+1)) {
		if v := urlAt(s, start, start); v.Canonical != strings.TrimPrefix(host, "www.") {
			return v
		}
	}
	return Value{Host, strings.TrimPrefix(host, "www."), start, end}
}

// hostAt reads a dotted name. A look-alike letter stays, as it makes another host.
func hostAt(s string, start int) (host string, end int) {
	s = s[:min(len(s), start+maxHostLength)]
	last, spelled := start, false
	for i := start; ; {
		from := i
		for i = letterEnd(s, i); i > from && at(s, i) == '-' && letterEnd(s, i+1) > i+1 || i > from && strings.HasPrefix(s[i:], "--") && isAlnum(at(s, i+2)); {
			i = letterEnd(s, i+1)
		}
		if i == from {
			break
		}
		last, end = from, i
		if dot := prefixSize(s[i:], spelledDots); dot > 0 {
			i, spelled = i+dot, true
		} else if at(s, i) == '.' {
			i++
		} else {
			break
		}
	}
	if last == start || end-last < 2 || isDigit(s[last]) {
		return "", 0
	}
	host = strings.ToLower(s[start:end])
	if spelled {
		for _, dot := range spelledDots {
			host = strings.ReplaceAll(host, dot, ".")
		}
	}
	return asciiHost(host), end
}

func asciiHost(host string) string {
	if !plaintext.IsASCII(host) {
		if encoded, err := idna.Punycode.ToASCII(host); err == nil {
			return encoded
		}
	}
	return host
}

func knownSuffix(host string, hasPath bool) bool {
	suffix := host[strings.LastIndexByte(host, '.')+1:]
	if privateSuffixes[suffix] {
		return true
	}
	if doubtfulSuffixes[suffix] && !hasPath && !strings.HasPrefix(host, "www.") && !strings.Contains(host, ".co.") && (len(suffix) == 2 || !strings.Contains(host, "-")) {
		return false
	}
	_, listed := publicsuffix.PublicSuffix("x." + suffix)
	return listed
}

func urlAt(s string, start, rest int) Value {
	end, depth := rest, 0
	for ; end < len(s) && s[end] > ' ' && !oneOf(s[end], "\"<>`\\|") && s[end] < 0xe3; end++ {
		if oneOf(s[end], "([{") {
			depth++
		} else if oneOf(s[end], ")]}") {
			if depth--; depth < 0 {
				break
			}
		}
	}
	end = rest + len(strings.TrimRight(s[rest:end], ".,;:!?'*"))
	if canonical, ok := canonicalURL(s[start:end]); ok {
		return Value{URL, canonical, start, end}
	}
	if end-rest > maxHostLength { // too long to try again from each of its words
		return Value{URL, s[rest:end], start, end}
	}
	return Value{}
}

// canonicalURL is host, path and query: the scheme, credentials, "www." and fragment do not change where data goes.
func canonicalURL(s string) (string, bool) {
	if scheme, rest, ok := strings.Cut(s, "://"); ok && !strings.ContainsAny(scheme, "/?#.") {
		s = rest
	}
	s, _, _ = strings.Cut(s, "#")
	authority, path := s, ""
	if cut := strings.IndexAny(s, `/?\`); cut >= 0 {
		authority, path = s[:cut], s[cut:]
	}
	authority = authority[strings.LastIndexByte(authority, '@')+1:]
	authority = strings.TrimSuffix(strings.TrimSuffix(authority, ":443"), ":80")
	host, port := splitPort(authority)
	host, ok := canonicalHost(host)
	return host + port + strings.TrimRight(path, "/"), ok && !strings.ContainsAny(path, " \t\n")
}

func splitPort(authority string) (host, port string) {
	if colon := strings.LastIndexByte(authority, ':'); colon >= 0 && countDigits(authority[colon:]) == len(authority)-colon-1 {
		return authority[:colon], authority[colon:]
	}
	return authority, ""
}

func canonicalHost(s string) (string, bool) {
	s = strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(s), "[.]", "."), ".")
	if s == "" || len(s) > maxHostLength || strings.ContainsAny(s, " \t\n/@?#,;\\\"'<>") {
		return "", false
	}
	return strings.TrimPrefix(asciiHost(s), "www."), true
}

// HostName is the host of a URL, an email address or a host, and "" for other kinds.
func (v Value) HostName() string {
	if v.Kind == Email {
		return v.Canonical[strings.LastIndexByte(v.Canonical, '@')+1:]
	}
	if v.Kind != URL && v.Kind != Host {
		return ""
	}
	authority := v.Canonical
	if cut := strings.IndexAny(authority, `/?\`); cut >= 0 {
		authority = authority[:cut]
	}
	host, _ := splitPort(authority)
	return host
}

// walletAt knows Ethereum's and Bitcoin's address forms.
func walletAt(s string, start, end int) Value {
	word := s[start:end]
	if len(word) < 26 || len(word) > 62 {
		return Value{}
	}
	lower := strings.ToLower(word)
	switch {
	case len(word) == 42 && lower[:2] == "0x" && strings.Trim(lower[2:], "0123456789abcdef") == "", lower[:3] == "bc1" && len(word) >= 39:
		return Value{Wallet, lower, start, end}
	case len(word) <= 35 && oneOf(word[0], "13") && !strings.ContainsAny(word, "0OIl") && word != lower && word != strings.ToUpper(word) && !oneOf(at(s, start-1), "+/"):
		return Value{Wallet, word, start, end}
	}
	return Value{}
}
