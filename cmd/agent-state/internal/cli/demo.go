package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/board"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/act/sound"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

func (c *commands) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Show each mark, the strip and the board, and play each sound, with no agent",
		Long:    "Opens a window in the background for each mark, plays the three sounds, shows the strip and offers the board,\nwhere r answers a sample dialog. The windows close when it ends. Nothing is sent anywhere.",
		Example: "  agent-state demo",
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			return c.runDemo(ctx, command.OutOrStdout())
		},
	}
}

// sample is a window of the demo.
type sample struct {
	window, text string
	state        core.State
	outcome      core.Outcome
	auto         bool
}

// The marks are shown one at a time, and the board's samples have short names, so that the tabs fit a bar of 80 columns.
var (
	markSamples = []sample{
		{window: "working", text: "the agent is busy; there is no sound", state: core.Working},
		{window: "blocked", text: "it waits for your answer", state: core.Blocked},
		{window: "failed", text: "an error or a usage limit has ended its turn", state: core.Idle, outcome: core.Failed},
		{window: "finished", text: "it is done, and you have not looked yet", state: core.Idle, outcome: core.Done},
		{window: "auto", text: "a second mark says that auto-continue is on", state: core.Working, auto: true},
	}
	boardSamples = []sample{
		{window: "api", text: "May I run the tests?", state: core.Blocked},
		{window: "web", text: "The tests pass.", state: core.Idle, outcome: core.Done},
		{window: "db", state: core.Working},
	}
)

func (s sample) record(now time.Time) core.Record {
	record := core.Record{Agent: roster.DemoAgent, Phase: core.PhaseOf(s.state), Message: s.text, Unseen: s.state == core.Idle, Since: now.Unix()}
	record.NoAlert, record.Outcome = core.NoAlertQuiet, s.outcome
	if s.state == core.Blocked {
		record.Dialog = core.DialogID(core.At(now))
	}
	return record
}

const demoOptions = `
Three lines that you may want in tmux.conf:
  set -g @agent_strip on           # every agent, in a row of its own
  set -g @agent_show_summary on    # a summary of all agents on the bar
  set -g @agent_glyph_blocked '▲'  # colour-blind? Each mark then has its shape
`

func (c *commands) runDemo(ctx context.Context, out io.Writer) error {
	server := c.Server
	if !c.InTmux {
		return errors.New("the marks are on tmux's tabs, so run the demo inside tmux")
	}
	asking, cancel := context.WithTimeout(ctx, tmux.Deadline)
	defer cancel()
	if home, err := server.Option(asking, "@agent_home"); home == "" {
		return errors.Join(err, errors.New("this tmux has not read agents.conf; run agent-state install"))
	}
	keys := display.BoundKeys(asking, server)
	for _, step := range markSamples {
		if err := c.showMark(ctx, out, server, step); err != nil || ctx.Err() != nil {
			return err
		}
	}
	fmt.Fprintln(out, "An idle agent that you have seen has no mark.")
	if err := c.showStrip(ctx, out, server); err != nil || ctx.Err() != nil {
		return err
	}
	fmt.Fprintln(out, "\nThe board lists the agents of every session, and lets you answer them.")
	if c.wantsBoard(ctx, out) {
		if err := c.showBoard(out, server); err != nil {
			return err
		}
	}
	fmt.Fprintln(out)
	for _, key := range keys {
		fmt.Fprintf(out, "At any time, press %s.\n", key)
	}
	fmt.Fprint(out, demoOptions)
	return nil
}

func (c *commands) showMark(ctx context.Context, out io.Writer, server tmux.Server, step sample) error {
	const pause = 2 * time.Second
	pane, err := c.openSample(server, step)
	defer closeSample(server, pane)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "See the tab %-10q  %s\n", step.window, step.text)
	next := time.After(pause)
	if step.state != core.Working {
		c.playDemoSound(ctx, out, alert.EventOf(core.Pane{Record: step.record(c.Now())}))
	}
	select {
	case <-next:
	case <-ctx.Done():
	}
	return nil
}

// showStrip turns the strip on for a moment, unless it is on.
func (c *commands) showStrip(ctx context.Context, out io.Writer, server tmux.Server) error {
	const pause = 4 * time.Second
	editing, cancel := context.WithTimeout(context.Background(), time.Minute) // an interrupt must not leave it on
	defer cancel()
	before, err := server.Option(editing, display.StripOption)
	if err != nil {
		return err
	}
	for _, step := range boardSamples {
		pane, err := c.openSample(server, step)
		defer closeSample(server, pane)
		if err != nil {
			return err
		}
	}
	if before != "on" && before != "side" {
		defer func() {
			undoing, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
			defer cancel()
			_ = server.Exec(undoing, tmux.SetGlobal(display.StripOption, before))
		}()
		if err := server.Exec(editing, tmux.SetGlobal(display.StripOption, "on")); err != nil {
			return err
		}
	}
	_ = stream.Send(server, stream.Call{Kind: stream.Reread}) // the samples have no hook to tell of them
	fmt.Fprintln(out, "\nThe strip keeps the agents of every session in sight, the most urgent first.")
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
	return nil
}

