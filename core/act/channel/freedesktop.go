package channel

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"tmux-agent-state/core/decide/alert"
)

const (
	notifications     = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
	clickAction       = "default"
	usualTimeout      = -1
	// clickable is how long a process stays for a click on a notification that has no buttons.
	clickable = 10 * time.Minute
)

var markupEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// busAddress never falls back on starting a bus, as the library would: no desktop would be on it.
func (d *Delivery) busAddress() string {
	if address := d.env.Get("DBUS_SESSION_BUS_ADDRESS"); address != "" {
		return address
	}
	socket := filepath.Join(d.env.Get("XDG_RUNTIME_DIR"), "bus")
	if _, err := os.Stat(socket); err == nil && filepath.IsAbs(socket) {
		return "unix:path=" + dbus.EscapeBusAddressValue(socket)
	}
	return ""
}

// busDesk is the notification service on the session bus.
type busDesk struct {
	*Delivery
	service      dbus.BusObject
	capabilities []string
	// signals is nil if we would hear of no click.
	signals chan *dbus.Signal
}

func (d *Delivery) freedesktop(ctx context.Context, address string) (string, error) {
	const how = "the notification service"
	// The connection outlives ctx only if a click may come.
	connected, disconnect := context.WithCancel(context.Background())
	stayConnected := context.AfterFunc(ctx, disconnect)
	stay := func(serve func(context.Context)) {
		stayConnected()
		d.stay(func(ctx context.Context) {
			defer disconnect()
			serve(ctx)
		})
	}
	bus, err := dbus.Connect(address, dbus.WithContext(connected))
	if err != nil {
		return "", fmt.Errorf("reach the session bus: %w", err)
	}
	on := busDesk{Delivery: d, service: bus.Object(notifications, notificationsPath)}
	if err := on.service.CallWithContext(ctx, notifications+".GetCapabilities", 0).Store(&on.capabilities); err != nil {
		return "", fmt.Errorf("no notification service answers; start one, such as dunst: %w", err)
	}
	if d.stay == nil || !on.can("actions") || bus.AddMatchSignalContext(ctx, dbus.WithMatchSender(notifications)) != nil {
		if err := on.tell(ctx, d.Body(maxDesktopBody)); err != nil {
			return "", err
		}
		return how, nil
	}
	on.signals = make(chan *dbus.Signal, 16)
	bus.Signal(on.signals)
	if on.can("body") && d.aboutDialog() {
		if shown, err := d.ask(ctx, on, ""); err == nil {
			stay(func(ctx context.Context) { d.serveButtons(ctx, on, shown) })
			return how, nil
		}
	}
	id, err := on.notify(ctx, d.Body(maxDesktopBody), d.clickActions(), usualTimeout)
	if err != nil {
		return "", err
	}
	stay(func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, clickable)
		defer cancel()
		if on.invoked(ctx, id) == clickAction {
			d.goToPane()
		}
	})
	return how, nil
}

// clickActions go with any buttons: a service may take a plain click for the only action that there is.
func (d *Delivery) clickActions() []string {
	return []string{clickAction, d.Lang.Text("Go to the pane")}
}

func (b busDesk) can(capability string) bool { return slices.Contains(b.capabilities, capability) }

func (b busDesk) notify(ctx context.Context, body string, actions []string, timeout int32) (id uint32, _ error) {
	if b.can("body-markup") {
		body = markupEscapes.Replace(body)
	}
	const replacesNone, noIcon = uint32(0), ""
	call := b.service.CallWithContext(ctx, notifications+".Notify", 0,
		"agent-state", replacesNone, noIcon, b.Title(), body, actions, map[string]dbus.Variant{}, timeout)
	if err := call.Store(&id); err != nil {
		return 0, fmt.Errorf("the notification service refused: %w", err)
	}
	return id, nil
}

func (b busDesk) tell(ctx context.Context, words string) error {
	_, err := b.notify(ctx, words, nil, usualTimeout)
	return err
}

// ask gives each button a random key, since a service that has been restarted uses its ids again.
func (b busDesk) ask(ctx context.Context, question alert.Question) (awaitButton, error) {
	actions, options := b.clickActions(), map[string]int{}
	for _, button := range question.Buttons {
		key := rand.Text()
		actions, options[key] = append(actions, key, button.Label), button.Option
	}
	id, err := b.notify(ctx, question.Text, actions, int32(answerable.Milliseconds()))
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) int {
		key := b.invoked(ctx, id)
		closing, cancel := context.WithTimeout(context.Background(), deadline)
		defer cancel()
		b.service.CallWithContext(closing, notifications+".CloseNotification", 0, id) // this fails if it has gone already
		if key == clickAction {
			b.goToPane()
		}
		return options[key]
	}, nil
}

// invoked returns the key of the action that the person takes, or "" if the notification or ctx ends first.
func (b busDesk) invoked(ctx context.Context, id uint32) string {
	for {
		select {
		case <-ctx.Done():
			return ""
		case signal, open := <-b.signals:
			switch {
			case !open:
				return ""
			case len(signal.Body) < 2 || signal.Body[0] != any(id):
			case signal.Name == notifications+".ActionInvoked":
				key, _ := signal.Body[1].(string)
				return key
			case signal.Name == notifications+".NotificationClosed":
				return ""
			}
		}
	}
}

func (d *Delivery) goToPane() {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	if err := d.env.Run(ctx, nil, d.focus()...); err != nil {
		logDesktop(fmt.Errorf("go to the pane: %w", err))
	}
}
