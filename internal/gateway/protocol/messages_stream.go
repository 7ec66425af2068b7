package protocol

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/internal/fault"
)

// messagesStream keeps back each block that is a call until it is whole, and numbers the blocks that it sends anew.
type messagesStream struct {
	review *Review
	sum    outcome
	// waiting are the calls that are not whole yet, and places the new numbers of other blocks, by the model's numbers.
	waiting map[int64]*waitingUse
	places  map[int64]int
	sent    int
	// explained counts the reasons that a notice has given.
	explained int
}

type waitingUse struct {
	start Event
	input strings.Builder
}

func (messages) Stream(review *Review) Stream {
	return &messagesStream{review: review, waiting: map[int64]*waitingUse{}, places: map[int64]int{}}
}

func (s *messagesStream) Next(event Event) ([]Event, error) {
	if event.Data == "" {
		return []Event{event}, nil
	} else if !gjson.Valid(event.Data) {
		return nil, ErrReply
	}
	data := gjson.Parse(event.Data)
	switch kind := cmp.Or(data.Get("type").Str, event.Name); kind {
	case "message_start":
		// A call that the provider's own code makes comes whole, within the first event.
		message, err := filterBlocks(data.Get("message").Raw, s.review, &s.sum)
		s.sent = len(gjson.Get(message, "content").Array())
		if s.sum.notice() != "" {
			s.explained = len(s.sum.reasons)
		}
		return []Event{event.with(setRaw(event.Data, "message", message))}, err
	case "content_block_start", "content_block_delta", "content_block_stop":
		return s.block(kind, event, data)
	case "message_delta", "message_stop":
		if len(s.waiting) > 0 {
			return nil, ErrReply
		}
		out := s.notice()
		if s.sum.notice() != "" && given(data.Get("delta.stop_reason")) {
			event.Data = set(event.Data, "delta.stop_reason", "end_turn")
		}
		return append(out, event), s.review.finish()
	}
	return []Event{event}, nil
}

func (s *messagesStream) block(kind string, event Event, data gjson.Result) ([]Event, error) {
	index := data.Get("index").Int()
	switch use := s.waiting[index]; {
	case kind == "content_block_start" && data.Get("content_block.type").Str == "tool_use":
		s.waiting[index] = &waitingUse{start: event}
		delete(s.places, index)
		return nil, nil
	case kind == "content_block_start":
		s.places[index] = s.nextPlace()
		s.review.text.WriteString("\n\n" + data.Get("content_block.text").Str)
	case use != nil && kind == "content_block_delta":
		use.input.WriteString(data.Get("delta.partial_json").Str)
		return nil, nil
	case use != nil:
		delete(s.waiting, index)
		return s.release(use, event)
	}
	place, started := s.places[index]
	if !started {
		return nil, ErrReply
	}
	s.review.text.WriteString(data.Get("delta.text").Str)
	return []Event{event.with(set(event.Data, "index", place))}, nil
}

func (s *messagesStream) nextPlace() int {
	s.sent++
	return s.sent - 1
}

func (s *messagesStream) release(use *waitingUse, stop Event) ([]Event, error) {
	call := toolUse(gjson.Get(use.start.Data, "content_block"))
	call.Arguments = cmp.Or(use.input.String(), call.Arguments)
	if passes, err := s.review.passes(call, &s.sum); !passes {
		return nil, err
	}
	place := s.nextPlace()
	delta := set(`{"delta":{"type":"input_json_delta"}}`, "delta.partial_json", use.input.String())
	return []Event{
		use.start.with(set(use.start.Data, "index", place)),
		typed("content_block_delta", set(delta, "index", place)),
		stop.with(set(stop.Data, "index", place)),
	}, nil
}

func (s *messagesStream) notice() []Event {
	notice := s.sum.notice()
	if notice == "" || s.explained == len(s.sum.reasons) {
		return nil
	}
	s.explained = len(s.sum.reasons)
	block := set(`{}`, "index", s.nextPlace())
	return []Event{
		typed("content_block_start", setRaw(block, "content_block", `{"type":"text","text":""}`)),
		typed("content_block_delta", setRaw(block, "delta", set(`{"type":"text_delta"}`, "text", s.review.setOff(notice)))),
		typed("content_block_stop", block),
	}
}

func (s *messagesStream) End() error {
	if len(s.waiting) > 0 {
		return ErrReply
	}
	return s.review.finish()
}

func (*messagesStream) Failure(refusal *fault.Error) Event {
	return Event{Name: "error", Data: ErrorBody(Anthropic, refusal)}
}
