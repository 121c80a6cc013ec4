package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/plumbing/disk"
)

// job is one install or uninstall under way.
type job struct {
	Options
	receipt receipt
	unlock  func()
	// lines counts what was reported as done, and failures what was not.
	lines, failures int
	notes           []string
	// replacedConf is the text that agents.conf had before this job.
	replacedConf string
	// hooked names the agents whose hooks are in place.
	hooked []string
	// keys are ours in the first server that was updated, which is the person's own if they are in one.
	keys     []display.Key
	keysRead bool
}

// begin waits for any other job for this HOME, such as TPM's. The folder itself is the lock, which leaves no file behind.
func begin(options Options) (*job, error) {
	home, err := os.Open(os.Getenv("HOME"))
	if err != nil || !filepath.IsAbs(home.Name()) {
		return nil, fmt.Errorf("HOME is %q; set it to the full path of your home folder", os.Getenv("HOME"))
	}
	_ = disk.Lock(context.Background(), home)
	return &job{Options: options, receipt: loadReceipt(), unlock: func() { _ = home.Close() }}, nil
}

// did reports a step, in the past tense unless this is a dry run.
func (j *job) did(verb, past, what string) {
	if j.DryRun {
		past = "would " + verb
	}
	j.lines++
	j.say(past, what)
}

func (j *job) say(word, what string) { fmt.Fprintf(j.Out, "%-10s %s\n", word, what) }

func (j *job) unchanged(what string) { j.say("unchanged", what) }

// fail reports what was left as it was, why, and what the person can do by hand.
func (j *job) fail(what string, cause error, advice, snippet string) {
	j.failures++
	fmt.Fprintf(j.Err, "\nLeft untouched: %s: %v\n%s\n\n", what, cause, advice)
	if snippet != "" {
		fmt.Fprintf(j.Err, "%s\n\n", strings.TrimSuffix(snippet, "\n"))
	}
}

// note keeps a remark for the end.
func (j *job) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(j.notes, text) {
		j.notes = append(j.notes, text)
	}
}

func (j *job) finish() error {
	for _, note := range j.notes {
		fmt.Fprintf(j.Out, "\n%s\n", note)
	}
	switch j.failures {
	case 0:
		return nil
	case 1:
		return errors.New("one step could not be done; see \"Left untouched\" above")
	}
	return fmt.Errorf("%d steps could not be done; see \"Left untouched\" above", j.failures)
}
