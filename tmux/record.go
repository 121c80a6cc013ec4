package tmux

import (
	"encoding/base64"
	"encoding/json"
	"strconv"

	"tmux-agent-state/core"
)

// Pane options that the person sets through agent-state.
const (
	mutedOption = "@agent_muted"
	labelOption = "@agent_label"
)

const (
	recordOption = "@agent_record"
	tabOption    = "@win_agent_state"
)

// options is a core.Record as tmux holds it, in the order of optionNames. An empty value is an unset option.
type options [len(optionNames)]string

var optionNames = [...]string{"@agent_name", "@agent_state", "@agent_msg", "@agent_since", "@agent_unseen", recordOption}

func (o options) private() string { return o[len(o)-1] }

// encode writes the private part in base64, which every tmux prints back unchanged.
func encode(record core.Record) options {
	if record == (core.Record{}) {
		return options{}
	}
	since, unseen := "", ""
	if record.State != core.None {
		since = strconv.FormatInt(record.Since, 10)
	}
	if record.Unseen {
		unseen = "1"
	}
	private, _ := json.Marshal(record.Private)
	return options{record.Agent, record.State.String(), record.Message, since, unseen, base64.RawURLEncoding.EncodeToString(private)}
}

// record reads the options, whoever wrote them: what cannot be understood is left zero.
func (o options) record() core.Record {
	record := core.Record{Agent: o[0], State: core.ParseState(o[1]), Message: o[2], Since: int64(number(o[3])), Unseen: o[4] == "1"}
	if private, err := base64.RawURLEncoding.DecodeString(o.private()); err == nil && len(private) > 0 {
		if json.Unmarshal(private, &record.Private) != nil {
			record.Private = core.Private{}
		}
	}
	return record
}
