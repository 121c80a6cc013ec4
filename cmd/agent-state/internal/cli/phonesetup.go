package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/tomledit"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/keep/offers"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/web"
	"tmux-agent-state/tmux"
)

// pairingLasts is how long the code that pairs a chat works.
const pairingLasts = 10 * time.Minute

// phoneSetup is one run of agent-state phone.
type phoneSetup struct {
	*commands
	*asker
	// state says how things stand if the run fails now.
	state string
}

// setting is a key under [alerts], and its value as config set takes it. An empty value takes the key out.
type setting struct{ key, value string }

func editOf(changes []setting) func(text string) (string, error) {
	return func(text string) (_ string, err error) {
		for _, change := range changes {
			key, literal := []string{"alerts", change.key}, ""
			if change.value == "" {
				text, err = tomledit.Unset(text, key)
			} else if literal, err = config.Literal("alerts."+change.key, change.value); err == nil {
				text, err = tomledit.Set(text, key, literal)
			}
			if err != nil {
				return "", err
			}
		}
		return text, nil
	}
}

func (s *phoneSetup) ntfy(ctx context.Context, server string) error {
	address, err := url.Parse(server)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Hostname() == "" || strings.ContainsAny(server, "@?# ") {
		return errors.New("--server must be an address that starts with https:// or http://, with no login and no topic")
	}
	risk := "Whoever runs that server, or learns the topic's address, can read all that\nand press the buttons."
	if address.Scheme == "http" {
		risk += "\nSo can anyone on the network in between, because http:// is not encrypted."
	}
	buttons, err := s.consent(ctx, "the ntfy server at "+address.Host, risk)
	if err != nil {
		return err
	}
	topic, replies := address.JoinPath("agents-"+rand.Text()).String(), ""
	if buttons != "" {
		replies = address.JoinPath("answers-" + rand.Text()).String()
	}
	changes := []setting{{"ntfy_url", topic}, {"ntfy_reply_url", replies}, {"send_request", buttons}}
	old, _ := url.Parse(s.Config.Alerts.NtfyURL)
	if old == nil || old.Scheme != address.Scheme || !strings.EqualFold(old.Host, address.Host) {
		changes = append(changes, setting{"ntfy_token", ""})
		if s.Config.Alerts.NtfyToken != "" {
			fmt.Fprintln(s.out, "Your ntfy_token is not known to be for this server, so it is not sent there,\nand is taken out of config.toml.")
		}
	}
	subscribe := func() {
		fmt.Fprintln(s.out)
		printQR(s.out, topic)
		fmt.Fprintf(s.out, "Subscribe to this topic in the ntfy app or a browser, and keep it secret:\n  %s\n", topic)
	}
	err = s.try(ctx, offers.Ntfy, changes, subscribe)
	if !errors.Is(err, web.StatusError(http.StatusUnauthorized)) && !errors.Is(err, web.StatusError(http.StatusForbidden)) {
		return err
	}
	token, _ := s.secret(ctx, "The server asks for a login. Paste an access token")
	if token == "" {
		return errors.New("the server takes no message without an access token")
	}
	return s.try(ctx, offers.Ntfy, append(changes, setting{"ntfy_token", token}), subscribe)
}

func (s *phoneSetup) telegram(ctx context.Context) error {
	fmt.Fprintln(s.out, "In Telegram, send /newbot to @BotFather. Each machine needs a bot of its own.")
	token, _ := s.secret(ctx, "Paste the bot's token")
	if _, err := config.Literal("alerts.telegram_token", token); err != nil || token == "" || strings.ContainsAny(token, `"'`) {
		return errors.New("that is not a token; paste it alone, as BotFather gives it")
	}
	buttons, err := s.consent(ctx, "Telegram, with no end-to-end encryption",
		"Whoever can use your Telegram account can press the buttons. Even without\n"+
			"buttons, they can prompt your agents by replying. Whoever has the bot's token\n"+
			"can read the messages, and may be able to approve too.")
	if err != nil {
		return err
	}
	settings := s.Config
	settings.Alerts.TelegramToken = token
	pairing, cancel := context.WithTimeout(ctx, pairingLasts)
	defer cancel()
	defer offers.StartListener(s.Server) //nolint:errcheck // it has made way; the next alert would start it too
	chat, err := s.phone(settings).Pair(pairing, func(bot, code string) {
		link := "https://t.me/" + url.PathEscape(bot) + "?start=" + code
		fmt.Fprintln(s.out)
		printQR(s.out, link)
		fmt.Fprintf(s.out, "Open %s and press Start,\nor send @%s this code in a private chat: %s\n", link, bot, code)
	})
	if err != nil && pairing.Err() != nil {
		err = errors.New("the code did not arrive in time")
	}
	if err != nil {
		return err
	}
	changes := []setting{{"telegram_token", token}, {"telegram_chat", strconv.FormatInt(chat, 10)}, {"send_request", buttons}}
	return s.try(ctx, offers.Telegram, changes, func() { fmt.Fprintln(s.out, "The chat is paired.") })
}

