// Package lookalike tells which spellings a hurried reader takes for each other.
package lookalike

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
)

// alphabets are the letters that pass for Latin ones in either case, and are mapped in any word.
// Stored marks and record keys are spelled with them, so a change here needs a migration.
var alphabets = func() map[rune]rune {
	from := []rune("аеорсухіјѕԁһӏԛԝкмтвнαεορνικτυχβηζμɑɡıᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ")
	const to = "aeopcyxijsdhlqwkmtbhaeopviktuxbhzmagiabcdefghijklmnoprstuvwyz"
	table := map[rune]rune{'Ν': 'n', 'Υ': 'y'}
	for i, r := range from {
		table[r] = rune(to[i])
	}
	return table
}()

// Latin gives text in lower case, with the letters that pass for Latin ones as those. In a word that has
// a plain Latin letter, that is every letter of another script that Unicode lists as confusable.
func Latin(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for text != "" {
		end := strings.IndexFunc(text, endsWord)
		if end == 0 {
			_, end = utf8.DecodeRuneInString(text)
		} else if end < 0 {
			end = len(text)
		}
		mixed := strings.ContainsFunc(text[:end], isPlainLetter)
		for _, r := range text[:end] {
			out.WriteRune(latin(r, mixed))
		}
		text = text[end:]
	}
	return out.String()
}

// Ideographs and kana stand beside Latin words without a space.
func endsWord(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsDigit(r) || r >= 0x3000 && r < 0xa000
}

func isPlainLetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }

func latin(r rune, inLatinWord bool) rune {
	lower := unicode.ToLower(r)
	if r < utf8.RuneSelf {
		return lower
	}
	for _, form := range [...]rune{r, lower} {
		if letter, ok := alphabets[form]; ok {
			return letter
		}
	}
	if inLatinWord && !unicode.Is(unicode.Latin, r) {
		if like := confusables.Skeleton(string(r)); len(like) == 1 && isPlainLetter(rune(like[0])) {
			return unicode.ToLower(rune(like[0]))
		}
	}
	return lower
}

var plainShapes = strings.NewReplacer("rn", "m", "vv", "w", "0", "o", "1", "l", "i", "l", "5", "s")

// Skeleton is what words without accents look like when run together: Latin, and also "rn" as "m" and "0" as "o".
func Skeleton(words ...string) string {
	var out strings.Builder
	for _, word := range words {
		out.WriteString(Latin(word))
	}
	return plainShapes.Replace(out.String())
}

// Edit is a kind of typing mistake.
type Edit int

// The edits. None also stands for more than one.
const (
	None Edit = iota
	Swapped
	Doubled
	Other // a letter added, dropped or changed
)

// Slip returns the single edit that turns one name into the other.
func Slip(first, second string) Edit {
	a, b := []rune(first), []rune(second)
	if len(a) < len(b) {
		a, b = b, a
	}
	i := 0
	for i < len(b) && a[i] == b[i] {
		i++
	}
	switch {
	case i == len(a):
		return None
	case len(a) == len(b) && i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && slices.Equal(a[i+2:], b[i+2:]):
		return Swapped
	case slices.Equal(a[i+1:], b[i:]) && i > 0 && a[i] == a[i-1]:
		return Doubled
	case slices.Equal(a[i+1:], b[i:]), len(a) == len(b) && slices.Equal(a[i+1:], b[i+1:]):
		return Other
	}
	return None
}

// Slips gives the names that Slip finds one edit away, but for those with a letter added that is not a plain Latin one.
// Looking each up takes the same time however many names are known.
func Slips(name string) iter.Seq[string] {
	const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789"
	return func(yield func(string) bool) {
		letters := []rune(name)
		for i := range len(letters) + 1 {
			head, tail := string(letters[:i]), string(letters[i:])
			rest := string(letters[min(i+1, len(letters)):])
			slips := []string{head + rest}
			if i+1 < len(letters) {
				slips = append(slips, head+string([]rune{letters[i+1], letters[i]})+string(letters[i+2:]))
			}
			for j := range len(alphabet) {
				slips = append(slips, head+alphabet[j:j+1]+tail, head+alphabet[j:j+1]+rest)
			}
			for _, slip := range slips {
				if slip != name && !yield(slip) {
					return
				}
			}
		}
	}
}
