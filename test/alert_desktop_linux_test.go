package test

import (
	"bufio"
	"os/exec"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
)

const (
	notifications     = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
)

// privateBus starts a session bus that can start no service, and returns its address.
func (r *rig) privateBus() string {
	r.t.Helper()
	daemon, err := exec.LookPath("dbus-daemon")
	if err != nil {
		r.t.Skip("this test needs dbus-daemon")
	}
	config := r.write(r.root+"/bus.conf", `<busconfig><type>session</type><listen>unix:path=`+r.root+`/bus</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`)
	bus := r.command(r.t.Context(), daemon, "--nofork", "--print-address", "--config-file="+config)
	out, err := bus.StdoutPipe()
	must(r.t, err)
	must(r.t, bus.Start())
	r.t.Cleanup(func() { _ = bus.Wait() })
	address, err := bufio.NewReader(out).ReadString('\n')
	must(r.t, err)
	return strings.TrimSpace(address)
}

// notificationService is the desktop's end of the bus. It writes what it is to show in a file.
type notificationService struct{ r *rig }

func (notificationService) GetCapabilities() ([]string, *dbus.Error) {
	return []string{"actions", "body", "body-markup"}, nil
}

func (s notificationService) Notify(_ string, _ uint32, _, summary, body string, actions []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	s.r.write("notification", strings.Join(append([]string{summary, body}, actions...), "\n"))
	return 7, nil
}

func TestADesktopNotificationIsPlainTextAndAClickGoesToThePane(t *testing.T) {
	r := newRig(t)
	r.configure("[alerts]\ndesktop = true")
	address := r.privateBus()
	// Only the client knows the bus: the hook's address is from a login that has ended.
	r.attach("main", "DBUS_SESSION_BUS_ADDRESS="+address, "DISPLAY=:71", "WINDOWID=42")
	r.standInRaisers()
	r.setenv("DBUS_SESSION_BUS_ADDRESS=unix:path=" + r.root + "/gone")
	if got := r.run("agent-state", "alert", "test"); got.code != 1 || !strings.Contains(got.stdout, "no notification service answers") {
		t.Errorf("with no service: got %+v", got)
	}

	bus, err := dbus.Connect(address)
	must(t, err)
	defer bus.Close()
	must(t, bus.Export(notificationService{r}, notificationsPath, notifications))
	_, err = bus.RequestName(notifications, 0)
	must(t, err)
	pane := r.window("-n", "api")
	r.report("--agent", "make", pane, "blocked", "<b>a</b> &amp; b")
	r.wantAlertNote(pane, "by desktop")
	if got, want := r.read("notification"), "make in 1:api needs you\n&lt;b&gt;a&lt;/b&gt; &amp;amp; b\ndefault\nGo to the pane"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	must(t, bus.Emit(notificationsPath, notifications+".NotificationClosed", uint32(6), uint32(1)))
	must(t, bus.Emit(notificationsPath, notifications+".ActionInvoked", uint32(7), "default"))
	r.want(pane, "#{window_active}", "1")
	eventually(t, "what was raised", ":71 xdotool windowactivate 42\n", func() string { return r.read("raised") })
	r.wantLastSounds(2)
}
