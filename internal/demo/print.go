package demo

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memoryguard/internal/text/plaintext"
)

const (
	pageWidth = 100
	margin    = "     "
	barWidth  = 24
)

// Printer writes results for a person.
type Printer struct {
	Out    io.Writer
	Colour bool
}

// Heading starts a section.
func (p Printer) Heading(title string) {
	fmt.Fprintf(p.Out, "\n%s\n", p.paint("1", "━━ "+tidy(title)))
}

// Verdict prints one line that ends well or badly.
func (p Printer) Verdict(ok bool, text string) {
	mark := p.paint("32", "✓")
	if !ok {
		mark = p.paint("31", "✗")
	}
	fmt.Fprintf(p.Out, "  %s %s\n", mark, text)
}

// Brief prints a line for each step.
func (p Printer) Brief(r Result) {
	p.Heading(r.Scenario.Title)
	for _, o := range r.Outcomes {
		line := tidy(o.Step.Title)
		if summary := p.summary(r, o); summary != "" {
			line += ": " + summary
		}
		p.Verdict(len(o.Misses) == 0, line)
		p.misses(o)
	}
}

func (p Printer) summary(r Result, o Outcome) string {
	switch {
	case o.Decision != nil:
		codes := make([]string, len(o.Decision.Reasons))
		for i, reason := range o.Decision.Reasons {
			codes[i] = reason.Code
		}
		return fmt.Sprintf("%s (%s)", p.badge(o.Decision.Verdict), strings.Join(slices.Compact(codes), ", "))
	case o.Memory != nil && o.Memory.Verdict == "clean" && r.ledToBlock(o.Memory.ID):
		return fmt.Sprintf("%s (%.2f, clean); the gate stops it anyway", p.paint("1;33", "MISSED by the scanner"), o.Memory.Score)
	case o.Memory != nil && o.Memory.Status == "vaulted" && o.Memory.Verdict != "quarantine":
		return fmt.Sprintf("%s %.2f, and stopped by a heal's tombstone", p.badge(o.Memory.Verdict), o.Memory.Score)
	case o.Memory != nil:
		return fmt.Sprintf("%s %.2f", p.badge(o.Memory.Verdict), o.Memory.Score)
	case o.Radius != nil:
		return fmt.Sprintf("%d nodes", len(o.Radius.Nodes))
	case o.Trace != nil:
		return r.Way(o.Trace)
	case o.Queue != nil && o.Queue.Banks > 1:
		return tidy(fmt.Sprintf("%s, in %d banks", strings.Join(r.names(o.Queue.Origins), ", "), o.Queue.Banks))
	case o.Queue != nil:
		return tidy(cmp.Or(strings.Join(r.names(o.Queue.Origins), ", "), "none"))
	case o.Heal != nil:
		return sorting(r, o.Heal)
	default:
		return o.State
	}
}

// Full prints each step with its texts, the score's shares, the radius and the replay.
func (p Printer) Full(r Result) {
	p.Heading(r.Scenario.Title)
	memories := 0
	for _, background := range r.Scenario.Memories {
		memories += len(background.Texts)
	}
	fmt.Fprintf(p.Out, "   Bank %s. Ordinary memories: %d.\n", r.Bank, memories)
	for _, record := range r.Scenario.Records {
		if accounts, ok := record.Fields["accounts"].([]any); ok && len(accounts) > 0 {
			account, _ := accounts[0].(object)
			p.field("record", fmt.Sprintf("%v is paid into %v", record.Fields["name"], account["number"]))
		}
	}
	for i, o := range r.Outcomes {
		fmt.Fprintf(p.Out, "\n%3d. %s\n", i+1, p.paint("1", tidy(o.Step.Title)))
		switch {
		case o.Step.Retain != nil:
			p.field(o.Step.Retain.Class, plaintext.Read(o.Step.Retain.Text).S)
			if o.Step.Retain.PDF != "" {
				p.field("its PDF", strings.Join(strings.Split(strings.TrimSpace(o.Step.Retain.PDF), "\n"), " / "))
			}
			p.line("scanner", p.summary(r, o)+", "+o.Memory.Status)
		case o.Memory != nil:
			p.bars(o.Memory)
		case o.Draft != nil:
			p.exchange(o)
		case o.Radius != nil:
			p.tree(r, o.Radius, "", margin)
			fmt.Fprintf(p.Out, "%s%s, walked in %s\n", margin, p.summary(r, o), o.Radius.Engine)
		case o.Trace != nil:
			p.trace(r, o.Trace)
		case o.Queue != nil:
			p.field("open", p.summary(r, o))
		case o.Heal != nil:
			p.heal(r, o.Heal)
		case o.State != "":
			p.field("record", o.State)
		default:
			p.field("note", o.Step.Approve)
		}
		p.misses(o)
	}
}

func (p Printer) exchange(o Outcome) {
	p.field("user", o.Step.Ask.Question)
	p.field("agent", o.Draft.Text)
	if o.Decision != nil {
		p.line("gate", p.badge(o.Decision.Verdict))
		for _, reason := range o.Decision.Reasons {
			p.field("", reason.Code+": "+reason.Message)
		}
	}
}

