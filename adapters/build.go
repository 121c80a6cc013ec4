package adapters

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tmux-agent-state/adapters/box"
	"tmux-agent-state/adapters/claude"
	"tmux-agent-state/adapters/cline"
	"tmux-agent-state/adapters/codex"
	"tmux-agent-state/adapters/copilot"
	"tmux-agent-state/adapters/describe"
	"tmux-agent-state/adapters/gemini"
	"tmux-agent-state/adapters/grok"
	"tmux-agent-state/adapters/kimi"
	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/opencode"
	"tmux-agent-state/adapters/pi"
	"tmux-agent-state/adapters/qwen"
	"tmux-agent-state/adapters/source"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/paths"
)

// code, dialogs and boxes are the Go that a description can name.
var (
	code = map[string]func(*source.Described){
		"claude": claude.Extend, "cline": cline.Extend, "codex": codex.Extend, "gemini": gemini.Extend, "opencode": opencode.Extend, "pi": pi.Extend,
		"copilot": copilot.Extend, "qwen": qwen.Extend, "omp": pi.ExtendOMP, "kimi": kimi.Extend, "grok": grok.Extend,
	}
	dialogs = map[string]func(string) (core.Dialog, bool){
		"boxed": menu.Boxed, "claude": claude.Dialog, "codex": codex.Dialog, "opencode": opencode.Dialog, "pi": pi.Dialog,
		"copilot": copilot.Dialog, "qwen": qwen.Dialog, "omp": pi.OMPDialog, "kimi": kimi.Dialog, "grok": grok.Dialog,
	}
	boxes = map[string]func(core.Capture) (string, error){
		"claude": box.Claude, "cline": box.Cline, "crush": box.Crush, "codex": box.Codex, "gemini": box.Gemini, "opencode": box.Opencode, "pi": box.Pi,
	}
	hints      = map[string]func(core.Capture) bool{"claude": box.ClaudeMayHint, "gemini": box.MayHint(box.Gemini)}
	submitKeys = map[string]func(string) string{"claude": box.ClaudeSubmit, "opencode": box.OpencodeSubmit, "pi": box.PiSubmit}
)

// queueing are the agents that have been seen to take a prompt during a turn. A fork may differ, so they go by name.
var queueing = []string{"claude", "codex", "gemini", "opencode", "pi"}

// described is a description and the folder of its agent.
type described struct {
	config.Agent
	folder func(core.Getenv) string
}

// build makes an agent of a description that has been through inherit.
// Each pattern is compiled only when it is first used.
func build(description config.Agent) core.Agent {
	agent := describe.Agent(description)
	d := &described{description, agent.Folder}
	agent.Setup, agent.Tried = d.setup(), d.Tried
	agent.StartQuestion, agent.StartTitle = core.NewPattern(d.StartQuestion), core.NewPattern(d.StartTitle)
	agent.Titles = []string{d.WorkingTitle, d.BlockedTitle, d.IdleTitle, d.StartTitle}
	agent.Typing = core.Typing{
		Box: boxes[d.Typing.Box], MayHint: hints[d.Typing.Box], SubmitKey: submitKeys[d.Typing.Box],
		EnterDelay: d.Typing.EnterDelay.Length(),
		Folded:     box.Folded, UnknownCommand: box.UnknownCommand, Unfinished: box.Unfinished,
		Escape: d.Typing.Escape, Interrupt: d.Typing.Interrupt, Compact: d.Typing.Compact,
	}
	agent.Typing.Queues = slices.Contains(queueing, d.Name)
	if d.Typing.Layout.Top != "" {
		agent.Typing.Box = box.Described(d.Typing.Layout)
		agent.Typing.MayHint = box.MayHint(agent.Typing.Box)
	}
	agent.Titles = slices.DeleteFunc(agent.Titles, func(title string) bool { return title == "" })
	if read := dialogs[d.Dialog]; read != nil {
		agent.Dialog = d.dialog(read)
	} else if len(d.Dialogs) > 0 {
		agent.Dialog = d.dialog(describedDialogs(d.Dialogs))
	}
	agent.Request = tool.Request
	if d.Usage.Used != "" {
		agent.Usage = d.usage
	}
	if len(d.Transcript.Lines) > 0 {
		agent.Transcript, agent.Message = d.transcript, d.message
	}
	d.addSources(&agent)
	return agent
}

// addSources gives an agent the sources that its description and its Go call for.
func (d *described) addSources(agent *core.Agent) {
	sources := source.Describe(agent, d.Agent)
	agent.Sources, agent.Hookless = sources.TranscriptOnly, d.HasPatterns()
	if agent.Hookless {
		agent.Sources = sources.All
	}
	if d.Remote.Screen != "" {
		whole := core.NewPattern(d.Remote.Screen)
		agent.RemoteSources = sources.Remote
		agent.IsWhole = func(screen string) bool {
			return whole.Match(core.LastLines(strings.Join(menu.Lines(screen), "\n"), len(screen)))
		}
	}
	if extend := code[d.Code]; extend != nil {
		extend(sources)
	}
	if !agent.Hookless && agent.RemoteSources != nil {
		agent.StandIns = sources.InPlaceOfPlugin
	}
}

func (d *described) file(name string, getenv core.Getenv) string {
	name = paths.Expand(name, getenv)
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(d.folder(getenv), name)
}

// dialog adds to a reader the kinds of the options, and that those which take typing have no keys.
func (d *described) dialog(read func(string) (core.Dialog, bool)) func(string) (core.Dialog, bool) {
	return func(screen string) (core.Dialog, bool) {
		dialog, found := read(screen)
		for i, option := range dialog.Options {
			if slices.ContainsFunc(d.TypedOptions, func(start string) bool { return strings.HasPrefix(option.Label, start) }) {
				dialog.Options[i].Keys, dialog.Options[i].Kind = nil, core.Typed
			}
		}
		return menu.Kinds(dialog), found
	}
}

func (d *described) setup() core.Setup {
	hooks := d.Hooks
	setup := core.Setup{
		Product: cmp.Or(d.Product, d.Name), Timeout: hooks.Timeout, HookName: hooks.Name, Note: hooks.Note, OldPlugins: hooks.OldPlugins,
		Managed: core.Managed{Files: hooks.ManagedFiles, NoHooks: hooks.ManagedKeys}, Off: d.off,
	}
	setup.EnvKey, setup.NoTitle, _ = strings.Cut(hooks.NoTitle, ".")
	if hooks.File != "" {
		setup.File = func(getenv core.Getenv) string { return d.file(hooks.File, getenv) }
	}
	for _, row := range hooks.Events {
		event := core.Event{Name: row.Name, Matcher: row.Matcher}
		if !row.Retired && !slices.Contains(setup.Events, event) {
			setup.Events = append(setup.Events, event)
		}
	}
	return setup
}

func (d *described) off(getenv core.Getenv, _ core.Hook) (settings []core.Setting) {
	for _, off := range d.Hooks.Off {
		settings = append(settings, core.Setting{File: d.file(cmp.Or(off.File, d.Hooks.File), getenv), Key: strings.Split(off.Key, "."), Value: off.Value})
	}
	return settings
}
