package protocol

import (
	"bufio"
	"io"
	"iter"
	"strings"

	"memoryguard/internal/fault"
)

// Event is a server-sent event. One with no data is a comment that keeps the connection alive.
type Event struct {
	Name, Data string
	// other are its remaining lines, such as comments and ids.
	other string
}

// Stream edits a reply event by event.
type Stream interface {
	// Next returns what the agent is to be sent for an event.
	Next(Event) ([]Event, error)
	// End reports a reply that broke off within a call.
	End() error
	// Failure is the event that ends a reply which the guard cannot go on with.
	Failure(*fault.Error) Event
}

// Events reads a stream whose lines have at most limit bytes.
func Events(body io.Reader, limit int) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		lines := bufio.NewScanner(body)
		lines.Buffer(nil, limit)
		var event Event
		var data []string
		flush := func() bool {
			whole := event
			whole.Data = strings.Join(data, "\n")
			event, data = Event{}, nil
			return whole == Event{} || yield(whole, nil)
		}
		for lines.Scan() {
			// A client ends a line at a lone carriage return too.
			for line := range strings.SplitSeq(strings.TrimPrefix(lines.Text(), "\ufeff"), "\r") {
				field, value, _ := strings.Cut(line, ":")
				value = strings.TrimPrefix(value, " ")
				switch {
				case line == "" && !flush():
					return
				case line == "":
				case field == "data":
					data = append(data, value)
				case field == "event":
					event.Name = value
				default:
					event.other += line + "\n"
				}
			}
		}
		if err := lines.Err(); err != nil {
			yield(Event{}, err)
			return
		}
		flush()
	}
}

// String is the event as it is sent.
func (e Event) String() string {
	text := e.other
	if e.Name != "" {
		text += "event: " + e.Name + "\n"
	}
	if e.Data != "" {
		text += "data: " + strings.ReplaceAll(e.Data, "\n", "\ndata: ") + "\n"
	}
	return text + "\n"
}

func (e Event) with(data string) Event {
	e.Data = data
	return e
}

// typed is an event that is named after its type.
func typed(kind, data string) Event { return Event{Name: kind, Data: set(data, "type", kind)} }
