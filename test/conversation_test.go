package test

import "testing"

// screenRequests plays the worker thread of opencode, to which its screen sends requests, and three stored sessions.
const screenRequests = `
const target = new EventTarget()
globalThis.onmessage = () => {}
globalThis.addEventListener = target.addEventListener.bind(target)
const ask = (method, path, body) => {
  const input = { url: "http://opencode.internal" + path + "?directory=%2F", method, headers: {}, body: JSON.stringify(body) }
  target.dispatchEvent(new MessageEvent("message", { data: JSON.stringify({ type: "rpc.request", method: "fetch", input }) }))
}
const stored = { ses_a: { title: "Login" }, ses_b: { title: "New session - 2026" }, ses_child: { parentID: "ses_a" } }
const prompt = { info: { role: "user", time: {} }, parts: [{ id: "p", type: "text", text: "Fix it" }] }
const client = { session: {
  get: async ({ path }) => ({ data: stored[path.id] }),
  messages: async ({ path }) => ({ data: stored[path.id] ? [prompt] : [] }),
} }
`

func TestOpencodesConversationIsTheOneOnItsScreen(t *testing.T) {
	r := newRig(t)
	pane, evaluate := r.host("opencode", built+"/bin/agent-hook-opencode")
	want := func(id, task string) {
		t.Helper()
		eventually(t, "the conversation", id+" "+task, func() string {
			conversation := r.conversation(pane)
			return conversation.ID + " " + conversation.Task()
		})
	}
	evaluate(`ask("GET", "/session/ses_a")`)
	want("ses_a", "Login")
	evaluate(`ask("GET", "/session/ses_b")`)
	want("ses_b", "Fix it")

	evaluate(`ask("GET", "/session/ses_child"); ask("DELETE", "/session/ses_a"); ask("GET", "/session/ses_a/message")`)
	evaluate(`emit("session.status", { sessionID: "ses_a", status: { type: "busy" } })`)
	r.wantState(pane, "working")
	want("ses_b", "Fix it")

	evaluate(`ask("POST", "/session/viewed", { viewer: {}, attached: [], visible: [] })`)
	eventually(t, "it has left", true, func() bool {
		conversation := r.conversation(pane)
		return conversation.ID != "ses_b" && conversation.Task() == ""
	})
	evaluate(`ask("GET", "/session/ses_b")`)
	want("ses_b", "Fix it")
}
