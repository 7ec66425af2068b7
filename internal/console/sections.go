package console

import "slices"

// section is an entry of the main menu.
type section struct {
	// Heading starts a group.
	Heading, Name, Link string
	// Icon is a path in a square of 20.
	Icon  string
	pages []string
}

// Holds reports whether a page belongs to the section.
func (s section) Holds(page string) bool { return slices.Contains(s.pages, page) }

var sections = []section{
	{"", "Overview", root, "M3 3h6v8H3zM12 3h5v4h-5zM12 10h5v7h-5zM3 14h6v3H3z", []string{"overview"}},
	{"Respond", "Incidents", root + "/incidents", "M10 3l8 14H2zM10 8.5v4M10 14.7v.1", []string{"incidents", "incident"}},
	{"", "Approvals", root + "/approvals", "M10 2.5a7.5 7.5 0 100 15 7.5 7.5 0 000-15M6.8 10.2l2.2 2.2 4.2-4.6", []string{"approvals", "change", "pending-import"}},
	{"", "Review", root + "/reviews", "M2 10s3-5.5 8-5.5 8 5.5 8 5.5-3 5.5-8 5.5S2 10 2 10M10 8a2 2 0 100 4 2 2 0 000-4", []string{"reviews", "release", "watches"}},
	{"", "Heals", root + "/heals", "M7.5 3h5v4.5H17v5h-4.5V17h-5v-4.5H3v-5h4.5z", []string{"heals", "preview", "heal", "report"}},
	{"", "Vault", root + "/vault", "M4 9h12v8H4zM6.5 9V6.5a3.5 3.5 0 017 0V9M10 12v2", []string{"vault", "purges", "purge", "holds"}},
	{"Investigate", "Memories", root + "/memories", "M10 3l7.5 3.8L10 10.5 2.5 6.8zM2.5 10.2L10 14l7.5-3.8M2.5 13.5L10 17.3l7.5-3.8", []string{"memories", "memory", "sentences", "radius"}},
	{"", "Answers", root + "/answers", "M3 4h14v9.5H9L5.5 17v-3.5H3zM6.5 7.5h7M6.5 10h4", []string{"answers", "answer"}},
	{"", "Decisions", root + "/actions", "M2.5 10H8l4-5h5M8 10l4 5h5M15 3l2 2-2 2M15 13l2 2-2 2", []string{"actions", "action"}},
	{"", "Tool calls", root + "/calls", "M2.5 4h15v12h-15zM6 8l2.5 2L6 12M10.5 12.5H14", []string{"calls", "call", "held-call"}},
	{"", "Audit log", root + "/audit", "M4.5 2.5h11v15h-11zM7.5 6.5h5M7.5 10h5M7.5 13.5h3", []string{"audit", "verified"}},
	{"Prepare", "Records", root + "/records/vendors", "M2.5 4h15v12h-15zM2.5 8h15M2.5 12h15M7.5 4v12", []string{"records", "record", "import"}},
	{"", "Tools", root + "/seen-tools", "M3 5.5h8M15 5.5h2M11 3.5h4v4h-4zM3 14.5h2M9 14.5h8M5 12.5h4v4H5z", []string{"tools"}},
	{"", "Playground", root + "/playground", "M7 2.5h6M8 2.5v5L3.5 16a1 1 0 001 1.5h11a1 1 0 001-1.5L12 7.5v-5M5.5 12.5h9", []string{"playground", "run"}},
}
