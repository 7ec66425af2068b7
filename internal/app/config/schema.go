package config

import "strings"

// InSchema points a Postgres URL, or a string of keywords, at one schema.
func InSchema(database, schema string) string {
	address, query, _ := strings.Cut(database, "?")
	if !strings.Contains(address, "://") {
		return database + " search_path=" + schema
	}
	parameters := []string{"search_path=" + schema}
	for parameter := range strings.SplitSeq(query, "&") {
		if parameter != "" && !strings.HasPrefix(parameter, "search_path=") {
			parameters = append(parameters, parameter)
		}
	}
	return address + "?" + strings.Join(parameters, "&")
}
