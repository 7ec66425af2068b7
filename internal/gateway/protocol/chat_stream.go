package protocol

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/internal/fault"
)

// chatStream keeps back the fragments of calls, and sends those that pass whole when their choice ends.
type chatStream struct {
	review  *Review
	choices map[int64]*chatChoice
	// last is the latest chunk, whose id and model the guard's own chunks take.
	last string
}

type chatChoice struct {
	calls        []*partialCall
	spoke, ended bool
}

type partialCall struct {
	index string
	// entry is the call's JSON, but for its arguments.
	entry     string
	arguments strings.Builder
}

func (chat) Stream(review *Review) Stream {
	return &chatStream{review: review, choices: map[int64]*chatChoice{}}
}

func (s *chatStream) Next(event Event) ([]Event, error) {
	switch {
	case event.Data == "":
		return []Event{event}, nil
	case strings.HasPrefix(event.Data, "[DONE]"):
		return s.done(event)
	case !gjson.Valid(event.Data):
		return nil, ErrReply
	}
	chunk, ending := event.Data, map[int64]string{}
	news := given(gjson.Get(chunk, "usage"))
	choices := gjson.Get(chunk, "choices").Array()
	for i, entry := range choices {
		if given(entry.Get("delta.function_call")) {
			return nil, ErrReply
		}
		s.last, s.review.reply.ID = event.Data, gjson.Get(chunk, "id").Str
		path, index := fmt.Sprint("choices.", i), entry.Get("index").Int()
		if s.choices[index] == nil {
			s.choices[index] = &chatChoice{}
		}
		choice, said := s.choices[index], entry.Get("delta.content").Str
		s.review.text.WriteString(said)
		choice.spoke = choice.spoke || said != ""
		fragments := entry.Get("delta.tool_calls").Array()
		for _, fragment := range fragments {
			choice.add(fragment)
		}
		if len(fragments) > 0 {
			chunk = remove(chunk, path+".delta.tool_calls")
		}
		// Some servers repeat the whole message in their last chunk.
		chunk = remove(chunk, path+".message.tool_calls")
		if reason := entry.Get("finish_reason").Str; reason != "" {
			choice.ended = true
			if len(choice.calls) > 0 {
				ending[index], chunk = reason, set(chunk, path+".finish_reason", nil)
			}
		}
		news = news || len(fragments) == 0 && ending[index] == "" || len(gjson.Get(chunk, path+".delta").Map()) > 0
	}
	var out []Event
	if news || len(choices) == 0 {
		out = append(out, event.with(chunk))
	}
	for _, index := range slices.Sorted(maps.Keys(ending)) {
		closing, err := s.release(index, ending[index])
		if err != nil {
			return nil, err
		}
		out = append(out, closing...)
	}
	for _, choice := range s.choices {
		if !choice.ended {
			return out, nil
		}
	}
	if len(s.choices) == 0 {
		return out, nil
	}
	return out, s.review.finish()
}

// done also releases the calls of a server that gives no reason for finishing.
func (s *chatStream) done(event Event) (out []Event, err error) {
	for _, index := range slices.Sorted(maps.Keys(s.choices)) {
		if len(s.choices[index].calls) > 0 {
			closing, err := s.release(index, "tool_calls")
			if err != nil {
				return nil, err
			}
			out = append(out, closing...)
		}
	}
	return append(out, event), s.review.finish()
}

func (c *chatChoice) add(fragment gjson.Result) {
	index, id := fragment.Get("index").Raw, fragment.Get("id").Str
	var call *partialCall
	for _, earlier := range c.calls {
		// Some servers give every call the same index, or none.
		if known := gjson.Get(earlier.entry, "id").Str; earlier.index == index && (id == "" || known == "" || id == known) {
			call = earlier
		}
	}
	if call == nil {
		call = &partialCall{index: index, entry: `{}`}
		c.calls = append(c.calls, call)
	}
	for name, value := range fragment.ForEach {
		if name.Str != "function" && name.Str != "custom" {
			call.note(gjson.Escape(name.Str), value)
			continue
		}
		for inner, value := range value.ForEach {
			path := name.Str + "." + gjson.Escape(inner.Str)
			switch known := gjson.Get(call.entry, path).Str; {
			case inner.Str == "arguments" || inner.Str == "input":
				call.arguments.WriteString(value.String())
			case inner.Str == "name" && known != value.Str:
				call.entry = set(call.entry, path, known+value.Str)
			default:
				call.note(path, value)
			}
		}
	}
}

func (p *partialCall) note(path string, value gjson.Result) {
	if value.String() != "" {
		p.entry = setRaw(p.entry, path, value.Raw)
	}
}

func (p *partialCall) whole() gjson.Result {
	path := "function.arguments"
	if gjson.Get(p.entry, "custom").Exists() && gjson.Get(p.entry, "type").Str != "function" {
		path = "custom.input"
	}
	return gjson.Parse(set(p.entry, path, p.arguments.String()))
}

// release judges a choice's calls, and gives the chunks that end it.
func (s *chatStream) release(index int64, reason string) ([]Event, error) {
	choice := s.choices[index]
	entries := make([]gjson.Result, len(choice.calls))
	for i, call := range choice.calls {
		entries[i] = call.whole()
	}
	choice.calls = nil
	kept, sum, err := keptChatCalls(entries, s.review)
	if err != nil {
		return nil, err
	}
	chunk := func(delta string, reason any) Event {
		entry := set(setRaw(set(`{}`, "index", index), "delta", delta), "finish_reason", reason)
		return Event{Data: setRaw(remove(s.last, "usage"), "choices", list([]string{entry}))}
	}
	if notice := sum.notice(); notice != "" {
		return []Event{chunk(set(`{}`, "content", after(choice.spoke, notice)), nil), chunk(`{}`, "stop")}, nil
	}
	var out []Event
	for i, entry := range kept {
		out = append(out, chunk(setRaw(`{}`, "tool_calls", list([]string{set(entry, "index", i)})), nil))
	}
	return append(out, chunk(`{}`, reason)), nil
}

func (s *chatStream) End() error {
	for _, choice := range s.choices {
		if len(choice.calls) > 0 {
			return ErrReply
		}
	}
	return s.review.finish()
}

func (*chatStream) Failure(refusal *fault.Error) Event {
	return Event{Data: ErrorBody(OpenAI, refusal)}
}
