package protocol

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/internal/fault"
)

// responsesStream keeps back the events of each call until it is whole, and numbers what it sends anew.
type responsesStream struct {
	itemFilter
	// items are by their index and by their ids, since some servers give only one of these.
	items map[string]*streamedItem
	// open counts the calls that are not whole yet.
	open           int
	sent, sequence int64
	numbered       bool
}

type streamedItem struct {
	call    bool
	place   int64
	waiting []Event
}

func (responses) Stream(review *Review) Stream {
	return &responsesStream{itemFilter: itemFilter{review: review, passed: map[Call]bool{}}, items: map[string]*streamedItem{}}
}

func (s *responsesStream) Next(event Event) (out []Event, err error) {
	if event.Data == "" || event.Data == "[DONE]" {
		return []Event{event}, nil
	} else if !gjson.Valid(event.Data) {
		return nil, ErrReply
	}
	data := gjson.Parse(event.Data)
	if first := data.Get("sequence_number"); first.Exists() && !s.numbered {
		s.numbered, s.sequence = true, first.Int()
	}
	if data.Get("response").IsObject() {
		out, err = s.snapshot(event, data)
	} else {
		out, err = s.ofItem(event, data)
	}
	for i := range out {
		out[i] = s.number(out[i])
	}
	return out, err
}

func (s *responsesStream) number(event Event) Event {
	if !s.numbered {
		return event
	}
	s.sequence++
	return event.with(set(event.Data, "sequence_number", s.sequence-1))
}

func (s *responsesStream) ofItem(event Event, data gjson.Result) ([]Event, error) {
	kind := cmp.Or(data.Get("type").Str, event.Name)
	item := s.find(data)
	switch {
	case item == nil && (strings.Contains(kind, "function_call") || strings.Contains(kind, "custom_tool_call")):
		// A fragment of no known call. The call will come whole.
		return nil, nil
	case item == nil:
		return []Event{event}, nil
	case !item.call:
		return []Event{placed(event, item.place)}, nil
	case kind != "response.output_item.done":
		item.waiting = append(item.waiting, event)
		return nil, nil
	}
	events := append(slices.Clip(item.waiting), event)
	item.waiting = nil
	s.open--
	if passes, err := s.passes(data.Get("item")); !passes {
		return nil, err
	}
	place := s.nextPlace()
	for i := range events {
		events[i] = placed(events[i], place)
	}
	return events, nil
}

// find returns the item that an event is of, and starts one for an event that brings it.
func (s *responsesStream) find(data gjson.Result) (item *streamedItem) {
	names := []string{data.Get("output_index").Raw}
	if names[0] == "" {
		names = []string{data.Get("item_id").Str, data.Get("item.id").Str, data.Get("item.call_id").Str}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	for _, name := range names {
		item = cmp.Or(item, s.items[name])
	}
	brought := data.Get("item")
	if !brought.IsObject() || item != nil && item.call == isCall(brought) {
		return item
	}
	item = &streamedItem{call: isCall(brought)}
	if item.call {
		s.open++
	} else {
		item.place = s.nextPlace()
	}
	for _, name := range names {
		s.items[name] = item
	}
	return item
}

func (s *responsesStream) nextPlace() int64 {
	s.sent++
	return s.sent - 1
}

func placed(event Event, place int64) Event {
	if !gjson.Get(event.Data, "output_index").Exists() {
		return event
	}
	return event.with(set(event.Data, "output_index", place))
}

func (s *responsesStream) snapshot(event Event, data gjson.Result) ([]Event, error) {
	response := data.Get("response")
	if kind := cmp.Or(data.Get("type").Str, event.Name); kind != "response.completed" && kind != "response.incomplete" {
		items := response.Get("output").Array()
		var kept []string
		for _, item := range items {
			if !isCall(item) || s.passed[itemCall(item)] {
				kept = append(kept, item.Raw)
			}
		}
		if len(kept) < len(items) {
			event.Data = setRaw(event.Data, "response.output", list(kept))
		}
		return []Event{event}, nil
	}
	filtered, notice, err := s.final(response.Raw)
	if err != nil {
		return nil, err
	}
	s.open = 0
	return append(s.announce(notice), event.with(setRaw(event.Data, "response", filtered))), nil
}

// announce gives the events by which a message of the guard's own is streamed.
func (s *responsesStream) announce(notice string) []Event {
	if notice == "" {
		return nil
	}
	part := gjson.Get(notice, "content.0")
	item := set(`{}`, "output_index", s.nextPlace())
	content := set(set(item, "item_id", gjson.Get(notice, "id").Str), "content_index", 0)
	text := setRaw(content, "logprobs", `[]`)
	return []Event{
		typed("response.output_item.added", setRaw(item, "item", set(setRaw(notice, "content", `[]`), "status", "in_progress"))),
		typed("response.content_part.added", setRaw(content, "part", set(part.Raw, "text", ""))),
		typed("response.output_text.delta", set(text, "delta", part.Get("text").Str)),
		typed("response.output_text.done", set(text, "text", part.Get("text").Str)),
		typed("response.content_part.done", setRaw(content, "part", part.Raw)),
		typed("response.output_item.done", setRaw(item, "item", notice)),
	}
}

func (s *responsesStream) End() error {
	if s.open > 0 {
		return ErrReply
	}
	return s.review.finish()
}

// Failure has the fields of the protocol's own event, and the member by which the SDKs know to raise an error.
func (s *responsesStream) Failure(refusal *fault.Error) Event {
	body := ErrorBody(OpenAI, refusal)
	body = set(set(set(body, "code", refusal.Code), "message", gjson.Get(body, "error.message").Str), "param", nil)
	return s.number(typed("error", body))
}
