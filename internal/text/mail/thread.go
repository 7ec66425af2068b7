package mail

import (
	"cmp"
	"sort"
	"strings"

	"memoryguard/internal/text/plaintext"
)

// maxMessages bounds a thread. Past it nothing is lost: the rest stays in one message.
const maxMessages = 200

// Thread splits a body that came without headers into its messages, newest first.
func Thread(sender, body string) []Message {
	return split(sender, body, nil).done(false)
}

// draft is a message whose text is still growing.
type draft struct {
	Message
	text strings.Builder
}

type thread struct{ messages []*draft }

// line is a line of a body without its quote marks.
type line struct {
	text  string
	start int // of text in the body
	depth int // how often it is quoted
}

func linesOf(body string) []line {
	var lines []line
	start := 0
	for whole := range strings.Lines(body) {
		l := line{text: strings.TrimRight(whole, "\r\n"), start: start}
		start += len(whole)
		for {
			rest, quoted := strings.CutPrefix(strings.TrimLeft(l.text, " "), ">")
			if !quoted {
				break
			}
			rest = strings.TrimPrefix(rest, " ")
			l = line{rest, l.start + len(l.text) - len(rest), l.depth + 1}
		}
		l.text = strings.TrimRight(l.text, " \t")
		if l.text != "" || len(lines) > 0 && lines[len(lines)-1].text != "" {
			lines = append(lines, l)
		}
	}
	return lines
}

func split(sender, body string, hidden []plaintext.Span) thread {
	t := thread{messages: []*draft{{Message: Message{Sender: sender}}}}
	speaking := map[int]*draft{0: t.messages[0]} // by depth, as replies may stand between quoted lines
	lines := linesOf(body)
	for i := 0; i < len(lines); {
		l := lines[i]
		if o, ok := openingAt(lines[i:]); ok && len(t.messages) < maxMessages {
			i += o.lines
			next := t.open(Message{Sender: o.sender, SenderName: o.name, Subject: o.subject})
			next.addParagraph(strings.Join(o.prose, "\n"), nil)
			depth := l.depth
			if first := nextFilled(lines, i); first < len(lines) {
				depth = max(depth, lines[first].depth)
			}
			speaking[depth] = next
			delete(speaking, depth+1)
			continue
		}
		if speaking[l.depth] == nil && l.text != "" {
			speaking[l.depth] = t.open(Message{})
		}
		if d := speaking[l.depth]; d != nil {
			d.addLine(l, hidden)
		}
		i++
	}
	return t
}

func nextFilled(lines []line, i int) int {
	for i < len(lines) && lines[i].text == "" {
		i++
	}
	return i
}

func (t *thread) open(m Message) *draft {
	if len(t.messages) < maxMessages {
		m.Quoted = true
		t.messages = append(t.messages, &draft{Message: m})
	}
	return t.messages[len(t.messages)-1]
}

func (d *draft) addLine(l line, hidden []plaintext.Span) {
	if l.text == "" && d.text.Len() == 0 {
		return
	}
	if d.text.Len() == 0 {
		trimmed := strings.TrimLeft(l.text, " \t")
		l.text, l.start = trimmed, l.start+len(l.text)-len(trimmed)
	}
	end, shift := l.start+len(l.text), d.text.Len()-l.start
	first := sort.Search(len(hidden), func(i int) bool { return hidden[i].End > l.start })
	for _, h := range hidden[first:] {
		if h.Start >= end || l.text == "" {
			break
		}
		d.Hidden = append(d.Hidden, plaintext.Span{Start: max(h.Start, l.start) + shift, End: min(h.End, end) + shift})
	}
	d.text.WriteString(l.text)
	d.text.WriteByte('\n')
}

func (d *draft) addParagraph(text string, hidden []plaintext.Span) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	d.addLine(line{}, nil)
	d.addLine(line{text: text}, hidden)
}

// merge adds another part of the same mail, such as its HTML form, where it says something else.
func (t *thread) merge(other thread) {
	for i, m := range other.messages {
		if i >= len(t.messages) || t.messages[i].Sender != m.Sender || i > 0 && t.messages[i].Subject != m.Subject {
			t.open(m.header()).addParagraph(m.text.String(), m.Hidden)
			continue
		}
		same := t.messages[i]
		same.SenderName = cmp.Or(same.SenderName, m.SenderName)
		const slack = 4 // spares comparing a short part with a long one
		if same.text.Len() > slack*m.text.Len() || len(m.Hidden) > 0 || !sameText(same.text.String(), m.text.String()) {
			same.addParagraph(m.text.String(), m.Hidden)
		}
	}
}

func (d *draft) header() Message {
	return Message{Sender: d.Sender, SenderName: d.SenderName, Subject: d.Subject}
}

func sameText(a, b string) bool {
	return strings.Join(strings.Fields(a), " ") == strings.Join(strings.Fields(b), " ")
}

func wordsOf(text string) string {
	var words []string
	for span := range plaintext.Words(text) {
		words = append(words, strings.ToLower(text[span.Start:span.End]))
	}
	return strings.Join(words, " ")
}

func (t thread) done(quoted bool) []Message {
	var messages []Message
	for i, d := range t.messages {
		d.Text, d.Quoted = strings.TrimRight(d.text.String(), "\n"), d.Quoted || quoted
		if i == 0 || d.Text+d.Subject+d.Sender+d.SenderName != "" {
			messages = append(messages, d.Message)
		}
	}
	return messages
}
