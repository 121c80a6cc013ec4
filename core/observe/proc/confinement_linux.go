package proc

import (
	"os"
	"strconv"
	"strings"
)

// SeesConfinement says whether Confinement can tell anything on this system.
const SeesConfinement = true

// Confinement names, in words, what limits a process. Its namespaces and its root folder are compared with those of
// another process. The words are stored and compared later, so they must stay as they are.
func Confinement(pid, other int) []string {
	var limits []string
	add := func(limited bool, words string) {
		if limited {
			limits = append(limits, words)
		}
	}
	read := func(name string) string {
		text, _ := os.ReadFile(file(pid, name))
		return string(text)
	}
	status := read("status")
	field := func(name string) string {
		_, rest, _ := strings.Cut(status, "\n"+name+":\t")
		return rest[:strings.IndexAny(rest+"\n", "\t\n")]
	}
	for _, kind := range []string{"net", "mnt", "pid", "user", "ipc"} {
		own, others := namespace(pid, kind), namespace(other, kind)
		add(own != "" && others != "" && own != others, "its own "+kind+" namespace")
	}
	ownRoot, ownErr := os.Stat(file(pid, "root"))
	otherRoot, otherErr := os.Stat(file(other, "root"))
	add(ownErr == nil && otherErr == nil && !os.SameFile(ownRoot, otherRoot), "its own root folder")
	add(strings.Count(read("net/dev"), ":") == 1, "no network")
	add(field("Uid") != strconv.Itoa(os.Getuid()), "another user")
	add(field("NoNewPrivs") == "1", "a ban on new privileges, as Landlock needs")
	add(field("Seccomp") == "2", "a seccomp filter")
	label := strings.TrimSpace(read("attr/current"))
	add(strings.HasSuffix(label, "(enforce)"), "the AppArmor profile "+label)
	return limits
}
