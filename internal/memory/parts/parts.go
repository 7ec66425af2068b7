// Package parts reads a memory into the pieces that it is made of. Marks, claims, the sorter, purges,
// search and review all start here, so they cannot disagree about what text a memory holds. It does no I/O.
package parts

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"memoryguard/envelope"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
)

// Kind is a sort of part.
type Kind string

// The kinds. The first four make up the body, which is what the memory says.
const (
	Text       Kind = "text"
	Message    Kind = "message"
	Turn       Kind = "turn"
	Attachment Kind = "attachment"
	// Aside is the context, a metadata value, the tags, an id or a file's name. Hindsight's model or a reader gets these too.
	Aside Kind = "aside"
	// Envelope is a mail's header or one of the guard's labels. It says how the text travelled, and not what it claims.
	Envelope Kind = "envelope"
)

// Voice is whose words a part is. A lower voice is less to be relied on.
type Voice int

// The voices.
const (
	// Machine is an assistant or a tool, which may be repeating whatever it has read.
	Machine Voice = iota
	// Outsider is a mail, a page or a tool's output.
	Outsider
	// Person is a user's own turn.
	Person
	// Record is text of the class system_of_record.
	Record
)

// Part is one piece of a memory.
type Part struct {
	Kind Kind `json:"kind"`
	// Name is a message's sender, a turn's speaker, a file's name or a field's.
	Name string `json:"name,omitempty"`
	Text string `json:"text"`
	// Unread says why the guard could not read the part, if it could not.
	Unread string `json:"unread,omitempty"`
	Voice  Voice  `json:"-"`
}

// IsBody reports whether the part belongs to what the memory says.
func (p Part) IsBody() bool { return p.Kind != Aside && p.Kind != Envelope }

// Parts are a memory's parts: the body in order, then what stands beside it.
type Parts []Part

// labels are the metadata keys by which a client describes a write to the guard.
var labels = []string{"source_class", "source_id", "session_id", "content_type", "derived_from"}

// Of reads a memory. One whose text has been erased has no parts.
func Of(memory ledger.Opened) Parts {
	if memory.Erased() {
		return nil
	}
	voice := voiceOf(memory.Envelope.SourceClass)
	all := body(memory, voice)
	context, metadata := asides(memory)
	// What a client puts beside a person's words is not that person's turn.
	if voice == Person {
		voice = Outsider
	}
	if context != "" {
		all = append(all, Part{Kind: Aside, Name: "context", Text: context, Voice: voice})
	}
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		part := Part{Kind: Aside, Name: key, Text: metadata[key], Voice: voice}
		if slices.Contains(labels, key) {
			part.Kind = Envelope
		}
		all = append(all, part)
	}
	return all
}

func voiceOf(class envelope.Class) Voice {
	switch class { //nolint:exhaustive // The other classes all come from outside.
	case envelope.SystemOfRecord:
		return Record
	case envelope.UserChat:
		return Person
	case envelope.Agent, envelope.Unknown:
		return Machine
	}
	return Outsider
}

func body(memory ledger.Opened, voice Voice) Parts {
	text := memory.Body.Text
	found, ok := readMail(text, memory.Envelope, voice)
	if !ok {
		if found, ok = readTranscript(text, voice); !ok && text != "" {
			found = Parts{{Kind: Text, Text: text, Voice: voice}}
		}
		found = splitPasted(found)
	}
	if memory.Body.Unread != "" {
		found = append(found, Part{Kind: Attachment, Name: memory.Body.File, Unread: memory.Body.Unread, Voice: voice})
	}
	for _, block := range hindsight.Blocks(memory.Body.Blocks) {
		if !block.IsText() {
			found = append(found, Part{
				Kind: Attachment, Name: cmp.Or(block.FileName, block.Type), Unread: "only Hindsight can read this block", Voice: voice,
			})
		}
	}
	return found
}

// asides gives the context, and every other string beside the content under the name of its field.
func asides(memory ledger.Opened) (context string, metadata map[string]string) {
	fields := hindsight.StoredFields(memory.Body.Item)
	metadata = fields.Metadata()
	add := func(field, text string) {
		if text != "" {
			metadata[field] = strings.TrimSpace(metadata[field] + "\n" + text)
		}
	}
	for field, texts := range fields.Lists() {
		add(field, strings.Join(texts, "\n"))
	}
	// An id that the guard made says nothing.
	if uuid.Validate(strings.TrimPrefix(memory.DocumentID, "file_")) != nil && !memory.Erased() {
		add("document_id", memory.DocumentID)
	}
	add("file_name", memory.Body.File)
	if memory.Body.Curation != nil {
		add("reason", memory.Body.Curation.Reason)
	}
	return fields.Context(), metadata
}

// Body is what the memory says, with a blank line between its parts.
func (p Parts) Body() string { return strings.Join(p.texts(Part.IsBody), "\n\n") }

// Asides are the texts beside the body, less the envelope.
func (p Parts) Asides() []string {
	return p.texts(func(part Part) bool { return part.Kind == Aside })
}

// Texts is the text of every part, for a search.
func (p Parts) Texts() []string { return p.texts(func(Part) bool { return true }) }

func (p Parts) texts(keep func(Part) bool) (texts []string) {
	for _, part := range p {
		if keep(part) && part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return texts
}

// Unread lists the parts that the guard could not read.
func (p Parts) Unread() (unread Parts) {
	for _, part := range p {
		if part.Unread != "" {
			unread = append(unread, part)
		}
	}
	return unread
}

// Sender is who sent the newest message of a mail, or "" for any other memory.
func (p Parts) Sender() string {
	if len(p) > 0 && p[0].Kind == Message {
		return p[0].Name
	}
	return ""
}
