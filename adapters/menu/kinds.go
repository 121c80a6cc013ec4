package menu

import (
	"slices"

	"tmux-agent-state/core"
)

// An option that says yes in any other words than these is taken to grant more than the request.
var (
	allowsOnce = core.NewPattern(`(?i)\A(yes|(yes, )?(allow|approve|proceed)( once)?|yes, (manually (approve|accept) edits|implement this plan|send once))( \(\w+\))?(  .*)?\z`)
	allows     = core.NewPattern(`(?i)\A(yes|allow|approve|accept|always|trust|confirm)\b`)
	denies     = core.NewPattern(`(?i)\A(no|deny|reject|decline|cancel)([,.]|\z|  | \()`)
	remembers  = core.NewPattern(`(?i)always|again|session|forever|remember`)
)

// Kinds gives each option of a dialog its kind, unless the agent's reader has. It also takes the keys from boxes that cannot be submitted.
func Kinds(dialog core.Dialog) core.Dialog {
	for i := range dialog.Options {
		option := &dialog.Options[i]
		if option.Kind == "" {
			option.Kind = kindOf(*option, dialog.Question)
		}
		if option.Kind == core.Check && dialog.Submit == "" {
			option.Keys = nil
		}
	}
	return dialog
}

// Approves reports whether one of the options says yes.
func Approves(options []core.Option) bool {
	return slices.ContainsFunc(options, func(option core.Option) bool { return allows.Match(option.Label) })
}

func kindOf(option core.Option, question bool) core.OptionKind {
	switch label := option.Label; {
	case option.Field:
		return core.Typed
	case question:
	case allowsOnce.Match(label) && !remembers.Match(label):
		return core.Allow
	case allows.Match(label):
		return core.Always
	case denies.Match(label) && !remembers.Match(label):
		return core.Deny
	}
	return core.Choice
}
