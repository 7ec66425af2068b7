package secret

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"memoryguard/internal/text/plaintext"
)

// words splits snake_case, kebab-case and camelCase.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; !unicode.IsLetter(r) {
			r = ' '
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(spaced.String())
}

const (
	passwordWords = "password passwd pass pwd pw passphrase passcode pgpassword secret apikey secretkey credential credentials"
	stageWords    = "prod production live staging stage dev test old new base value"
	openKeys      = "cache sort primary foreign partition idempotency object row map lookup index unique routing translation i n " +
		"project issue storage redis s query dedup hash host gpg site license"
	openTokens = "page next continuation pagination sync cancel cancellation csrf xsrf design eos bos pad unk mask start end"
)

// lastWords gives the word that says what a name holds, and the one before it.
func lastWords(name string) (before, last string) {
	list := words(name)
	for len(list) > 1 && plaintext.Among(list[len(list)-1], stageWords) {
		list = list[:len(list)-1]
	}
	list = append([]string{"", ""}, list...)
	return list[len(list)-2], list[len(list)-1]
}

// IsName reports whether a setting or variable is named like a secret.
func IsName(name string) bool {
	before, last := lastWords(name)
	switch {
	case name == "PWD" || isPublicName(name):
		return false
	case last == "key":
		return isStrongName(name) || before != "" && !plaintext.Among(before, openKeys) && name == strings.ToUpper(name)
	case strings.HasSuffix(last, "token"):
		return true
	}
	return plaintext.Among(last, passwordWords+" auth pat") || strings.HasSuffix(last, "password") || strings.HasSuffix(last, "secret")
}

// isStrongName is for names under which even bare hex is a key and no hash.
func isStrongName(name string) bool {
	before, last := lastWords(name)
	return plaintext.Among(last, passwordWords) || strings.HasSuffix(last, "password") ||
		plaintext.Among(last, "key token") && plaintext.Among(before, "api access secret private auth master signing encryption app client account")
}

// isPublicName is for names that sound secret and are not.
func isPublicName(name string) bool {
	before, last := lastWords(name)
	return last == "secret" && plaintext.Among(before, "pull existing tls") || last == "token" && plaintext.Among(before, openTokens) || slices.ContainsFunc(words(name), func(word string) bool { return plaintext.Among(word, "public publishable anon") })
}

func isAddressName(name string) bool {
	_, last := lastWords(name)
	return plaintext.Among(last, "url uri dsn host hostname endpoint server domain addr registry pghost")
}

func prefix(name string) string {
	if list := words(name); len(list) > 1 {
		return list[0]
	} else if strings.HasPrefix(name, "PG") {
		return "pg"
	}
	return ""
}

// Brand is the word of a name that may be its service's: "ledgerly" in LEDGERLY_API_KEY.
func Brand(name string) string {
	const generic = "admin auth access client database email mail smtp master private root server service session signing user " +
		"refresh bearer deploy backup encryption webhook redis postgres mysql mongo internal"
	if brand := prefix(name); len(brand) > 3 && !plaintext.Among(brand, generic+" "+stageWords+" "+passwordWords) {
		return brand
	}
	return ""
}

var (
	secretFile = regexp.MustCompile(`(?i)(^|/)(\.env([.*_-][^/]*)?|[^/]+\.env|\.envrc|\.netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|\.vault-token|` +
		`id_(rsa|dsa|ecdsa|ed25519|\*)[^/.]*|[^/]*\.(p12|pfx|jks|keystore|tfstate)|` +
		`([^/]*(server|client|priv|secret|master|sign|tls|ssl|root|prod|dev|api|jwt|\.)[^/]*|ca)\.key|[^/]*(key|private)[^/]*\.pem|credentials(\.json|\.toml)?|` +
		`secrets?\.(ya?ml|json|toml)|service[-_]account[^/]*\.json|\.(ssh|aws|gnupg|kube)(/\*)?|\.kube/config|\.docker/config\.json|` +
		`\.config/gh/hosts\.yml|proc/[^/]+/environ|etc/shadow|memoryguard/hook[^/]*\.json)$`)
	exampleFile = regexp.MustCompile(`(?i)[._-](example|sample|template|dist|tmpl|defaults)(\.\w+)?$|^(example|sample)[._-]`)
)

// toolFile is where common tools keep their credentials.
var toolFile = regexp.MustCompile(`(?i)(^|/)(\.dev\.vars(\.[^/]+)?|\.secrets|\.flaskenv|local\.settings\.json|wp-config\.php|` +
	`(terraform|secrets?|[^/]+\.auto)\.tfvars(\.json)?|[^/]*\.tfstate\.backup|\.terraformrc|credentials\.tfrc\.json|` +
	`\.my\.cnf|\.s3cfg|\.boto|\.htpasswd|\.dockercfg|\.sentryclirc|\.databrickscfg|rclone\.conf|kubeconfig(\.ya?ml)?|` +
	`[^/]*[._]credentials\.json|client_secret[^/]*\.json|oauth_creds\.json|\.?(codex|composer)/auth\.json|\.claude\.json|` +
	`huggingface/token|[^/]*\.(kdbx|ppk|p8)|run/secrets(/.+)?|memoryguard-data/env)$`)

// IsFile reports whether a file or folder holds secrets by convention.
func IsFile(file string) bool {
	return (secretFile.MatchString(file) || toolFile.MatchString(file)) && !IsExampleFile(file) &&
		!strings.Contains(strings.ToLower(path.Base(file)), "pub")
}

// IsExampleFile reports whether a file documents settings, and so holds placeholders.
func IsExampleFile(file string) bool { return exampleFile.MatchString(path.Base(file)) }
