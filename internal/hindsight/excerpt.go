package hindsight

// Excerpt gives the fields for a piece of the item's text: its time and who may recall it, with
// this metadata in the place of all else that stood beside the text.
func (f Fields) Excerpt(metadata map[string]string) Fields {
	excerpt := NewFields(metadata)
	for _, name := range []string{"timestamp", "tags", "observation_scopes"} {
		if value := f.object[name]; value != nil {
			excerpt.object[name] = value
		}
	}
	return excerpt
}
