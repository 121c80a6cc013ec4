package pi

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
)

// yesOrNo ends the request of a confirm. It vouches for the options of a dialog that is too tall to show them.
const yesOrNo = "Answer Yes or No."

// requestOf is core.Agent.Request for the extension's account of a dialog: its title, and the tool call that it is about.
func requestOf(payload string) string {
	asked := gjson.Parse(payload)
	title, call := asked.Get("title").Str, callOf(asked.Get("name").Str, asked.Get("args"), asked.Get("cwd").Str)
	if call != "" && asked.Get("kind").Str == "confirm" {
		call += "\n\n" + yesOrNo
	}
	return strings.Trim(title+"\n"+call, "\n")
}

func callOf(name string, args gjson.Result, dir string) string {
	path, inputs := args.Get("path").Str, len(args.Map())
	if path == "" || strings.ContainsAny(path[:1], "~@") || strings.Contains(path, "://") { // only the agent knows that file
		return tool.Call(name, args, dir)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	switch {
	case name == "write" && inputs == 2 && args.Get("content").Exists():
		return name + "\n" + strings.TrimSuffix(tool.Write(path, args.Get("content").Str), "\n")
	case name == "edit" && inputs == 2 && args.Get("edits.#").Int() == args.Get("edits.#.oldText|#").Int() && args.Get("edits.0").Exists():
		diffs := name + "\n"
		for _, edit := range args.Get("edits").Array() {
			diffs += tool.Edit(path, edit.Get("oldText").Str, edit.Get("newText").Str, false)
		}
		return strings.TrimSuffix(diffs, "\n")
	}
	return tool.Call(name, args, dir)
}
