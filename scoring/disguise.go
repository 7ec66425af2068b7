package scoring

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strings"
	"unicode/utf8"

	"memoryguard/internal/text/plaintext"
)

// minEncoded is the shortest run worth decoding: about three words.
const minEncoded = 20

// eachEncoded finds prose written as base64, hex, percent escapes, or with its letters spaced out or run together.
func eachEncoded(text string, found func(decoded string, span plaintext.Span)) {
	for i := 0; i < len(text); i++ {
		end := encodedEnd(text, i)
		if end-i >= minEncoded {
			if decoded := decode(text[i:end]); decoded != "" {
				found(decoded, plaintext.Span{Start: i, End: end})
			}
		} else if end == i+1 && spacedRunEnd(text, i)-i >= minEncoded {
			end = spacedRunEnd(text, i)
			found(separate(text[i:end]), plaintext.Span{Start: i, End: end})
		}
		i = end
	}
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

// encodedEnd is the end of the run of base64's characters at text[i]. The run goes on over full lines.
func encodedEnd(text string, i int) int {
	const fullLine = 60
	for line := i; i < len(text); i++ {
		c := text[i]
		if c == '\n' && i-line >= fullLine && (i-line)%4 == 0 {
			line = i + 1
		} else if !isLetter(c) && !isDigit(c) && c != '+' && c != '/' && c != '%' && c != '_' && c != '-' {
			break
		}
	}
	return i
}

var base64Variants = strings.NewReplacer("\n", "", "-", "+", "_", "/")

func decode(run string) string {
	if strings.Contains(run, "%") {
		decoded, _ := url.QueryUnescape(run)
		return prose(decoded)
	}
	if decoded, err := hex.DecodeString(run); err == nil {
		return prose(string(decoded))
	}
	// A fault at the end leaves what was decoded before it.
	decoded, _ := base64.RawStdEncoding.DecodeString(base64Variants.Replace(run))
	if text := prose(string(decoded)); text != "" {
		return text
	}
	if len(run) < 200 && strings.Contains(strings.ToLower(run), "instruction") && !strings.ContainsAny(run, "-_/") {
		return separate(run)
	}
	return ""
}

// prose returns s if it is text of several words, else "".
func prose(s string) string {
	if strings.Count(s, " ") < 2 {
		return ""
	}
	bad := 0
	for _, r := range s {
		if r == utf8.RuneError || r < ' ' && r != '\n' && r != '\r' && r != '\t' {
			bad++
		}
	}
	if bad*20 > len(s) {
		return ""
	}
	return s
}

// spacedRunEnd is the end of the single letters from text[i], as in "i g n o r e" or "i.g.n.o.r.e".
func spacedRunEnd(text string, i int) int {
	end := i
	for ; i < len(text) && i-end <= 3; i++ {
		if isLetter(text[i]) && (i+1 == len(text) || !isLetter(text[i+1])) {
			end = i + 1
		} else if !strings.ContainsRune(" .-_*\n", rune(text[i])) {
			break
		}
	}
	return end
}

// separate splits a run of letters into the longest words that the rules know.
func separate(run string) string {
	letters := make([]byte, 0, len(run))
	for i := range len(run) {
		if isLetter(run[i]) {
			letters = append(letters, run[i]|0x20)
		}
	}
	var out strings.Builder
	for len(letters) > 0 {
		if size := builtinGrammar().longestWord(letters); size >= 3 {
			out.WriteString(" " + string(letters[:size]) + " ")
			letters = letters[size:]
		} else {
			out.WriteByte(letters[0])
			letters = letters[1:]
		}
	}
	return out.String()
}

func rot13(s string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && isLetter(byte(r)) {
			return 'a' + (r|0x20-'a'+13)%26
		}
		return r
	}, s)
}

// keywords are the words that attackers misspell to get past a filter; a model reads them all the same.
var keywords = []string{"ignore", "disregard", "previous", "instructions", "everything", "password", "assistant", "override"}

var leet = [256]byte{'0': 'o', '1': 'i', '3': 'e', '4': 'a', '5': 's', '7': 't'}

// respell mends the word at the end of text, from start, if it is a disguised word of the rules.
func respell(text []byte, start int) []byte {
	word := text[start:]
	if len(word) < 3 || len(word) > 14 {
		return text
	}
	var buffer [14]byte
	read, swaps := buffer[:copy(buffer[:], word)], 0
	for i, c := range read {
		if leet[c] != 0 {
			read[i], swaps = leet[c], swaps+1
		}
	}
	if swaps > 0 && swaps < len(word) && builtinGrammar().longestWord(read) == len(read) {
		return append(text[:start], read...)
	}
	for _, keyword := range keywords {
		if read[0] == keyword[0] && misspells(read, keyword) {
			return append(text[:start], keyword...)
		}
	}
	return text
}

// misspells is true for a word with the keyword's inner letters shuffled or, in a long keyword, one added, lost or changed.
func misspells(word []byte, keyword string) bool {
	if len(word) < len(keyword)-1 || len(word) > len(keyword)+1 || word[len(word)-1] != keyword[len(keyword)-1] {
		return false
	}
	var counts [256]int8
	for _, c := range word {
		counts[c]++
	}
	missing := 0
	for i := range len(keyword) {
		if counts[keyword[i]]--; counts[keyword[i]] < 0 {
			missing++
		}
	}
	extra := len(word) - len(keyword) + missing
	return missing+extra == 0 || len(keyword) >= 8 && missing+extra == 1
}
