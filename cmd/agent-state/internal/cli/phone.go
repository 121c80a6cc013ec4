package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/doctor"
	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core/act/phone"
	"tmux-agent-state/core/keep/offers"
	"tmux-agent-state/core/plumbing/config"
)

const phoneExamples = `  agent-state phone ntfy       buttons in the ntfy app, with no account
  agent-state phone telegram   buttons and typed replies, through a bot of your own
  agent-state phone off        send nothing to a phone any more`

const keptIfItWorks = "It then sends a test message, and keeps the new settings only if that works."

func (c *commands) phoneCommand() *cobra.Command {
	var form string
	command := &cobra.Command{
		Use: "phone", Short: "Get alerts on your phone, and answer them there", Example: phoneExamples, Args: noSecrets,
		Long: "Says which phone service is set up. Its commands set one up, or take all away.",
		Run: func(command *cobra.Command, _ []string) {
			services := doctor.Phones(c.Config.Alerts)
			if form == "json" {
				_ = format.JSON(command.OutOrStdout(), map[string][]string{"services": append([]string{}, services...)})
				return
			}
			if len(services) == 0 {
				services = []string{"No phone is set up"}
			}
			for _, line := range services {
				fmt.Fprintln(command.OutOrStdout(), line+".")
			}
			fmt.Fprintf(command.OutOrStdout(), "\n%s\n", phoneExamples)
		},
	}
	addFormatFlag(command, &form, "text", "json")
	var server string
	ntfy := c.setupCommand("ntfy", "Make a secret ntfy topic, and try its buttons",
		"Makes a topic with a secret name, says what will leave the machine, and asks whether commands and questions may.\n"+keptIfItWorks,
		func(s *phoneSetup, ctx context.Context) error { return s.ntfy(ctx, server) })
	ntfy.Flags().StringVar(&server, "server", "https://ntfy.sh", "the `URL` of the ntfy server")
	command.AddCommand(ntfy,
		c.setupCommand("telegram", "Pair a Telegram bot with your chat, and try its buttons",
			"Asks for the token of a bot of your own, says what will leave the machine, and pairs the bot with one private chat.\n"+keptIfItWorks,
			(*phoneSetup).telegram),
		c.setupCommand("off", "Take the topics and tokens out of config.toml, and end every button",
			"Takes the topics and tokens out of config.toml, and ends every button. alerts.send_request goes off too, unless you keep it for a webhook.",
			(*phoneSetup).off))
	return command
}

// noSecrets is cobra.NoArgs that does not repeat the argument, which may be a token.
func noSecrets(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return errors.New("give one of these, and no token:\n" + phoneExamples)
	}
	return nil
}

func (c *commands) setupCommand(use, short, long string, run func(*phoneSetup, context.Context) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Long: long, Example: "  agent-state phone " + use, Args: noSecrets,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			s := &phoneSetup{commands: c, asker: newAsker(c.In, command.OutOrStdout()), state: "Nothing was changed."}
			err := run(s, ctx)
			switch {
			case err == nil:
				return nil
			case ctx.Err() != nil:
				err = errors.New("interrupted")
			}
			return fmt.Errorf("%w\n%s", err, s.state)
		},
	}
}

func (s *phoneSetup) phone(settings config.Config) phone.Phone {
	return phone.Phone{Settings: settings, Lang: s.Language()}
}

// off also ends send_request, unless the person says that a webhook needs it.
func (s *phoneSetup) off(ctx context.Context) error {
	alerts := s.Config.Alerts
	changes := []setting{{"ntfy_url", ""}, {"ntfy_reply_url", ""}, {"ntfy_token", ""}, {"telegram_token", ""}, {"telegram_chat", ""}}
	keep, err := false, error(nil)
	if alerts.SendRequest && alerts.WebhookURL != "" {
		keep, err = s.confirm(ctx, "Should your webhook go on getting commands, questions and errors?")
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !keep {
		changes = append(changes, setting{"send_request", ""})
	}
	if err := s.changeConfig(editOf(changes)); err != nil {
		return err
	}
	keepConfig(s.ConfigPath)
	s.phone(s.Config).Withdraw(func(offers.Offer) bool { return true })
	s.forgetTrouble(offers.Ntfy, offers.Telegram)
	fmt.Fprintln(s.out, "Nothing goes to a phone now, and no button on one works.")
	if alerts.SendRequest && !keep {
		fmt.Fprintln(s.out, "alerts.send_request is off again.")
	}
	if alerts.TelegramToken != "" {
		fmt.Fprintln(s.out, "The bot still exists. To delete it, send /deletebot to @BotFather.")
	}
	return nil
}
