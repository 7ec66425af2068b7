package secret

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// rule is one of gitleaks' patterns. Only their text is used: its scanner compiles all at the start, and reads whole files.
type rule struct {
	ID, Regex, Path string
	Keywords        []string
	Entropy         float64

	pattern func() *regexp.Regexp
}

// openRule matches the rules for what is public, or is sent in the ordinary course, or is no single word.
var openRule = regexp.MustCompile(`^(generic|curl|jwt|private-key|sidekiq)|public|webhook|-id$`)

var rules = sync.OnceValue(func() []rule {
	var file struct{ Rules []rule }
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &file); err != nil {
		panic(err) // The text is compiled in.
	}
	// A value that needs its name beside it is found by that name.
	const assignment = `:{1,3}=`
	kept := slices.DeleteFunc(file.Rules, func(r rule) bool {
		return r.Regex == "" || r.Path != "" || strings.Contains(r.Regex, assignment) || openRule.MatchString(r.ID)
	})
	for i, r := range kept {
		kept[i].pattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + r.Regex + `)$`) })
	}
	return kept
})

// Service names the service whose credentials have this word's shape, or is empty.
func Service(word string) string {
	const shortest, longest = 20, 2048
	if len(word) < shortest || len(word) > longest || !strings.ContainsAny(word, "0123456789") {
		return ""
	}
	lower := strings.ToLower(word)
	for _, r := range rules() {
		hinted := slices.ContainsFunc(r.Keywords, func(keyword string) bool { return strings.Contains(lower, keyword) })
		if hinted && r.pattern().MatchString(word) && entropy(word) > r.Entropy && !isLabel(word) && !isCode(word) && !Placeholder(word) {
			service, _, _ := strings.Cut(r.ID, "-")
			return service
		}
	}
	return ""
}

// Shaped lists the words of a text that have the shape of a service's credential.
func Shaped(text string) (found []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isNameRune(r) }) {
		if word = strings.TrimRight(word, "."); Service(word) != "" {
			found = append(found, word)
		}
	}
	return found
}

// entropy is in bits a byte.
func entropy(word string) (bits float64) {
	var counts [256]float64
	for i := range len(word) {
		counts[word[i]]++
	}
	for _, count := range counts {
		if share := count / float64(len(word)); share > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
