package cli

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tmux-agent-state/cmd/agent-state/internal/doctor"
	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/tomledit"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/sound"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/lang"
)

//go:embed sample.toml
var sampleConfig string

func (c *commands) unsetConfig(out io.Writer, key string) error {
	if err := c.changeConfig(func(text string) (string, error) { return tomledit.Unset(text, strings.Split(key, ".")) }); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s has its default again.\n", key)
	c.warnOfFaults(keepConfig(c.ConfigPath))
	return nil
}

// openConfig runs the person's editor on config.toml, which starts as the sample, and then names any mistake.
func (c *commands) openConfig() error {
	if _, err := os.Lstat(c.ConfigPath); errors.Is(err, os.ErrNotExist) {
		if err := c.changeConfig(func(string) (string, error) { return sampleConfig, nil }); err != nil {
			return err
		}
	}
	before, _ := dotfile.Read(c.ConfigPath)
	name := cmp.Or(c.Getenv("VISUAL"), c.Getenv("EDITOR"), "vi")
	editor := exec.Command("sh", "-c", name+` "$1"`, "sh", c.ConfigPath)        // the variable may hold arguments
	editor.Stdin, editor.Stdout, editor.Stderr = os.Stdin, os.Stdout, os.Stderr //nolint:forbidigo // an editor needs the terminal itself
	if err := editor.Run(); err != nil {
		return fmt.Errorf("%s: %w; set EDITOR to your editor, or open %s yourself", name, err, c.ConfigPath)
	}
	after, _ := dotfile.Read(c.ConfigPath)
	return errors.Join(c.guardSecrets(&after, before.Text, after.Text), doctor.ConfigFaults(keepConfig(c.ConfigPath)))
}

func (c *commands) setConfig(out io.Writer, key, value string) error {
	literal, err := config.Literal(key, value)
	if err != nil {
		return err
	}
	alone, _ := config.Parse([]byte(key + " = " + literal))
	if _, err := lang.Named(alone.Lang); err != nil {
		return err
	}
	if err := c.changeConfig(func(text string) (string, error) { return tomledit.Set(text, strings.Split(key, "."), literal) }); err != nil {
		return err
	}
	fmt.Fprintf(out, "Set %s in %s\n", key, c.ConfigPath)
	settings, problems := keepConfig(c.ConfigPath)
	c.warnOfFaults(settings, problems)
	if name, isSound := strings.CutPrefix(key, "sound."); isSound && slices.Contains(alert.Events, alert.Event(name)) {
		if err := (sound.Speaker{Settings: settings.Sound}).Check(alert.Event(name)); err != nil {
			fmt.Fprintf(c.Err, "The built-in sound will play instead of %s\n", core.StripControls(err.Error()))
		}
	}
	return nil
}

// changeConfig replaces the text of config.toml with what edit makes of it.
func (c *commands) changeConfig(edit func(text string) (string, error)) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s is left untouched: %w", c.ConfigPath, err)
		}
	}()
	file, err := dotfile.Read(c.ConfigPath)
	if err != nil {
		return err
	}
	text, err := edit(file.Text)
	if _, problems := config.Parse([]byte(file.Text)); errors.Is(err, tomledit.ErrNotTOML) && len(problems) > 0 {
		last := problems[len(problems)-1]
		return fmt.Errorf("line %d: %s", last.Line, core.SanitizeLine(last.Text))
	}
	if err == nil && text != file.Text {
		err = errors.Join(file.Writable(), os.MkdirAll(filepath.Dir(file.Path), 0o755))
	}
	if err == nil {
		err = c.guardSecrets(&file, file.Text, text)
	}
	if err != nil || text == file.Text {
		return err
	}
	return file.Replace(text, 0o600)
}

// guardSecrets closes config.toml to others if its new text holds a secret, and warns if git could publish a new one.
func (c *commands) guardSecrets(file *dotfile.File, before, after string) error {
	secrets, known := doctor.Secrets(after), doctor.Secrets(before)
	if len(secrets) == 0 {
		return nil
	}
	err := file.MakePrivate()
	if !slices.ContainsFunc(secrets, func(secret string) bool { return !slices.Contains(known, secret) }) {
		return nil // doctor names a file that stays open
	}
	if err != nil {
		return fmt.Errorf("it cannot be closed to other users, as a file with a secret must be: %w", err)
	}
	if tree := file.WorkTree(); tree != "" {
		fmt.Fprintf(c.Err, "agent-state: config.toml holds a secret, and lies in the git work tree %s. Do not commit it.\n", core.StripControls(tree))
	}
	return nil
}

// keepConfig reads the file that a command has changed, and saves its settings as the last good ones.
// Otherwise a later mistake could bring back the value that was replaced.
func keepConfig(path string) (config.Config, []config.Problem) {
	settings, problems := config.Read(path)
	config.Keep(path, settings)
	return settings, problems
}
