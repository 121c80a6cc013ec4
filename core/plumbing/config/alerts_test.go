package config

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestAlertSettingsAreRead(t *testing.T) {
	config, problems := Parse([]byte(`
sound = { volume = 1, player = "mpv --no-video" }
alerts = { terminal = false, cooldown = 0, remind_after = ["30s", "2m"] }`))
	if len(problems) > 0 || !reflect.DeepEqual(config.Sound.Player, Words{"mpv", "--no-video"}) || *config.Alerts.Terminal ||
		config.Alerts.Cooldown.Length() != 0 || config.Alerts.RemindAfter[1].Length() != 2*time.Minute {
		t.Errorf("got %+v and %v", config, problems)
	}
}

func TestABadAlertSettingCostsOnlyItself(t *testing.T) {
	for _, setting := range []string{
		"sound.volume = 50", "sound.volume = nan", "sound.player = ['']", "alerts.command = ['', 'x']",
		"alerts.cooldown = 5", "alerts.cooldown = '-1s'", "alerts.min_turn = 'soon'",
		"alerts.remind_after = ['2m', '30s']", "alerts.remind_after = [30]",
		"alerts.ntfy_url = 'SECRET'", "alerts.webhook_url = 'https:///SECRET'", `alerts.ntfy_token = "SECRET\nX-Email: a"`,
	} {
		config, problems := Parse([]byte("alerts.desktop = true\n" + setting))
		key, _, _ := strings.Cut(setting, " ")
		if len(problems) != 1 || problems[0].Line != 2 || !strings.HasPrefix(problems[0].Text, key) || strings.Contains(problems[0].Text, "SECRET") {
			t.Errorf("%s: got %v, want one problem on line 2 that names the key and not the value", setting, problems)
		}
		want := Default()
		if want.Alerts.Desktop = true; !reflect.DeepEqual(config, want) {
			t.Errorf("%s: got %+v, want %+v", setting, config, want)
		}
	}
}
