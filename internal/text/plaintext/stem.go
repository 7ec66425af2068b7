package plaintext

// Stem drops the commonest English endings from a word in lower case, so that its forms meet.
func Stem[Word string | []byte](word Word) Word {
	n := len(word)
	if n < 4 || word[n-1] == 'y' && isVowel(word[n-2]) {
		return word
	}
	whole := word
	for _, ending := range [...]string{"ies", "ied", "ing", "ed", "es", "s", "e", "y"} {
		if keep := n - len(ending); keep >= 3 && ending[len(ending)-1] == word[n-1] && endsIn(word, ending) && !endsIn(word, "ss") {
			word = word[:keep]
			break
		}
	}
	if n = len(word); n > 4 && endsIn(whole, "ying") && !isVowel(word[n-2]) {
		word = word[:n-1]
	}
	if n = len(word); n > 3 && word[n-1] == word[n-2] {
		word = word[:n-1]
	}
	return word
}

func isVowel(c byte) bool { return c == 'a' || c == 'e' || c == 'o' }

func endsIn[Word string | []byte](word Word, ending string) bool {
	return len(word) >= len(ending) && string(word[len(word)-len(ending):]) == ending
}
