package secret

import (
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strings"

	"memoryguard/internal/text/plaintext"
)

// Printing is what a call shows of where its output comes from.
type Printing struct {
	// Variables and Files are those whose content it prints, and Selects the names that it picks out of them.
	Variables, Files, Selects []string
	// Environment is true if it prints all variables.
	Environment bool
	// Mixed is true if other programs print beside it.
	Mixed bool
	// Literal is the call's own text, which the output may repeat.
	Literal string
}

// openWords end the names of settings that stand among secrets and are none.
const openWords = "id name user username email sub region zone bucket port version env environment project namespace " +
	"path dir file model level mode database db arn crt cert"

var (
	// linePrefix is a line number, or the field in which a secret store puts the value.
	linePrefix   = regexp.MustCompile(`^\d+[→\t]|^"?(?:[Vv]alue|SecretString|accessToken)"?:\s`)
	settingLine  = regexp.MustCompile(`^[\w./-]+[=:].*[^=]|^[\w.-]*_\w*=$|^[#\[]`)
	identifier   = regexp.MustCompile(`^[0-9a-fA-F-]+$`)
	constantName = regexp.MustCompile(`^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$`)
	fileName     = regexp.MustCompile(`^[\w./-]+\.[a-z]{1,5}$`)
)

// Bare returns the secrets that an output shows without their names, as printenv NAME or grep NAME | cut do.
func (p Printing) Bare(output string) (found []Sighting) {
	const mostLines = 200
	output = colourCode.ReplaceAllString(output, "")
	lines := bareLines(output)
	if len(lines) > mostLines || strings.Contains(output, "-----BEGIN") {
		return nil
	}
	name, holdsSecrets := p.subject(output, len(lines) == 1)
	if !holdsSecrets {
		return nil
	}
	onlyVariables := len(p.Files) == 0 && !p.Environment && len(p.Selects) == 0 && !p.Mixed
	// Under its own name, and with nothing else printed, a secret may look like a label or a hash.
	certain := name != "" && (!p.Mixed || len(lines) == 1 && len(p.Selects) > 0)
	var values []string
	for _, line := range lines {
		whole := certain && len(lines) == 1
		if whole || !strings.ContainsAny(line, " \t") && !settingLine.MatchString(line) {
			values = append(values, line)
		}
	}
	if onlyVariables && strings.Contains(p.Literal, "${") {
		// echo puts the value among the command's own words.
		values = append(values, Tokens(output, mostLines)...)
	}
	if slices.ContainsFunc(p.Variables, IsName) && !p.Mixed {
		// A secret store may print each value under its name, but encoded.
		for _, named := range Find(output) {
			values = append(values, named.Raw)
		}
	}
	for _, value := range values {
		for _, raw := range []string{value, fromBase64(value)} {
			if couldBeBare(raw, certain) && !strings.Contains(p.Literal, raw) {
				found = append(found, Sighting{Raw: raw, Value: Canonical(raw), Name: name})
			}
		}
	}
	return found
}

// subject reports whether the output is taken from secrets, and gives the name if it is one secret's.
func (p Printing) subject(output string, oneLine bool) (name string, holdsSecrets bool) {
	variables := slices.DeleteFunc(slices.Clone(p.Variables), func(name string) bool { return !IsName(name) })
	secretSource := len(variables) > 0 || p.Environment || slices.ContainsFunc(p.Files, IsFile)
	// Among other programs' lines, those of a file cannot be told without a name.
	unmistakable := secretSource && (len(variables) > 0 || !p.Mixed)
	if at := slices.IndexFunc(p.Selects, IsName); at >= 0 {
		name = p.Selects[at]
		nameIsCut := !strings.Contains(strings.ToLower(output), strings.ToLower(name))
		return name, nameIsCut && (secretSource || oneLine && (isStrongName(name) || name == strings.ToUpper(name)))
	}
	switch {
	case len(p.Selects) > 0:
		return "", unmistakable && !slices.ContainsFunc(p.Selects, isOpenName)
	case len(variables) == len(p.Variables) && len(variables) > 0 && len(p.Files) == 0 && !p.Environment:
		return variables[0], true
	case len(p.Files) == 1 && len(p.Variables) == 0 && oneLine:
		if name = strings.TrimSuffix(path.Base(p.Files[0]), ".txt"); IsName(name) {
			return name, true
		}
	}
	return "", unmistakable
}

func isOpenName(name string) bool {
	list := append([]string{""}, words(name)...)
	return isAddressName(name) || isPublicName(name) || plaintext.Among(list[len(list)-1], openWords)
}

func bareLines(output string) (lines []string) {
	for line := range strings.Lines(output) {
		line = linePrefix.ReplaceAllString(strings.TrimSpace(line), "")
		if line = strings.Trim(strings.TrimSuffix(line, `",`), " \t\"'"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func couldBeBare(value string, certain bool) bool {
	const shortID = 12
	switch {
	case len(value) > maxLength || len(Canonical(value)) < MinLength || !Plausible(value) || Placeholder(value):
		return false
	case hostName.MatchString(value) || fileName.MatchString(value):
		return false
	case identifier.MatchString(value):
		return certain && len(value) > shortID
	}
	return certain || !isLabel(value) && !isCode(value) && !constantName.MatchString(value)
}

// fromBase64 returns the line of text that a value encodes, as Kubernetes' secrets do, or "".
func fromBase64(value string) string {
	data, err := base64.StdEncoding.DecodeString(value)
	text := strings.TrimSuffix(string(data), "\n")
	if err != nil || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return ""
	}
	return text
}

// Folded is the form in which a host name would carry a canonical secret, or "" if that is no other
// form, or is too short to tell from a word.
func Folded(value string) string {
	const shortest, longestHost = 8, 253
	if folded := strings.ToLower(value); folded != value && len(folded) >= shortest && len(folded) <= longestHost {
		return folded
	}
	return ""
}
