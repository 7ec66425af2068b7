package scoring

// Unseen gives the start and end, in bytes, of each part of a page that its markup keeps from a person's eyes.
func Unseen(page string) [][2]int {
	var spans [][2]int
	for _, span := range findHidden(page) {
		spans = append(spans, [2]int{span.Start, span.End})
	}
	return spans
}
