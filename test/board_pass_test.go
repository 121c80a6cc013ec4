package test

import "testing"

func TestTheBoardPassesKeysUntilTheEndKey(t *testing.T) {
	const typed = "-q;日\r\x1b[A\t;"
	r := newRig(t)
	agent, v := r.asking(), r.board()
	agent.show("An unknown screen")
	v.keys("i")
	v.wantScreen(`(?s)An unknown screen.*ctrl\+\\ back +Your keys go to`)
	agent.onKey(len(typed), "It has heard")
	v.keys("--", "-q;日", "Enter", "Up", "Tab", `\;`)
	v.wantScreen(`It has heard`)
	v.keys(`C-\`, "j")
	v.wantScreen(`q quit`)
	agent.wantTyped(typed)
}

func TestPassedKeysStopAtAnObstacle(t *testing.T) {
	r := newRig(t)
	agent, v := r.asking(), r.board()
	v.keys("i")
	v.wantScreen(`Your keys go to`)
	r.tmux("copy-mode", "-t", agent.pane)
	v.keys("q")
	v.wantScreen(`go nowhere: the pane is in copy mode`)
	r.tmux("send-keys", "-X", "-t", agent.pane, "cancel")
	v.keys("1xq", "Escape")
	v.wantScreen(`go nowhere`)
	agent.wantTyped("")
}

func TestNoKeyIsPassedToAShell(t *testing.T) {
	r := newRig(t)
	r.waiter("main", "api", "blocked", 1)
	v := r.board()
	v.keys("i")
	v.wantScreen(`go nowhere: .*`)
}
