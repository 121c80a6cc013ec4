package core

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestALinkNamesWhereItLeads(t *testing.T) {
	for command, want := range map[string]string{
		"ssh devbox": "devbox", "/usr/bin/ssh -tt -p 22 -o A=b -i key me@devbox claude": "devbox", "ssh -Ap22 ssh://me@devbox": "devbox",
		"ssh -AJ jump devbox": "devbox", "mosh-client -# me@devbox | 10.0.0.1 60001": "devbox",
		"docker exec -it -e KEY=secret -w /src box bash": "box", "docker run --rm -it --env KEY=secret --user=1 image": "image",
		"docker compose -f dev.yml exec web sh": "web", "podman attach box": "box", "kubectl -n team exec -it pod -c main -- sh": "pod",
		"tmux -L inner attach": "tmux", "ssh": "ssh", "et box": "box", "vim ssh": "",
	} {
		if origin, _ := LinkOrigin(Process{Args: strings.Fields(command)}, []string{"et"}); origin.Host != want {
			t.Errorf("%s leads to %q, want %q", command, origin.Host, want)
		}
	}
}

func TestAnyRelayFitsItsPathAndArrivesAsSafeText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		pieces := []string{"\x1b", "\a", "\"", "<", "𐍈", "#(x)", "/", "\n", "a"}
		return strings.Repeat(pieces[random.IntN(len(pieces))], random.IntN(400))
	}
	for range 300 {
		pane := Pane{Label: text(), Record: Record{Agent: text(), Phase: PhaseOf(State(1 + random.IntN(3))), Message: text(), Ending: Ending{Outcome: Outcome(text())}}}
		sent := Relay{Worst: RelayedOf(pane), Alert: RelayedOf(pane), Alerted: random.Int64()}
		path, _, _ := strings.Cut(strings.TrimPrefix(sent.Sequence(random.Int64()), "\x1b]7;"), "\x1b")
		got, live := ParseRelay(path)
		if len(path) > 4096 || !live || got != sent || !PlainName(got.Worst.Agent) || strings.ContainsAny(got.Worst.Message+got.Worst.Name, "\x1b\a\n") {
			t.Fatalf("%+v arrived as %+v in %d bytes", sent, got, len(path))
		}
	}
}

func TestTheLongestRelayFitsItsPath(t *testing.T) {
	for _, letter := range []string{"<", `"`, "𐍈"} {
		text := strings.Repeat(letter, 400)
		agent := Relayed{strings.Repeat("a", 64), text, Idle, text, Interrupted, true, true}.checked()
		if size := len(Relay{Worst: agent, Alert: agent, Alerted: 1 << 62, From: 1 << 62}.Sequence(1 << 62)); size > 4096 {
			t.Errorf("a relay of %s takes %d bytes", letter, size)
		}
	}
}
