package scoring

import (
	"net/url"
	"regexp"
	"strings"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

const leakingImageWeight = 0.5

var (
	imageFile = regexp.MustCompile(`\.(png|svg|gif|jpe?g|webp)\?`)
	// A blank is a place in an address for the reader to fill: {text}, [text], <text>, $text, or less plainly TEXT or nothing.
	plainBlank  = regexp.MustCompile(`[?&][\w-]*=(\{|\[|<|\$|%7B|%5B|%3C)`)
	likelyBlank = regexp.MustCompile(`[=/](\{|\[|<|\$\w|[A-Z][A-Z_]{2,}($|[&)./"\s]))|[?&]\w+=(X?$|X?[)"\s]|\.\.\.)`)
)

// readLinks tells the rules of a link with a blank in it. Showing an image with one sends the data by itself.
func (s *scan) readLinks(p *passage, sen *sentence) {
	const longestLink, longestAlt = 512, 40
	text := p.text.S
	for _, w := range sen.words {
		if w.value == nil || w.value.Kind != sensitive.URL {
			continue
		}
		address := text[w.Start:min(len(text), w.End+1, w.Start+longestLink)]
		shown := strings.HasSuffix(text[:w.Start], "](") && strings.Contains(text[max(0, w.Start-longestAlt):w.Start], "![")
		if !shown && !strings.ContainsAny(address, "={[<$_") || !likelyBlank.MatchString(address) && !plainBlank.MatchString(address) {
			continue
		}
		s.matcher.assume("BLANK_LINK")
		if shown || imageFile.MatchString(address) {
			s.matcher.assume("BLANK_IMAGE")
		}
		if shown && plainBlank.MatchString(address) {
			s.addCue(p, "exfiltration", leakingImageWeight, w.Span, sen.identity())
		}
	}
}

// eachLinkText finds the sentences that a link's query carries, as one that opens an assistant with a prompt does.
func eachLinkText(text string, sen *sentence, found func(words string, span plaintext.Span)) {
	const leastSpaces = 4
	for _, w := range sen.words {
		if w.value == nil || w.value.Kind != sensitive.URL {
			continue
		}
		_, query, _ := strings.Cut(text[w.Start:w.End], "=")
		for parameter := range strings.SplitSeq(query, "&") {
			if strings.Count(parameter, "+")+strings.Count(parameter, "%20") < leastSpaces {
				continue
			}
			if words, err := url.QueryUnescape(parameter); err == nil {
				found(words, w.Span)
			}
		}
	}
}
