package heartbeat

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

// alerts runs the alert policy. Its queue is the panes' records and its memory is the ledger in
// tmux, so a heartbeat takes up whatever the last one was holding. All maps are by pane id.
type alerts struct {
	// announced holds the changes that were due an alert since the last decision.
	announced map[string]core.UnixMicro
	// sounds holds the sound variables of whoever reported last.
	sounds map[string][]string
	// notes say how deliveries went, until that is written.
	notes map[string]note
	// clickable holds the deliveries whose notification may still be clicked, by their first pane.
	clickable  map[string]delivery
	deliveries int
	delivered  chan delivery
	notices    notices
	survey
}

type note struct {
	changed core.UnixMicro
	text    string
}

type delivery struct {
	panes  []core.Pane
	expire context.CancelFunc
	note   string
}

func newAlerts() alerts {
	return alerts{
		announced: map[string]core.UnixMicro{}, sounds: map[string][]string{}, notes: map[string]note{},
		clickable: map[string]delivery{}, delivered: make(chan delivery),
	}
}

// decideAlerts returns a plan, and the lines that store it and show its message.
func (a *alerts) decideAlerts(
	snapshot store.Snapshot, outside []core.Pane, settings config.Config, unsettled map[string]bool,
) (alert.Plan, [][]tmux.Command) {
	all := store.Snapshot{Panes: slices.Concat(snapshot.Panes, outside)}
	var lastKey int64
	for _, client := range snapshot.Viewers {
		lastKey = max(lastKey, client.LastKey)
	}
	plan := alert.Decide(alert.Situation{
		Panes: all.Panes, Ledger: alert.ParseLedger(snapshot.Ledger), Quiet: alert.Quiet(snapshot.Quiet),
		Contradicted: unsettled, Announced: a.announced, LastKey: core.At(time.Unix(lastKey, 0)),
		Plans: a.nearlyUsed, Stalls: a.stalls,
	}, settings.Alerts, core.At(time.Now()))
	var lines [][]tmux.Command
	add := func(line ...tmux.Command) { lines = append(lines, line) }
	if ledger := plan.Ledger.String(); ledger != snapshot.Ledger {
		add(tmux.SetGlobal(store.LedgerOption, ledger))
	}
	if snapshot.Quiet != "" && !plan.Ledger.Quiet {
		add(tmux.Require(snapshot.Panes[0].ID, tmux.Equals(store.QuietOption, snapshot.Quiet)), tmux.SetGlobal(store.QuietOption, ""))
	}
	for _, pane := range snapshot.Panes {
		text, news := plan.Notes[pane.ID]
		if sent, ok := a.notes[pane.ID]; ok && !news && sent.changed == plan.Ledger.Panes[pane.ID].Changed {
			text, news = sent.text, true
		}
		if news && pane.Record != (core.Record{}) {
			add(tmux.SetOnPane(pane.ID, store.AlertOption, text))
		}
	}
	clear(a.notes)
	for _, due := range plan.Alerts() {
		if settings.Alerts.Message && due.To.Local() {
			due.Lang = lang.Choose(settings.Lang)
			for _, show := range snapshot.ShowAll(snapshot.Clients, due.StatusLine()) {
				add(show)
			}
		}
	}
	told, wait := a.notices.decide(snapshot, settings, time.Now())
	lines = append(lines, told...)
	if wait > 0 && (plan.Wait == 0 || wait < plan.Wait) {
		plan.Wait = wait
	}
	maps.DeleteFunc(a.clickable, func(id string, sent delivery) bool {
		pane, _ := all.Pane(id)
		stale := pane.Changed != sent.panes[0].Changed || pane.Unseen != sent.panes[0].Unseen
		if stale {
			sent.expire()
		}
		return stale
	})
	return plan, lines
}

func (a *alerts) startDelivery(system System, due alert.Job) {
	ctx, expire := context.WithCancel(context.Background())
	sent, sounds := delivery{panes: due.Panes, expire: expire}, a.sounds[due.Panes[0].ID]
	if earlier, ok := a.clickable[due.Panes[0].ID]; ok {
		context.AfterFunc(ctx, earlier.expire)
	}
	a.clickable[due.Panes[0].ID] = sent
	a.deliveries++
	due.Troubles = a.notices.troubles
	go func() {
		sent.note = system.Deliver(ctx, due, sounds)
		if !due.To.Local() || due.Kind.IsWarning() { // the note is about the alert for a change
			sent.panes = nil
		}
		a.delivered <- sent
	}()
}

func (a *alerts) finishDelivery(sent delivery) {
	a.deliveries--
	for _, pane := range sent.panes {
		a.notes[pane.ID] = note{pane.Changed, sent.note}
	}
}

// Deliver runs agent-alert, which takes the job as a line of input and answers with a line. It waits for a click while its input is open.
func (s *realSystem) Deliver(ctx context.Context, job alert.Job, sounds []string) string {
	command := exec.Command(paths.Program("agent-alert"), "--deliver")
	command.Env = append(s.server.Environ(), sounds...)
	input, _ := command.StdinPipe()
	output, _ := command.StdoutPipe()
	answer, err := "", command.Start()
	if err == nil {
		_ = json.NewEncoder(input).Encode(job) // if this fails, no answer comes
		context.AfterFunc(ctx, func() { _ = input.Close() })
		answer, err = bufio.NewReader(output).ReadString('\n')
		go func() {
			_, _ = io.Copy(io.Discard, output)
			_ = command.Wait()
		}()
	}
	if err != nil {
		errlog.Error("agent-heartbeat", fmt.Errorf("agent-alert gave no answer: %w", err))
		return "The alert was due, but could not be delivered; see agent-state doctor."
	}
	return strings.TrimSpace(answer)
}
