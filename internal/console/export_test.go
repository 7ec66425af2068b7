package console

// Routes are the console's patterns, under /console.
func Routes() (patterns []string) {
	for _, route := range routes {
		patterns = append(patterns, route.pattern)
	}
	return patterns
}

// Pages are the names of its templates.
func Pages() (names []string) {
	for name := range templates() {
		names = append(names, name)
	}
	return names
}

// Sentence is how the console words a message.
var Sentence = sentence
