package core

import (
	"slices"
	"strings"
)

// linkPrograms carry the screen of another machine, a container or another tmux into a pane.
var linkPrograms = []string{"ssh", "mosh-client", "docker", "podman", "kubectl", "tmux"}

// Remote reports whether the agent is known only by what reaches its pane. Its owner is then the link, such as ssh.
func (r Record) Remote() bool { return r.Origin != Origin{} }

// LinkOrigin returns where a process leads, if it is a link. more are the programs that the person has added.
func LinkOrigin(process Process, more []string) (Origin, bool) {
	command := process.Command()
	program, args := command[0], command[1:]
	if !slices.Contains(linkPrograms, program) && !slices.Contains(more, program) {
		return Origin{}, false
	}
	var host string
	switch program {
	case "tmux":
	case "mosh-client": // its first argument is "-# ", the arguments of mosh, and "|"
		host = operand(strings.Fields(strings.TrimPrefix(strings.Join(args, " "), "-#")), "46an")
	case "ssh":
		host = operand(args, "46AaCfGgKkMNnqsTtVvXxYy")
	default:
		host = operand(args, "aditqP")
	}
	host = strings.TrimPrefix(host, "ssh://")
	if !strings.Contains(host, "@sha256:") {
		host = host[strings.LastIndex(host, "@")+1:]
	}
	if host == "" {
		host = program
	}
	return Origin{Via: program, Host: SanitizeLine(host)}, true
}

// operand returns the first argument that is no flag, flag's value or subcommand. switches are the short flags with no value.
// Any flag that it does not know is taken to have one, since a value may be a secret.
func operand(args []string, switches string) string {
	passed := strings.Fields("-- container compose exec run attach start debug enter shell ssh --rm --init --interactive --tty --stdin --privileged --read-only --quiet --local --no-init")
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case slices.Contains(passed, arg):
		case !strings.HasPrefix(arg, "-"):
			return arg
		case strings.HasPrefix(arg, "--") && !strings.Contains(arg, "="), len(strings.TrimLeft(arg[1:], switches)) == 1:
			i++
		}
	}
	return ""
}
