package store

import (
	"strconv"

	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// The options that are no part of a record.
const (
	MutedOption = "@agent_muted"
	LabelOption = "@agent_label"
	// HiddenOption holds the Changed of the record that the person hid, so the next change ends the hiding.
	HiddenOption = "@agent_hidden"
	// AlertOption says, in a sentence, what became of a pane's last alert.
	AlertOption = "@agent_alert"
	// ShownOption holds the id of a dialog, and then the process sessions to which it has been printed.
	ShownOption  = "@agent_listed"
	QuietOption  = "@agent_quiet"
	LedgerOption = "@agent_ledger"
	// OutsideOption holds the sessions that have no pane.
	OutsideOption = "@agent_outside"
	numberOption  = "@agent_changes"
	tabOption     = "@win_agent_state"
	markOption    = "@agent_mark"

	AnnouncedOption = "@agent_lost_told"
	// WasOption names the window of an earlier server for which restore has made a window.
	WasOption = "@agent_was"
)

// options is a core.Record as tmux holds it. An empty value is an unset option.
type options struct {
	Agent   string `tmux:"@agent_name"`
	State   string `tmux:"@agent_state"`
	Message string `tmux:"@agent_msg"`
	Since   string `tmux:"@agent_since"`
	Unseen  string `tmux:"@agent_unseen"`
	Outcome string `tmux:"@agent_outcome"`
	Failure string `tmux:"@agent_failed"`
	Dialog  string `tmux:"@agent_dialog"`
	Task    string `tmux:"@agent_task"`
	Private string `tmux:"@agent_record"`
}

// recordVersion changes with the meaning of private. A record ends with its server, so one of another version is not
// converted: the public options still hold the state, and the heartbeat finds the agent again.
const recordVersion = 2

// private is what the last of the options holds.
type private struct {
	Version int
	Phase   core.Phase `json:",omitzero"`
	core.Private
	core.Ending
	Dismissed bool `json:",omitzero"`
}

// Options returns the names of all the options that the store sets, by scope.
func Options() (global, window, pane []string) {
	return []string{QuietOption, LedgerOption, OutsideOption, numberOption, heldNumbersOption}, []string{tabOption, markOption, WasOption},
		append(tmux.Variables[options](), AutoOption, autoOrderOption, autoStateOption, autoTextOption,
			MutedOption, LabelOption, HiddenOption, aliasOption, HeldNameOption, AlertOption, ShownOption)
}

func encode(record core.Record) options {
	if record == (core.Record{}) {
		return options{}
	}
	encoded := options{
		Agent: record.Agent, State: record.State().String(), Message: record.Message, Outcome: string(record.Outcome),
		Dialog:  record.OpenDialog().String(),
		Task:    core.SanitizeLine(record.Conversation.Task()),
		Private: core.Pack(private{recordVersion, record.Phase, record.Private, record.Ending, record.Dismissed}),
	}
	if record.Failure() {
		encoded.Failure = "1"
	}
	if record.State() != core.None || record.Crashed() {
		encoded.Since = strconv.FormatInt(record.Since, 10)
	}
	if record.Unseen {
		encoded.Unseen = "1"
	}
	return encoded
}

// record reads the options, whoever wrote them: what cannot be understood is left zero.
func (o options) record() core.Record {
	record := core.Record{Agent: o.Agent, Message: o.Message, Unseen: o.Unseen == "1"}
	record.Since, _ = strconv.ParseInt(o.Since, 10, 64)
	if hidden := core.Unpack[private](o.Private); hidden.Version == recordVersion {
		record.Phase, record.Private, record.Ending, record.Dismissed = hidden.Phase, hidden.Private, hidden.Ending, hidden.Dismissed
	} else {
		record.Outcome = core.Outcome(o.Outcome)
		record.Dismissed = record.Outcome.IsFailure() && o.Failure == ""
	}
	switch shown := core.ParseState(o.State); {
	case shown == core.None && record.Outcome == core.Crashed:
		record.Phase = core.PhaseCrashed
	case shown != record.State():
		record.Phase = core.PhaseOf(shown)
	}
	return record
}
