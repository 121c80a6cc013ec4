//go:build live

package live

import (
	"io"

	"github.com/tidwall/gjson"
)

// chatCompletions is the OpenAI API that both opencode and pi speak.
var chatCompletions = dialect{read: readChat, write: writeChat}

func readChat(_ string, body gjson.Result) turn {
	if !body.Get("tools.0").Exists() {
		return turn{aside: "Mock task"}
	}
	var t turn
	for _, message := range body.Get("messages").Array() {
		switch message.Get("role").Str {
		case "user":
			t.hear(message.Get("content").Raw)
		case "assistant":
			t.step++
		}
	}
	return t
}

func writeChat(out *stream, r reply) {
	chunk := func(delta object, finish any) object {
		return object{
			"id": out.name("chat"), "object": "chat.completion.chunk", "model": "mock-1",
			"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}},
		}
	}
	out.spell(r, func(word string) object { return chunk(object{"role": "assistant", "content": word}, nil) })
	last := chunk(object{}, "stop")
	if r.call.name != "" {
		function := object{"name": r.call.name, "arguments": toJSON(r.call.arguments)}
		last = chunk(object{"tool_calls": []object{{"index": 0, "id": out.name("call"), "type": "function", "function": function}}}, "tool_calls")
	}
	last["usage"] = object{"prompt_tokens": 1200, "completion_tokens": 30, "total_tokens": 1230}
	out.send(last)
	_, _ = io.WriteString(out.w, "data: [DONE]\n\n")
}
