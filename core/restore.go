package core

import (
	"maps"
	"slices"
	"strings"
)

// Restore says how to start an agent again.
//
// Its lists of flags hold entries such as "-m|--model *". The names come first. After a space follows what the flag
// takes: "*" is one value, "?" one value or none, "..." any number, and anything else is a pattern for one value.
type Restore struct {
	// Resume is the word that comes before a session's id. Without it, the agent is not kept.
	Resume string
	// Flags and Switches are repeated. An entry of Flags takes one value, unless it says otherwise.
	Flags, Switches []string
	// Lifts are the flags that lift permission checks. Each has the flags that take its place, for an agent
	// that would otherwise remember the rights.
	Lifts map[string]string
	// Continues choose an earlier conversation, and Drops matter only to the first start. Neither is repeated.
	Continues, Drops []string
	// Variables are repeated. Provider has patterns, such as "ACME_*", for those of which only a hash may be stored.
	Variables, Provider []string
}

// Arguments is a command line, sorted by what becomes of each part. A prompt is in none of them.
type Arguments struct {
	// Repeatable are the flags that can be given again, with their values and in their order.
	Repeatable []string
	// Safe is Repeatable without the Lifted ones, and with what takes their place.
	Safe, Lifted []string
	// Unknown names the other flags. It has no value of theirs, which could be a secret.
	Unknown []string
	// Continues means that the agent was started on an earlier conversation.
	Continues bool
}

// secret finds a credential inside a value, as in JSON settings or an address.
var secret = NewPattern(`(?i)(key|token|secret|password|authorization)["']?\s*[:=]|"(env|headers)"\s*:|://[^/]*@`)

// Sort sorts a program's arguments.
func (r Restore) Sort(args []string) Arguments {
	var sorted Arguments
	var instead, kept []string
	lifts := slices.Sorted(maps.Keys(r.Lifts))
	for len(args) > 0 && args[0] != "--" {
		lift, lifting := takeFlag(lifts, "", args)
		_, continuing := takeFlag(r.Continues, "", args)
		_, dropped := takeFlag(r.Drops, "", args)
		repeated := r.repeated(args)
		switch {
		case lifting != nil:
			sorted.Repeatable = append(sorted.Repeatable, lifting...)
			sorted.Lifted = append(sorted.Lifted, lifting...)
			if !slices.Contains(instead, r.Lifts[lift]) {
				instead = append(instead, r.Lifts[lift])
			}
		case repeated != nil:
			sorted.Repeatable = append(sorted.Repeatable, repeated...)
			kept = append(kept, repeated...)
		case continuing != nil || args[0] == r.Resume:
			sorted.Continues = true
		case dropped == nil && len(args[0]) > 1 && args[0][0] == '-':
			sorted.Unknown = append(sorted.Unknown, flagName(args[0]))
		}
		args = args[max(1, len(lifting), len(repeated), len(continuing), len(dropped)):]
	}
	// Where a flag is given twice, the later one counts, and that should be the person's own.
	sorted.Safe = append(strings.Fields(strings.Join(instead, " ")), kept...)
	return sorted
}

// repeated returns the first flag of args with its values, if it may be stored and given again.
func (r Restore) repeated(args []string) []string {
	_, words := takeFlag(r.Flags, "*", args)
	if words == nil {
		_, words = takeFlag(r.Switches, "", args)
	}
	if slices.ContainsFunc(words, secret.Match) {
		return nil
	}
	return words
}

// takeFlag returns the entry that fits the start of args, and the words that belong to it.
// usual is what an entry takes if it does not say.
func takeFlag(entries []string, usual string, args []string) (entry string, words []string) {
	name, value, joined := strings.Cut(args[0], "=")
	values := 0
	for !joined && values+1 < len(args) && !strings.HasPrefix(args[values+1], "-") {
		values++
	}
	if !joined && len(args) > 1 {
		value = args[1]
	}
	for _, entry := range entries {
		names, takes, says := strings.Cut(entry, " ")
		if !says {
			takes = usual
		}
		if !slices.Contains(strings.Split(names, "|"), name) {
			continue
		}
		switch {
		case takes == "":
			return entry, args[:1]
		case takes == "?":
			return entry, args[:1+min(values, 1)]
		case takes == "...":
			return entry, args[:1+values]
		case takes != "*" && !NewPattern(`(?s)\A(?:`+takes+`)\z`).Match(value):
		case joined:
			return entry, args[:1]
		case len(args) > 1:
			return entry, args[:2]
		}
	}
	return "", nil
}

// flagName returns a flag without a value that is joined to it, as in --key=VALUE or -kVALUE.
func flagName(arg string) string {
	name := arg[:strings.IndexAny(arg+"=", "= \n")]
	if len(name) > 2 && name[1] != '-' {
		name = string([]rune(name)[:2]) + "…"
	}
	return SanitizeLine(name)
}

// SessionIn returns the id of the session that a command line resumes, or "". Some agents give it only at their next prompt.
func (r Restore) SessionIn(args []string) string {
	const shortest = 20 // the same place may hold a title or a number
	for at, arg := range args {
		name, id, joined := strings.Cut(arg, "=")
		if r.Resume == "" || name != r.Resume {
			continue
		}
		if !joined && at+1 < len(args) {
			id = args[at+1]
		}
		if len(id) >= shortest && id[0] != '-' && PlainName(strings.ToLower(id)) && strings.ContainsAny(id, "0123456789") {
			return id
		}
	}
	return ""
}
