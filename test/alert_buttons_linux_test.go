package test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"
)

// buttonService is a notification service that keeps what it is sent. Ids count from 1.
type buttonService struct {
	r       *rig
	bus     *dbus.Conn
	mutex   sync.Mutex
	bodies  []string
	actions [][]string
	closed  []uint32
}

func (r *rig) buttonService() *buttonService {
	r.configure("[alerts]\ndesktop = true")
	address := r.privateBus()
	r.attach("main", "DBUS_SESSION_BUS_ADDRESS="+address)
	bus, err := dbus.Connect(address)
	must(r.t, err)
	r.t.Cleanup(func() { _ = bus.Close() })
	service := &buttonService{r: r, bus: bus}
	must(r.t, bus.Export(service, notificationsPath, notifications))
	_, err = bus.RequestName(notifications, 0)
	must(r.t, err)
	return service
}

func (*buttonService) GetCapabilities() ([]string, *dbus.Error) {
	return []string{"actions", "body"}, nil
}

func (s *buttonService) Notify(_ string, _ uint32, _, _, body string, actions []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.bodies, s.actions = append(s.bodies, body), append(s.actions, actions)
	return uint32(len(s.bodies)), nil
}

func (s *buttonService) CloseNotification(id uint32) *dbus.Error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.closed = append(s.closed, id)
	return nil
}

// shown waits for a notification that has this text and these labels, and returns its keys by label.
func (s *buttonService) shown(id uint32, text string, labels ...string) map[string]string {
	s.r.t.Helper()
	keys := map[string]string{}
	eventually(s.r.t, "the notification", fmt.Sprint(text, labels), func() string {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if len(s.bodies) < int(id) {
			return ""
		}
		var got []string
		for pair := range slices.Chunk(s.actions[id-1], 2) {
			got, keys[pair[1]] = append(got, pair[1]), pair[0]
		}
		if !strings.Contains(s.bodies[id-1], text) {
			return s.bodies[id-1]
		}
		return fmt.Sprint(text, got)
	})
	return keys
}

func (s *buttonService) press(id uint32, key string) {
	must(s.r.t, s.bus.Emit(notificationsPath, notifications+".ActionInvoked", id, key))
}

func (s *buttonService) wantClosed(id uint32) {
	s.r.t.Helper()
	eventually(s.r.t, "whether it is closed", true, func() bool {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		return slices.Contains(s.closed, id)
	})
}

var allButtons = []string{"Go to the pane", "Allow once", "Deny"}

func TestADesktopButtonAnswersOnlyItsOwnDialogAndOnlyOnce(t *testing.T) {
	r := newRig(t)
	desktop := r.buttonService()
	agent := r.asking()
	first := desktop.shown(1, "make test", allButtons...)
	agent.onKey(1, claudeDialog("make "+strings.Repeat("all ", 12)+"\n "+strings.Repeat("more\n ", 5)+"end"))
	desktop.press(9, first["Deny"])
	desktop.press(1, first["Allow once"])
	desktop.press(1, first["Allow once"])
	desktop.wantClosed(1)

	second := desktop.shown(2, "can only be denied", "Go to the pane", "Deny")
	agent.onKey(1, claudeDialog("make install"))
	desktop.press(1, first["Allow once"])
	desktop.press(2, second["Deny"])

	third := desktop.shown(3, "make install", allButtons...)
	desktop.press(3, third["Go to the pane"])
	r.want(agent.pane, "#{window_active}", "1")
	agent.wantTyped("13")
}

func TestADesktopButtonSaysWhyItFailedAndGoesWithItsDialog(t *testing.T) {
	r := newRig(t)
	desktop := r.buttonService()
	agent := r.asking()
	keys := desktop.shown(1, "make test", allButtons...)
	r.tmux("copy-mode", "-t", agent.pane)
	desktop.press(1, keys["Allow once"])
	desktop.shown(2, "copy mode")
	desktop.shown(3, "make test", allButtons...)
	r.tmux("send-keys", "-t", agent.pane, "-X", "cancel")

	agent.onKey(1, claudeDialog("make install"))
	r.ok("agent-state", "reply", agent.pane, "3")
	desktop.wantClosed(3)
	desktop.shown(4, "make install", allButtons...)

	must(t, syscall.Kill(r.heartbeat(), syscall.SIGKILL))
	desktop.wantClosed(4)
	agent.wantTyped("3")
}

func TestTerminalNotifierHasButtonsFromVersion3(t *testing.T) {
	r := newRig(t)
	r.configure("[alerts]\ndesktop = true")
	r.script("terminal-notifier", `case "$*" in
-help) echo '  -action TITLE' ;;
-remove*) echo "$2" >>~/removed ;;
*-action*) printf '%s\n' "$@" >~/asked; until [ -s ~/pressed ]; do sleep 0.05; done; cat ~/pressed; rm ~/pressed ;;
*) printf '%s\n' "$@" >~/plain ;;
esac`)
	shows := func(file, text string) {
		t.Helper()
		eventually(t, file+" has "+text, true, func() bool { return strings.Contains(r.read(file), text) })
	}
	agent := r.asking()
	shows("asked", fmt.Sprintf("-action\nAllow once (%s)\n-action\nDeny (%[1]s)\n", agent.pane))
	mentions(t, r.read("asked"), "make test", "-execute\n", "-group\nagent-state-dialog\n")

	other := r.asking()
	shows("plain", "make test")
	omits(t, r.read("asked"), "("+other.pane+")")

	agent.onKey(1, claudeDialog("make install"))
	r.write("pressed", "Allow once ("+agent.pane+")\n")
	shows("asked", "make install")
	agent.status("idle", "")
	shows("removed", "agent-state-dialog\nagent-state-dialog\n")
	agent.wantTyped("1")
}

func TestTerminalNotifier2GetsADialogWithNoButtons(t *testing.T) {
	r := newRig(t)
	r.configure("[alerts]\ndesktop = true")
	r.script("terminal-notifier", `[ "$1" = -help ] && echo '  -activate ID' || printf '%s\n' "$@" >~/notifier`)
	r.wantAlertNote(r.asking().pane, "by desktop")
	mentions(t, r.read("notifier"), "make test", "-execute\n")
	omits(t, r.read("notifier"), "-action", "-group")
}