// consent says what will leave the machine, and returns the value that the person wants for send_request.
func (s *phoneSetup) consent(ctx context.Context, where, risk string) (string, error) {
	alerts := s.Config.Alerts
	fmt.Fprintf(s.out, "Alerts will go to %s.\n", where)
	fmt.Fprintln(s.out, "They name the agent, its tmux session and window, and its state.")
	if alerts.SendAnswer {
		fmt.Fprintln(s.out, "alerts.send_answer is on, so they also hold its task and how its answer starts.")
	}
	fmt.Fprintln(s.out, "\nButtons need more to leave this machine: each command, edit, question and error")
	fmt.Fprintln(s.out, "of your agents, with any password in it. That is alerts.send_request.")
	fmt.Fprintln(s.out, risk)
	fmt.Fprintln(s.out, "A button can approve a command, which then runs on this machine.")
	if alerts.WebhookURL != "" {
		fmt.Fprintln(s.out, "Your webhook gets the same, and each agent's folder, branch and session id.")
	}
	if alerts.NtfyURL != "" || alerts.HasTelegram() {
		fmt.Fprintln(s.out, "The setting holds for both ntfy and Telegram.")
	}
	if alerts.SendRequest {
		fmt.Fprintln(s.out, "The setting is on now, and a no switches it off.")
	}
	switch yes, err := s.confirm(ctx, "\nSend requests, and answer them with buttons?"); {
	case yes:
		return "true", nil
	case errors.Is(err, io.EOF) && alerts.SendRequest:
		return "", errors.New("the question got no answer; give y or n on standard input")
	case errors.Is(err, io.EOF):
		return "", nil
	default:
		return "", err
	}
}

// try writes settings to config.toml, where the listener reads them, and keeps them only if their test passes.
// Meanwhile a backup has the earlier ones, in case we are killed.
func (s *phoneSetup) try(ctx context.Context, service string, changes []setting, sent func()) error {
	before, err := dotfile.Read(s.ConfigPath)
	if err != nil {
		return fmt.Errorf("%s: %w", s.ConfigPath, err)
	}
	backup, err := before.Backup()
	if err != nil {
		return err
	}
	began := time.Now()
	settings, err := s.change(service, editOf(changes))
	if err != nil {
		return errors.Join(err, os.Remove(backup))
	}
	written, _ := editOf(changes)(before.Text)
	failure := s.phone(settings).Test(ctx, service, func(button bool) {
		sent()
		if button {
			fmt.Fprintln(s.out, "A test message is there. Press its button, or Ctrl+C here to give up.")
		} else {
			fmt.Fprintln(s.out, "A test message is there.")
		}
	})
	if failure == nil {
		s.phone(s.Config).Withdraw(func(offer offers.Offer) bool {
			return offer.Service == service && offer.Pane != "" && offer.Touched.Before(began)
		})
		s.forgetTrouble(service)
		s.sayDone(settings.Alerts)
		return os.Remove(backup)
	}
	s.phone(settings).Withdraw(func(offer offers.Offer) bool { return offer.Service == service && offer.Touched.After(began) })
	if _, err := s.change(service, func(text string) (string, error) {
		if text != written {
			return "", dotfile.ErrChanged
		}
		return before.Text, nil
	}); err != nil {
		s.state = fmt.Sprintf("The new settings are in effect, untested: %v.\nYour earlier ones are in %s.", err, backup)
		return failure
	}
	s.state = "Your settings are as they were before.\nTo try again, run: agent-state phone " + service
	return errors.Join(failure, os.Remove(backup))
}

// change edits config.toml while no listener runs, so that nothing it has noted of one server is taken for another's.
func (s *phoneSetup) change(service string, edit func(string) (string, error)) (config.Config, error) {
	resume, err := offers.Pause()
	if err != nil {
		return config.Config{}, err
	}
	defer offers.StartListener(s.Server) //nolint:errcheck // the test, or the next alert, starts it again and logs a failure
	defer resume()
	before, _ := config.Read(s.ConfigPath)
	if err := s.changeConfig(edit); err != nil {
		return config.Config{}, err
	}
	settings, _ := keepConfig(s.ConfigPath)
	offers.Trouble.Set(service, "")
	if service == offers.Ntfy || settings.Alerts.TelegramToken != before.Alerts.TelegramToken {
		offers.Position.Set(service, "")
	}
	return settings, nil
}

func (s *phoneSetup) sayDone(alerts config.Alerts) {
	if alerts.SendRequest {
		fmt.Fprintln(s.out, "\nIt works. A dialog that you are not watching now comes to your phone.")
	} else {
		fmt.Fprintln(s.out, "\nAlerts now go to your phone, without buttons. To get those, run this again.")
	}
	fmt.Fprintf(s.out, "The secrets are in %s, which only you can read.\nTo stop, run: agent-state phone off\n", s.Path(s.ConfigPath))
}

// forgetTrouble keeps doctor from naming the failures of settings that are gone.
func (s *phoneSetup) forgetTrouble(services ...string) {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	for _, service := range services {
		offers.Trouble.Set(service, "")
		_ = s.Server.Exec(ctx, display.EndTrouble(service)) // no server need be running
	}
}
