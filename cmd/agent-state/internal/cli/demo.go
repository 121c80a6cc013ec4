package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"tmux-agent-state/core"
	"tmux-agent-state/core/alert"
	"tmux-agent-state/core/alert/sound"
	"tmux-agent-state/core/config"
	"tmux-agent-state/core/paths"
	"tmux-agent-state/core/store"
	"tmux-agent-state/tmux"
)

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Show each mark on the tab bar and play each sound, with no agent",
		Long:    "Opens four windows in the background for a few seconds, one for each mark, and plays the three sounds. Nothing is sent anywhere.",
		Example: "  agent-state demo",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			return runDemo(ctx)
		},
	}
}

func runDemo(ctx context.Context) error {
	const pause = 2 * time.Second
	// tmux is asked outside ctx, so that an interrupt cannot come between opening a window and learning its id.
	asking, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	server, inside := store.Current()
	if !inside {
		return errors.New("the marks are on tmux's tabs, so run the demo inside tmux")
	}
	if home, err := server.Option(asking, "@agent_home"); home == "" {
		return errors.Join(err, errors.New("this tmux has not read agents.conf; run agent-state install"))
	}
	for _, step := range []struct {
		window, meaning string
		state           core.State
		outcome         core.Outcome
	}{
		{"working", "the agent is busy; there is no sound", core.Working, ""},
		{"blocked", "it waits for your answer", core.Blocked, ""},
		{"failed", "an error or a usage limit has ended its turn", core.Idle, core.Failed},
		{"finished", "it is done, and you have not looked yet", core.Idle, core.Done},
	} {
		record := core.Record{Agent: "demo", State: step.state, Unseen: step.state == core.Idle, Since: time.Now().Unix()}
		record.NoAlert, record.Outcome, record.Failure = core.NoAlertQuiet, step.outcome, step.outcome.IsFailure()
		pane, err := showSample(asking, server, step.window, record)
		if pane != "" {
			defer server.Exec(asking, tmux.Command{"kill-pane", "-t", pane}) //nolint:errcheck // the person may have closed it
		}
		if err != nil {
			return err
		}
		fmt.Printf("See the tab %-10q  %s\n", step.window, step.meaning)
		next := time.After(pause)
		if step.state != core.Working {
			playDemoSound(ctx, alert.EventOf(core.Pane{Record: record}))
		}
		select {
		case <-next:
		case <-ctx.Done():
			return nil
		}
		if record.Failure { // a fourth tab would not fit on a bar of 80 columns
			_ = server.Exec(asking, tmux.Command{"kill-pane", "-t", pane})
		}
	}
	fmt.Println("An idle agent that you have seen has no mark.")
	return nil
}

// showSample opens a window in the background that shows a record, and returns its pane.
// The window closes by itself after a minute, in case the caller cannot close it.
func showSample(ctx context.Context, server tmux.Server, name string, record core.Record) (string, error) {
	printed, err := server.Run(ctx, tmux.Command{"new-window", "-d", "-n", name, "-P", "-F", "#{pane_id}", "sleep", "60"})
	if err != nil {
		return "", err
	}
	pane := strings.TrimSpace(printed)
	_, err = store.Update(ctx, server, store.Request{Target: pane}, func(snapshot store.Snapshot) store.Edit {
		return store.Edit{
			Changes: []core.Change{{Before: snapshot.Panes[0], After: record}},
			Lines:   [][]tmux.Command{{tmux.SetOnPane(pane, "remain-on-exit", "off")}},
		}
	})
	return pane, err
}

func playDemoSound(ctx context.Context, event alert.Event) {
	settings, _ := config.Read(paths.Config())
	speaker := sound.Speaker{Settings: settings.Sound}
	if !settings.Sound.Enabled || speaker.Off(event) {
		fmt.Println("  No sound, because config.toml turns it off.")
		return
	}
	switch player, err := speaker.Play(ctx, event); {
	case err == nil || ctx.Err() != nil:
	case player == "":
		fmt.Printf("\a  The bell stands in for the sound: %s\n", core.StripControls(err.Error()))
	default:
		fmt.Printf("  %s\n", core.StripControls(err.Error()))
	}
}
