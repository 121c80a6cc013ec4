package channel

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"tmux-agent-state/core/keep/errlog"
)

const (
	notifications     = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
	clickAction       = "default"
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

func (d *Delivery) freedesktop(ctx context.Context, address string) (string, error) {
	// The connection outlives ctx only if a click may come.
	connected, disconnect := context.WithCancel(context.Background())
	stayConnected := context.AfterFunc(ctx, disconnect)
	bus, err := dbus.Connect(address, dbus.WithContext(connected))
	if err != nil {
		return "", fmt.Errorf("reach the session bus: %w", err)
	}
	service := bus.Object(notifications, notificationsPath)
	var capabilities []string
	if err := service.CallWithContext(ctx, notifications+".GetCapabilities", 0).Store(&capabilities); err != nil {
		return "", fmt.Errorf("no notification service answers; start one, such as dunst: %w", err)
	}
	body := d.Body(maxDesktopBody)
	if slices.Contains(capabilities, "body-markup") {
		body = markupEscapes.Replace(body)
	}
	var actions []string
	signals := make(chan *dbus.Signal, 16)
	if d.awaitClick != nil && slices.Contains(capabilities, "actions") && bus.AddMatchSignalContext(ctx, dbus.WithMatchSender(notifications)) == nil {
		actions = []string{clickAction, "Go to the pane"}
		bus.Signal(signals)
	}
	const replacesNone, noIcon, usualTimeout = uint32(0), "", int32(-1)
	var id uint32
	call := service.CallWithContext(ctx, notifications+".Notify", 0,
		"agent-state", replacesNone, noIcon, d.Title(), body, actions, map[string]dbus.Variant{}, usualTimeout)
	if err := call.Store(&id); err != nil {
		return "", fmt.Errorf("the notification service refused: %w", err)
	}
	if actions != nil && stayConnected() {
		d.awaitClick(func(ctx context.Context) {
			defer disconnect()
			if clicked(ctx, signals, id) {
				d.goToPane()
			}
		})
	}
	return "the notification service", nil
}

func clicked(ctx context.Context, signals <-chan *dbus.Signal, id uint32) bool {
	for {
		select {
		case <-ctx.Done():
			return false
		case signal, open := <-signals:
			switch {
			case !open:
				return false
			case len(signal.Body) < 2 || signal.Body[0] != any(id):
			case signal.Name == notifications+".ActionInvoked":
				return true
			case signal.Name == notifications+".NotificationClosed":
				return false
			}
		}
	}
}

func (d *Delivery) goToPane() {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	if err := d.env.Run(ctx, nil, d.focus()...); err != nil {
		errlog.Error("agent-alert", fmt.Errorf("desktop: go to the pane: %w", err))
	}
}
