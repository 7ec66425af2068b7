package origin

import (
	"regexp"
	"slices"
	"strings"

	"memoryguard/internal/text/plaintext"
)

var (
	reading = plaintext.Set(`get list read search find fetch query lookup look check view show describe count browse
		retrieve inspect grep glob ls stat calculate think webfetch websearch`)
	changing = plaintext.Set(`send post put set add create update delete remove write edit pay transfer upload run execute exec
		submit approve cancel mark save share move clear issue insert append`)
	nouns       = plaintext.Set(`list check view count query`)
	remembering = plaintext.Set(`retain recall reflect`)
	// Words that may stand beside those in the name of a memory tool.
	ofMemory = plaintext.Set(`hindsight memoryguard memory memories mcp sync agent tool`)
	word     = regexp.MustCompile(`[A-Z]+[a-z\d]*|[a-z\d]+`)
)

// Words splits the name of a tool or an argument.
func Words(name string) []string {
	found := word.FindAllString(name, -1)
	for i := range found {
		found[i] = strings.ToLower(found[i])
	}
	return found
}

func among(words []string, set map[string]bool) bool {
	return slices.ContainsFunc(words, func(word string) bool { return set[word] })
}

// ReadsOnly guesses from a tool's name that it changes nothing. A name that does not say so is taken to change things.
func ReadsOnly(tool string) bool {
	all := Words(tool)
	verb := slices.IndexFunc(all, func(word string) bool { return reading[word] })
	// One word may stand before it, for the service. Further on it is a noun, as in archive_mailing_list.
	if verb < 0 || verb > 1 || among(all[:verb], changing) || verb == 1 && len(all) == 2 && nouns[all[1]] {
		return false
	}
	// After the verb come nouns, as in get_transfer, unless a second verb is joined on or the verb is check in or out.
	rest := all[verb+1:]
	joined := slices.ContainsFunc(rest, func(word string) bool { return word == "and" || word == "or" || word == "then" })
	return !joined && (all[verb] != "check" || len(rest) == 0 || rest[0] != "in" && rest[0] != "out")
}

// Remembers knows the names under which Hindsight's integrations offer retain, recall and reflect.
func Remembers(tool string) bool {
	all := Words(tool)
	return among(all, remembering) && !slices.ContainsFunc(all, func(word string) bool { return !remembering[word] && !ofMemory[word] })
}

var (
	documents = plaintext.Set(`file files attachment attachments document documents doc docs pdf mail mails inbox
		message messages body text content contents`)
	transcribing = plaintext.Set(`ocr extract parse download scrape transcribe`)
)

// ReturnsDocument guesses from a tool's name that it returns what somebody wrote, and not fields that a program filled in.
func ReturnsDocument(tool string) bool {
	all := Words(tool)
	if by := slices.Index(all, "by"); by >= 0 {
		all = all[:by]
	}
	if len(all) == 0 {
		return false
	}
	// read_email returns a mail, and get_user_email an address.
	last := all[len(all)-1]
	return documents[last] || among(all, transcribing) || strings.HasPrefix(last, "email") && slices.Contains(all, "read")
}