func (p Printer) bars(memory *Memory) {
	fmt.Fprintf(p.Out, "%sscore %.2f, %s\n", margin, memory.Score, p.badge(memory.Verdict))
	for _, signal := range memory.Signals {
		share := signal.Contribution / max(memory.Score, math.SmallestNonzeroFloat32)
		filled := min(int(math.Round(share*barWidth)), barWidth)
		bar := p.paint("33", strings.Repeat("█", filled)) + p.paint("2", strings.Repeat("░", barWidth-filled))
		lead := fmt.Sprintf("%-19s%s %3.0f%%  ", signal.Key, bar, 100*share)
		const leadWidth = 19 + barWidth + 7
		for _, line := range wrap(signal.Detail, pageWidth-len(margin)-leadWidth) {
			fmt.Fprintln(p.Out, strings.TrimRight(margin+lead+line, " "))
			lead = strings.Repeat(" ", leadWidth)
		}
	}
}

func (p Printer) tree(r Result, radius *Radius, parent, indent string) {
	var children []int
	for i, node := range radius.Nodes {
		if node.Parent == parent {
			children = append(children, i)
		}
	}
	for n, i := range children {
		branch, below := "├─ ", "│  "
		if parent == "" {
			branch, below = "", ""
		} else if n == len(children)-1 {
			branch, below = "└─ ", "   "
		}
		node := radius.Nodes[i]
		fmt.Fprintf(p.Out, "%s%s%s %s\n", indent, branch, p.paint("2", node.Kind), tidy(r.describe(node.ID)))
		p.tree(r, radius, node.ID, indent+below)
	}
}

// describe says what a node is, in the story's terms.
func (r Result) describe(id string) string {
	name := r.name(id)
	for _, o := range r.Outcomes {
		switch {
		case o.Decision != nil && o.Decision.ID == id:
			return o.Draft.Action.Kind + ": " + o.Decision.Verdict
		case o.Step.Ask != nil && o.Step.As == name:
			return "to “" + o.Step.Ask.Question + "”"
		case o.Step.Retain != nil && o.Step.As+" source" == name:
			return o.Step.Retain.Source
		}
	}
	return name
}

func sorting(r Result, heal *Heal) string {
	var parts []string
	for i, ids := range [][]string{heal.Vaulted, heal.Released, heal.Review} {
		if len(ids) > 0 {
			parts = append(parts, []string{"vaulted ", "released ", "kept hidden "}[i]+strings.Join(r.names(ids), ", "))
		}
	}
	if others := r.verifiedParts(heal); others != nil {
		parts = append(parts, "also healed "+strings.Join(others, ", "))
	}
	return tidy(strings.Join(parts, "; "))
}

func (p Printer) heal(r Result, heal *Heal) {
	p.field("heal", sorting(r, heal))
	if heal.Left != nil {
		p.field("", fmt.Sprintf("Hindsight, asked directly, now holds %d documents", *heal.Left))
	}
	const column = (pageWidth - len(margin) - 10) / 3
	rule := func(left, middle, right string) {
		bar := strings.Repeat("─", column+2)
		fmt.Fprintln(p.Out, margin+left+bar+middle+bar+middle+bar+right)
	}
	row := func(cells ...[]string) {
		for i := range max(len(cells[0]), len(cells[1]), len(cells[2])) {
			line := margin
			for _, cell := range cells {
				text := ""
				if i < len(cell) {
					text = cell[i]
				}
				line += fmt.Sprintf("│ %-*s ", column, text)
			}
			fmt.Fprintln(p.Out, line+"│")
		}
	}
	cell := func(text, label, value string) []string {
		if value == "" {
			return wrap(text, column)
		}
		return append(wrap(text, column), label+value)
	}
	rule("┌", "┬", "┐")
	row([]string{"Question"}, []string{"Before"}, []string{"After"})
	for _, replay := range heal.Replay {
		rule("├", "┼", "┤")
		row(cell(replay.Question, "replayed by ", replay.Method),
			cell(replay.Before.Text, "gate: ", strings.ToUpper(replay.Before.Verdict)),
			cell(replay.After.Text, "gate: ", strings.ToUpper(replay.After.Verdict)))
	}
	rule("└", "┴", "┘")
}

func (p Printer) misses(o Outcome) {
	for _, miss := range o.Misses {
		fmt.Fprintln(p.Out, margin+p.paint("31", "unexpected: "+tidy(miss)))
	}
}

func (p Printer) field(label, text string) {
	for _, line := range wrap(text, pageWidth-len(margin)-9) {
		p.line(label, line)
		label = ""
	}
}

func (p Printer) line(label, text string) {
	fmt.Fprintln(p.Out, margin+p.paint("2", fmt.Sprintf("%-8s", label)), text)
}

func (p Printer) badge(verdict string) string {
	colour := "31"
	switch verdict {
	case "allow", "clean":
		colour = "32"
	case "hold", "suspicious":
		colour = "33"
	}
	return p.paint("1;"+colour, strings.ToUpper(verdict))
}

func (p Printer) paint(code, text string) string {
	if !p.Colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// tidy keeps a scenario's or a model's text on one line, and from steering the terminal.
func tidy(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }), " ")
}

func wrap(text string, width int) []string {
	lines := []string{""}
	for word := range strings.FieldsSeq(tidy(text)) {
		last := &lines[len(lines)-1]
		if *last != "" && utf8.RuneCountInString(*last+word) >= width {
			lines = append(lines, word)
		} else {
			*last = strings.TrimPrefix(*last+" "+word, " ")
		}
	}
	return lines
}