// wantsBoard waits for the person to ask for the board. A script is not kept waiting.
func (c *commands) wantsBoard(ctx context.Context, out io.Writer) bool {
	if !term.IsTerminal(c.In.Fd()) || !isTerminal(out) {
		return false
	}
	fmt.Fprint(out, "Press Enter to see it. There, r answers, ? shows all keys and q quits. ")
	read := make(chan error, 1)
	go func() {
		_, err := bufio.NewReader(c.In).ReadString('\n')
		read <- err
	}()
	select {
	case err := <-read:
		return err == nil
	case <-ctx.Done():
		return false
	}
}

func (c *commands) showBoard(out io.Writer, server tmux.Server) error {
	for _, step := range boardSamples {
		pane, err := c.openSample(server, step)
		defer closeSample(server, pane)
		if err != nil {
			return err
		}
		if step.state == core.Blocked {
			ctx, stop := context.WithCancel(context.Background())
			var following sync.WaitGroup
			following.Go(func() { c.goOnOnceAnswered(ctx, server, pane) })
			defer following.Wait()
			defer stop()
		}
	}
	return c.withRoster(func(_ context.Context, agents roster.Roster) error { return board.Run(out, agents) })
}

// sampleScript shows its first argument until 1 or 2 is pressed, and then says which it was.
const sampleScript = `stty -icanon -echo min 0 time 50
printf '%s\n' "$0"
for try in $(seq 60); do
	case $(dd bs=1 count=1 2>/dev/null) in
	1) printf '\033[H\033[2JAllowed. A real agent would go on now.\n'; exec sleep 300 ;;
	2) printf '\033[H\033[2JDenied. A real agent would stop now.\n'; exec sleep 300 ;;
	esac
done`

// goOnOnceAnswered does for a blocked sample what a real agent's hook would.
func (c *commands) goOnOnceAnswered(ctx context.Context, server tmux.Server, pane string) {
	for ctx.Err() == nil {
		screen, _ := server.Run(ctx, tmux.Command{"capture-pane", "-p", "-t", pane})
		switch {
		case strings.HasPrefix(screen, "Allowed"):
			setSample(server, pane, sample{state: core.Working}.record(c.Now()))
			return
		case strings.HasPrefix(screen, "Denied"):
			record := sample{state: core.Idle, outcome: core.Interrupted}.record(c.Now())
			record.Unseen = false
			setSample(server, pane, record)
			return
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// openSample opens a sample's window in the background, and returns its pane.
// The window closes by itself after five minutes, in case the caller cannot close it.
func (c *commands) openSample(server tmux.Server, step sample) (string, error) {
	// An interrupt must not come between opening a window and learning its id.
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	script, screen := `echo "$0" && exec sleep 300`, "The screen of a real agent would show here."
	if step.state == core.Blocked {
		script, screen = sampleScript, roster.DemoDialog
	}
	printed, err := server.Run(ctx, tmux.Command{"new-window", "-d", "-n", step.window, "-P", "-F", "#{pane_id}", "sh", "-c", script, screen})
	if err != nil {
		return "", err
	}
	pane := strings.TrimSpace(printed)
	_, err = store.Update(ctx, server, store.Request{Target: pane}, func(snapshot store.Snapshot) store.Edit {
		return store.Edit{
			Changes: []core.Change{{Before: snapshot.Panes[0], After: step.record(c.Now())}},
			Lines:   [][]tmux.Command{{tmux.SetOnPane(pane, "remain-on-exit", "off")}},
		}
	})
	if err == nil && step.auto {
		err = store.StartAuto(ctx, server, pane, core.AutoOrder{At: core.At(c.Now())}, "continue") // it is never idle
	}
	return pane, err
}

// closeSample takes the record away first, and tells the heartbeat. Otherwise it would write in the history that an agent has gone.
func closeSample(server tmux.Server, pane string) {
	if pane == "" { // tmux would take that for the current pane
		return
	}
	setSample(server, pane, core.Record{})
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	_ = server.Exec(ctx, tmux.Command{"kill-pane", "-t", pane}) // the person may have closed it
}

// setSample changes a sample's record with no alert and no line in the history.
func setSample(server tmux.Server, pane string, record core.Record) {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	result, _ := store.Update(ctx, server, store.Request{Target: pane}, func(snapshot store.Snapshot) (edit store.Edit) {
		if open, found := snapshot.Pane(pane); found {
			edit.Changes = []core.Change{{Before: open, After: record}}
		}
		return edit
	})
	stream.Try(server, stream.Changed(result.Made))
}

func (c *commands) playDemoSound(ctx context.Context, out io.Writer, event alert.Event) {
	settings := c.Config
	speaker := sound.Speaker{Settings: settings.Sound}
	if !settings.Sound.Enabled || speaker.Off(event) {
		fmt.Fprintln(out, "  No sound, because config.toml turns it off.")
		return
	}
	switch player, err := speaker.Play(ctx, event); {
	case err == nil || ctx.Err() != nil:
	case player == "":
		fmt.Fprintf(out, "\a  The bell stands in for the sound: %s\n", core.StripControls(err.Error()))
	default:
		fmt.Fprintf(out, "  %s\n", core.StripControls(err.Error()))
	}
}
