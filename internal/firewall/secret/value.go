package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"memoryguard/internal/text/plaintext"
)

var (
	placeholder = regexp.MustCompile(`(?i)example|placeholder|change[-_ ]?(me|this|it)|replace[-_ ]?(me|this|with)|redacted|dummy|` +
		`(^|[^a-z])(your|insert|fake|sample|todo|not[-_ ]a[-_ ]real)([^a-z]|$)|[-_]here$|xxxx|\*\*\*|\.\.\.|00000000|^[<\[{].*[>\]}]$|^\$[{(A-Z]|\{\{|^%\w+%$|` +
		`^(my|test|dev|the|some|super)?[-_]?(secret|pass(word)?|token|(api)?[-_]?key|admin|test)+[-_]?(key|pass(word)?|token)?[-_]?(1|123|1234)?$|^abc123$`)
	hash       = regexp.MustCompile(`^(?:[0-9a-fA-F]{40}|[0-9a-fA-F]{64}|[0-9a-fA-F]{128})$`)
	namedHash  = regexp.MustCompile(`^(?:(?:sha\d+|md5|h1)[:-]|\$(?:2[aby]|argon2\w*|[156])\$|pbkdf2)`)
	notAValue  = regexp.MustCompile(`^(?:[a-z][a-z0-9+]*://|~?\.{0,2}/[\w.-]+/|[\w.-]+@[\w-]+\.[a-z]{2,}$|v?\d+(\.\d+)+|\d{4}-\d\d-\d\d|[a-z]+/[a-z0-9.+-]+$|[\^~]\d|[\w-]+\.[a-z]{2,4}$|arn:)`)
	label      = regexp.MustCompile(`^(?:\d{0,4}[A-Z]?[a-z]{0,16}\d{0,4}(?:[-_.:]|$))+$`)
	expression = regexp.MustCompile(`^[&*!]?[A-Za-z_][\w.]*(?:[(\[{<]|\?\.|::|->)|^[&*!]?[A-Za-z_]\w*(?:\.[A-Za-z_]\w{0,24})+[)!?]*$|^[A-Za-z_]\w*[)>\]]+$`)
)

// Placeholder reports whether a value only shows where a secret would go.
func Placeholder(value string) bool { return len(value) < 256 && placeholder.MatchString(value) }

func isHash(value string) bool { return hash.MatchString(value) }

// isLabel reports whether a value is words and small numbers, as people name things.
func isLabel(value string) bool { return label.MatchString(value) }

// isCode reports whether an unquoted value is a program's expression.
func isCode(value string) bool {
	return expression.MatchString(value) && IssuerOf(value) == nil && !strings.HasPrefix(value, "eyJ")
}

// Plausible reports whether a value could be a secret, and is no word, number,
// identifier, address or labelled hash.
func Plausible(value string) bool {
	const longNumber, longWord = 12, 20
	if len(value) < MinLength || namedHash.MatchString(value) || notAValue.MatchString(value) {
		return false
	}
	parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" _-", r) })
	switch {
	case !strings.ContainsFunc(value, unicode.IsLetter):
		return len(value) >= longNumber && len(parts) == 1
	case strings.ContainsFunc(value, func(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune("!@#$%^&*+=", r) }):
		return strings.Count(value, " ") < 2 || len(parts) <= 4 && !speaksOfSecrets(value)
	case len(parts) == 1:
		// Random letters change case far more often than an identifier does.
		return len(value) >= longWord && value == strings.ToLower(value) || len(words(value))*4 > len(value) && len(value) >= longNumber
	}
	// A passphrase is three words or more, and is neither a constant's name nor a message.
	return len(parts) >= 3 && len(parts) <= 8 && !strings.ContainsAny(value, "_.,:") && !speaksOfSecrets(value) &&
		(!strings.Contains(value, " ") || value == strings.ToLower(value))
}

func speaksOfSecrets(value string) bool {
	return slices.ContainsFunc(words(value), func(word string) bool {
		return plaintext.Among(word, passwordWords+" key token is must not the enter invalid required")
	})
}

// Tokens lists the words of a text that could be secrets, up to a limit.
func Tokens(text string, limit int) (tokens []string) {
	seen := map[string]bool{}
	for _, breaks := range []string{"\"'`<>(),;", "\"'`<>(),;=:&?/@"} {
		for token := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(breaks, r) }) {
			if token = strings.TrimRight(token, ".\\"); len(token) >= MinLength && len(token) <= 512 && !seen[token] {
				if seen[token] = true; len(tokens) < limit && Plausible(token) {
					tokens = append(tokens, token)
				}
			}
		}
	}
	return tokens
}

// Issuer is a well-known service that gives out credentials.
type Issuer struct {
	Name              string
	prefixes, domains string
	// Publishes is true if what is posted to the service may be read by others.
	Publishes bool
}

var issuers = []Issuer{
	{"github", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", "github.com githubusercontent.com ghcr.io", true},
	{"gitlab", "glpat-", "gitlab.com", true},
	{"stripe", "sk_live_ sk_test_ rk_live_ whsec_", "stripe.com", false},
	{"slack", "xoxb- xoxp- xoxa- xapp-", "slack.com", true},
	{"aws", "AKIA ASIA", "amazonaws.com", true},
	{"google", "AIza ya29.", "googleapis.com gcr.io pkg.dev", true},
	{"anthropic", "sk-ant-", "anthropic.com", false},
	{"openrouter", "sk-or-", "openrouter.ai", false},
	{"openai", "sk-", "openai.com", false},
	{"huggingface", "hf_", "huggingface.co", true},
	{"npm", "npm_", "", true},
	{"pypi", "pypi-", "", true},
	{"sendgrid", "SG.", "sendgrid.com", true},
	{"groq", "gsk_", "groq.com", false},
	{"hindsight", "hsk_", "vectorize.io", false},
}

// IssuerOf returns the issuer that a credential's prefix shows, or nil.
func IssuerOf(value string) *Issuer {
	const minLength = 20
	for i, issuer := range issuers {
		for prefix := range strings.FieldsSeq(issuer.prefixes) {
			if len(value) >= minLength && strings.HasPrefix(value, prefix) && !isLabel(value) {
				return &issuers[i]
			}
		}
	}
	return nil
}

// IssuerNamed returns the issuer that a name such as GITHUB_TOKEN starts with, or nil.
func IssuerNamed(name string) *Issuer {
	first := append(words(name), "")[0]
	if long, short := map[string]string{"gh": "github", "hf": "huggingface", "gemini": "google"}[first]; short {
		first = long
	}
	return issuerWhere(func(issuer Issuer) bool { return issuer.Name == first })
}

// IssuerAt returns the issuer that owns a host, or nil.
func IssuerAt(host string) *Issuer {
	return issuerWhere(func(issuer Issuer) bool {
		return slices.ContainsFunc(strings.Fields(issuer.domains), func(domain string) bool { return strings.HasSuffix("."+host, "."+domain) })
	})
}

func issuerWhere(match func(Issuer) bool) *Issuer {
	if i := slices.IndexFunc(issuers, match); i >= 0 {
		return &issuers[i]
	}
	return nil
}
