package standin

import (
	"maps"

	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/jsondoc"
)

const modelName = "stand-in"

// writers give a reply whole and as events, by protocol.
var writers = map[string]func(id string, reply Reply) (object, []protocol.Event){
	"chat/completions": chatReply, "responses": responsesReply, "messages": messagesReply,
}

// halves splits a text as a stream would.
func halves(text string) []string {
	runes := []rune(text)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

func with(base, more object) object {
	joined := maps.Clone(base)
	maps.Copy(joined, more)
	return joined
}

func typed(kind string, data object) protocol.Event {
	return protocol.Event{Name: kind, Data: string(jsondoc.Encode(with(data, object{"type": kind})))}
}

func chatReply(id string, reply Reply) (whole object, events []protocol.Event) {
	head := object{"id": "chatcmpl-" + id, "created": 1, "model": modelName}
	chunk := func(delta object, reason any) {
		choices := []object{{"index": 0, "delta": delta, "finish_reason": reason}}
		events = append(events, protocol.Event{Data: string(jsondoc.Encode(with(head, object{"object": "chat.completion.chunk", "choices": choices})))})
	}
	message, reason := object{"role": "assistant", "content": nil}, "stop"
	chunk(message, nil)
	if reply.Text != "" {
		message["content"] = reply.Text
		for _, half := range halves(reply.Text) {
			chunk(object{"content": half}, nil)
		}
	}
	var calls []object
	for i, call := range reply.Calls {
		entry := object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}}
		calls = append(calls, entry)
		message["tool_calls"], reason = calls, "tool_calls"
		chunk(object{"tool_calls": []object{with(entry, object{"index": i, "function": object{"name": call.Name, "arguments": ""}})}}, nil)
		for _, half := range halves(call.Arguments) {
			chunk(object{"tool_calls": []object{{"index": i, "function": object{"arguments": half}}}}, nil)
		}
	}
	chunk(object{}, reason)
	return with(head, object{
		"object": "chat.completion", "choices": []object{{"index": 0, "message": message, "finish_reason": reason}},
		"usage": object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
	}), append(events, protocol.Event{Data: "[DONE]"})
}

func messagesReply(id string, reply Reply) (whole object, events []protocol.Event) {
	head := object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": modelName, "content": []object{},
		"stop_reason": nil, "stop_sequence": nil, "usage": object{"input_tokens": 1, "output_tokens": 1},
	}
	events = []protocol.Event{typed("message_start", object{"message": head})}
	blocks, reason := []object{}, "end_turn"
	add := func(empty, full object, deltaKind, field, text string) {
		at := object{"index": len(blocks)}
		events = append(events, typed("content_block_start", with(at, object{"content_block": empty})))
		for _, half := range halves(text) {
			events = append(events, typed("content_block_delta", with(at, object{"delta": object{"type": deltaKind, field: half}})))
		}
		events, blocks = append(events, typed("content_block_stop", at)), append(blocks, with(empty, full))
	}
	if reply.Text != "" {
		add(object{"type": "text", "text": ""}, object{"text": reply.Text}, "text_delta", "text", reply.Text)
	}
	for _, call := range reply.Calls {
		add(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}}, object{"input": jsondoc.Raw(call.Arguments)},
			"input_json_delta", "partial_json", call.Arguments)
		reason = "tool_use"
	}
	return with(head, object{"content": blocks, "stop_reason": reason}), append(events,
		typed("message_delta", object{"delta": object{"stop_reason": reason, "stop_sequence": nil}, "usage": object{"output_tokens": 1}}),
		typed("message_stop", object{}))
}

func responsesReply(id string, reply Reply) (whole object, events []protocol.Event) {
	emit := func(kind string, at, data object) {
		events = append(events, typed("response."+kind, with(with(at, data), object{"sequence_number": len(events)})))
	}
	head := object{
		"id": "resp_" + id, "object": "response", "created_at": 1, "model": modelName, "status": "in_progress", "output": []object{},
		"parallel_tool_calls": true, "tool_choice": "auto", "tools": []object{},
	}
	emit("created", object{}, object{"response": head})
	output := []object{}
	add := func(empty, full object, inside func(at object)) {
		at, done := object{"output_index": len(output)}, with(with(empty, full), object{"status": "completed"})
		emit("output_item.added", at, object{"item": with(empty, object{"status": "in_progress"})})
		inside(with(at, object{"item_id": empty["id"]}))
		emit("output_item.done", at, object{"item": done})
		output = append(output, done)
	}
	if reply.Text != "" {
		part := object{"type": "output_text", "text": reply.Text, "annotations": []object{}}
		add(object{"type": "message", "id": "msg_" + id, "role": "assistant", "content": []object{}}, object{"content": []object{part}}, func(at object) {
			at["content_index"] = 0
			emit("content_part.added", at, object{"part": with(part, object{"text": ""})})
			for _, half := range halves(reply.Text) {
				emit("output_text.delta", at, object{"delta": half, "logprobs": []object{}})
			}
			emit("output_text.done", at, object{"text": reply.Text, "logprobs": []object{}})
			emit("content_part.done", at, object{"part": part})
		})
	}
	for _, call := range reply.Calls {
		empty := object{"type": "function_call", "id": "fc_" + call.ID, "call_id": call.ID, "name": call.Name, "arguments": ""}
		add(empty, object{"arguments": call.Arguments}, func(at object) {
			for _, half := range halves(call.Arguments) {
				emit("function_call_arguments.delta", at, object{"delta": half})
			}
			emit("function_call_arguments.done", at, object{"name": call.Name, "arguments": call.Arguments})
		})
	}
	whole = with(head, object{"status": "completed", "output": output})
	emit("completed", object{}, object{"response": whole})
	return whole, events
}
