package cli

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"tmux-agent-state/cmd/agent-state/internal/doctor"
	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core/plumbing/config"
)

func (c *commands) configCommand() *cobra.Command {
	var form string
	command := &cobra.Command{
		Use:   "config",
		Short: "Show the path of config.toml and the settings in effect",
		Long: `Prints the path of config.toml and every setting as it is in effect, but no token and no address of a topic or webhook.
It names each mistake in the file and in your descriptions of agents, and then exits with 1.`,
		Example: `  agent-state config
  agent-state config set sound.volume 0.5`,
		RunE: func(command *cobra.Command, _ []string) error { return c.showConfig(command.OutOrStdout(), form) },
	}
	set := keyCommand("set KEY VALUE", "Change one setting, keeping the file's comments", func(out io.Writer, args []string) error { return c.setConfig(out, args[0], args[1]) })
	set.Example = "  agent-state config set sound.enabled false\n  agent-state config set sound.blocked ~/sounds/ping.wav"
	set.Flags().SetInterspersed(false) // a value may start with "-"
	get := keyCommand("get KEY", "Print one setting as it is in effect", func(out io.Writer, args []string) error { return c.getConfig(out, args[0], form) })
	addFormatFlag(command, &form, "text", "json")
	addFormatFlag(get, &form, "text", "json")
	command.AddCommand(get, set,
		keyCommand("unset KEY", "Give one setting its default again", func(out io.Writer, args []string) error { return c.unsetConfig(out, args[0]) }),
		&cobra.Command{
			Use: "edit", Short: "Open config.toml in your editor, and check it afterwards", Example: "  agent-state config edit",
			Long: "Opens config.toml in $VISUAL, $EDITOR or vi. A new file starts as the sample. If it then has a mistake, that is named and the exit status is 1.",
			RunE: func(*cobra.Command, []string) error { return c.openConfig() },
		},
		&cobra.Command{
			Use: "sample", Short: "Print a config.toml that explains every setting", Example: "  agent-state config sample | less",
			Long: "Prints a config.toml in which every setting is a comment, with its default. It changes no file.",
			Run:  func(command *cobra.Command, _ []string) { fmt.Fprint(command.OutOrStdout(), sampleConfig) },
		})
	return command
}

// keyCommand returns a command that takes the arguments which its usage line names. The first is a key of config.toml.
func keyCommand(use, short string, run func(out io.Writer, args []string) error) *cobra.Command {
	words := strings.Fields(use)
	return &cobra.Command{
		Example: "  agent-state config " + words[0] + " sound.enabled",
		Use:     use, Short: short, Long: short + ". The keys are:\n\n  " + strings.Join(config.Keys(), "\n  "),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			switch {
			case len(args) == 0:
				return config.Keys(), cobra.ShellCompDirectiveNoFileComp
			case len(args) < len(words)-1: // a value may be a file
				return nil, cobra.ShellCompDirectiveDefault
			}
			return nil, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			if !slices.Contains(config.Keys(), args[0]) {
				return fmt.Errorf("unknown key %q; the keys are %s", args[0], strings.Join(config.Keys(), ", "))
			}
			return run(command.OutOrStdout(), args)
		},
	}
}

// getConfig prints a text as it is, and any other value as JSON, which for these is TOML too. A key with no default prints an empty line.
func (c *commands) getConfig(out io.Writer, key, form string) error {
	if key == "alerts.telegram_token" || key == "alerts.ntfy_reply_url" { // no script or person needs these, and either helps to answer for you
		return fmt.Errorf("%s is a secret, and is not shown; agent-state phone says what is set up", key)
	}
	settings, problems := c.Config, c.Problems
	c.warnOfFaults(settings, problems)
	var values map[string]any
	text, err := toml.Marshal(settings)
	if err := errors.Join(err, toml.Unmarshal(text, &values)); err != nil {
		return err
	}
	var asJSON strings.Builder
	err = format.JSON(&asJSON, values)
	value := gjson.Get(asJSON.String(), key)
	if form == "json" {
		return errors.Join(err, format.JSON(out, map[string]any{"key": key, "value": value.Value()}))
	}
	fmt.Fprintln(out, value.String())
	return err
}

func (c *commands) showConfig(out io.Writer, form string) error {
	settings, problems := c.Config, c.Problems
	text, err := toml.Marshal(settings)
	if err != nil {
		return err
	}
	// People paste this into bug reports, and a topic's or a webhook's address is as secret as a token.
	secret := regexp.MustCompile(`(?m)^(\w+_(?:token|url)) = .{3,}$`)
	text = secret.ReplaceAll(text, []byte("# $1 is set, and not shown"))
	if form == "json" {
		var values map[string]any
		if err := toml.Unmarshal(text, &values); err != nil {
			return err
		}
		_ = format.JSON(out, map[string]any{"path": c.ConfigPath, "settings": values})
	} else {
		fmt.Fprintf(out, "# %s\n%s", c.ConfigPath, text)
	}
	return doctor.ConfigFaults(settings, problems)
}
