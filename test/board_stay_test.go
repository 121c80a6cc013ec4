package test

import (
	"fmt"
	"strconv"
	"testing"
	"time"
)

func TestABoardThatStaysMovesItsOwnClientFromASplit(t *testing.T) {
	r := newRig(t)
	api := r.waiter("main", "api", "blocked", 4)
	r.waiter("other", "docs", "working", 2)
	v := r.view("main")
	r.view("other")
	bar := r.tmux("split-window", "-hb", "-l", "30", "-t", "%0", "-P", "-F", "#{pane_id}", "agent-state board --stay")
	v.wantScreen(`› ● api +blocked +4m +#1`)
	v.keys("Enter")
	r.want("main:", "#{pane_id}", api)
	r.want("other:", "#{session_attached}", "1")
	r.tmux("select-window", "-t", bar)
	v.wantScreen(`tmux now shows api`)
}

func TestABoardThatStaysMovesTheOtherClientFromASecondTerminal(t *testing.T) {
	r := newRig(t)
	r.waiter("other", "api", "blocked", 4)
	docs := r.waiter("other", "docs", "working", 2)
	r.view("main")
	r.tmux("new-session", "-d", "-s", "side", "agent-state board --stay")
	second := r.view("side")
	second.wantScreen(`docs .*#2`)
	second.keys("2", "Enter")
	r.want("other:", "#{session_attached} #{pane_id}", "1 "+docs)
	second.wantScreen(`tmux now shows docs`)
	r.want("main:", "#{session_attached}", "0")
}

func TestTheBoardKeepsAPinAndCopiesAnAnswer(t *testing.T) {
	r := newRig(t)
	r.waiter("other", "api", "blocked", 4)
	agent := r.claude()
	agent.hook("UserPromptSubmit", fields{"prompt": "Count"})
	agent.hook("Stop", fields{"last_assistant_message": "It is #{42};"})
	v := r.view("main")
	v.outer.tmux("set", "-s", "set-clipboard", "on")
	v.keys("C-b", "A")
	v.wantScreen(`It is #`)
	v.keys("j", "f", "Space")
	v.wantScreen(`y +Copy its answer`)
	v.keys("y")
	v.wantScreen(`Copied`)
	for _, holder := range []*rig{r, v.outer} { // the outer tmux is the terminal, and its buffer the clipboard
		eventually(t, "the copy", "It is #{42};", func() string { return holder.run("tmux", "show-buffer").stdout })
	}
	r.tmux("new-window", "-t", "main:", "agent-state board --stay")
	r.tmux("display-popup", "-C")
	v.wantScreen(`★.*\n› ● api`)
}

// BenchmarkIdleBoard measures an open board, with what it starts, while none of 100 agents changes. The baseline is one core.
func BenchmarkIdleBoard(b *testing.B) {
	r, agents, _ := claudes(b, 100)
	r.setAll(agents[:10], "busy", "working")
	for _, agent := range agents {
		r.write(fmt.Sprintf(".claude/projects/p/s%d.jsonl", agent.pid), claudeAnswer)
	}
	pane := r.window(built+"/bin/agent-state", "board", "--stay")
	board, err := strconv.Atoi(r.tmux("display", "-p", "-t", pane, "#{pane_pid}"))
	must(b, err)
	eventually(b, "the list is shown", true, func() bool { return r.run("sh", "-c", "tmux capture-pane -p -t "+pane+" | grep -q 93k").code == 0 })
	time.Sleep(7 * time.Second)     // until the start has died down
	const window = 18 * time.Second // the board is drawn once in this time
	before := cpu(board)
	time.Sleep(window)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*float64(cpu(board)-before)/float64(window), "%core")
}
