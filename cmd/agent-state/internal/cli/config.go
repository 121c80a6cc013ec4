package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"

	"tmux-agent-state/adapters"
	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/tomledit"
	"tmux-agent-state/core"
	"tmux-agent-state/core/alert"
	"tmux-agent-state/core/alert/sound"
	"tmux-agent-state/core/config"
	"tmux-agent-state/core/paths"
)

func configCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "config",
		Short: "Show the path of config.toml and the settings in effect",
		Example: `  agent-state config
  agent-state config set sound.volume 0.5`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return showConfig() },
	}
	set := &cobra.Command{
		Use:   "set KEY VALUE",
		Short: "Change one setting, keeping the file's comments",
		Long:  "Changes one setting, keeping the file's comments. The keys are:\n\n  " + strings.Join(configKeys(), "\n  "),
		Example: `  agent-state config set sound.enabled false
  agent-state config set sound.blocked ~/sounds/ping.wav`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("give a key and one value, such as: agent-state config set sound.enabled false")
			}
			return nil
		},
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return configKeys(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error { return setConfig(args[0], args[1]) },
	}
	set.Flags().SetInterspersed(false) // a value may start with "-"
	command.AddCommand(set)
	return command
}

func showConfig() error {
	settings, problems := config.Read(paths.Config())
	text, err := toml.Marshal(settings)
	if err != nil {
		return err
	}
	// People paste this into bug reports, and a topic's or a webhook's address is as secret as a token.
	secret := regexp.MustCompile(`(?m)^(\w+_(?:token|url)) = .{3,}$`)
	fmt.Printf("# %s\n%s", paths.Config(), secret.ReplaceAll(text, []byte("# $1 is set, and not shown")))
	var faults []error
	for _, problem := range append(problems, adapters.Check(settings)...) {
		faults = append(faults, errors.New(core.SanitizeLine(problem.In(paths.Config()))))
	}
	return errors.Join(faults...)
}

// configKeys returns the keys that hold one value or a list of them.
func configKeys() []string {
	var keys []string
	var walk func(prefix string, table reflect.Type)
	walk = func(prefix string, table reflect.Type) {
		for field := range table.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			if field.Type.Kind() == reflect.Struct {
				walk(prefix+name+".", field.Type)
			} else if field.IsExported() && field.Type != reflect.TypeFor[[]config.Agent]() {
				keys = append(keys, prefix+name)
			}
		}
	}
	walk("", reflect.TypeFor[config.Config]())
	return keys
}

func setConfig(key, value string) error {
	if !slices.Contains(configKeys(), key) {
		return fmt.Errorf("unknown key %q; the keys are %s", key, strings.Join(configKeys(), ", "))
	}
	literal, err := configLiteral(key, value)
	if err != nil {
		return err
	}
	if err := editConfig(key, literal); err != nil {
		return fmt.Errorf("%s is left untouched: %w", paths.Config(), err)
	}
	fmt.Printf("Set %s in %s\n", key, paths.Config())
	settings, _ := config.Load(paths.Config())
	if name, isSound := strings.CutPrefix(key, "sound."); isSound && slices.Contains(alert.Events, alert.Event(name)) {
		if err := (sound.Speaker{Settings: settings.Sound}).Check(alert.Event(name)); err != nil {
			fmt.Fprintf(os.Stderr, "The built-in sound will play instead of %s\n", core.StripControls(err.Error()))
		}
	}
	return nil
}

// configLiteral takes a value as TOML if that suits the key, and else as plain text.
func configLiteral(key, value string) (string, error) {
	quoted, err := toml.Marshal(map[string]string{"v": value})
	if err != nil {
		return "", err
	}
	literals := []string{strings.TrimSpace(strings.TrimPrefix(string(quoted), "v = "))}
	parses := func(text string) bool { return toml.Unmarshal([]byte(text), new(any)) == nil }
	if !strings.Contains(value, "\n") && parses("v = "+value) && parses("v = ["+value+"]") { // the second finds a comment
		literals = append([]string{value}, literals...)
	}
	var first error
	for _, literal := range literals {
		_, problems := config.Parse([]byte(key + " = " + literal))
		if len(problems) == 0 {
			return literal, nil
		}
		if first == nil {
			first = errors.New(strings.TrimSuffix(problems[0].Text, ", with no quotes")) // those were ours
		}
	}
	return "", first
}

func editConfig(key, literal string) error {
	file, err := dotfile.Read(paths.Config())
	if err != nil {
		return err
	}
	text, err := tomledit.Set(file.Text, strings.Split(key, "."), literal)
	if _, problems := config.Parse([]byte(file.Text)); err != nil && len(problems) > 0 {
		last := problems[len(problems)-1]
		return fmt.Errorf("line %d: %s", last.Line, core.SanitizeLine(last.Text))
	}
	if err != nil || text == file.Text {
		return err
	}
	if err := errors.Join(file.Writable(), os.MkdirAll(filepath.Dir(file.Path), 0o755)); err != nil {
		return err
	}
	return file.Replace(text, 0o600)
}
