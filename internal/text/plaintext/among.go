package plaintext

import "strings"

// Among reports whether a list of words, set apart by single spaces, has the word.
func Among(word, list string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+list+" ", " "+word+" ")
}
