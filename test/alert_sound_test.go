package test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/gopxl/beep/v2/wav"

	"tmux-agent-state/core/observe/proc"
)

// standInPlayers puts one script in the place of every player, so that no real one is reached. It notes its name first.
func (r *rig) standInPlayers(body string) {
	for _, player := range []string{"afplay", "pw-play", "paplay", "canberra-gtk-play", "aplay"} {
		r.script(player, `for file; do :; done; me=${0##*/}; echo $me >>`+r.root+"/sounds; "+body)
	}
}

// heard decodes a WAV file, and returns its sample rate and its loudest sample.
func (r *rig) heard(path string) (rate int, peak float64) {
	r.t.Helper()
	stream, format, err := wav.Decode(strings.NewReader(r.read(path)))
	must(r.t, err)
	samples := make([][2]float64, stream.Len())
	stream.Stream(samples)
	for _, sample := range samples {
		peak = max(peak, sample[0])
	}
	return int(format.SampleRate), peak
}

// tone is 0.2 s of 440 Hz at half volume, sampled at 16 kHz. It was made with sox's synth, and the 24-bit AIFF files from that with Python's aifc.
func tone(format string) string { return checkout + "/core/act/sound/testdata/tone." + format }

const toneRate, chimeRate = 16000, 44100

func TestEveryFormatReachesThePlayerAsWAV(t *testing.T) {
	r := newRig(t)
	r.standInPlayers(`[ $me = aplay ] && cp "$file" ~/played`)
	for _, format := range []string{"wav", "mp3", "ogg", "flac", "aiff", "aifc"} {
		r.write("my sound", r.read(tone(format)))
		r.configure("[sound]\nvolume = 0.5\nblocked = '~/my sound'")
		r.ok("agent-state", "alert", "test")
		if rate, peak := r.heard("played"); rate != toneRate || peak < 0.2 || peak > 0.3 {
			t.Errorf("%s: aplay got %d Hz with a peak of %.2f, want the tone at a quarter", format, rate, peak)
		}
	}
	if got, want := strings.Join(r.sounds()[:5], ""), "afplay\npw-play\npaplay\ncanberra-gtk-play\naplay\n"; got != want {
		t.Errorf("tried %q, want %q", got, want)
	}
}

func TestABadSoundFileIsNamedAndTheBuiltInSoundPlays(t *testing.T) {
	r := newRig(t)
	r.standInPlayers(`cp "$file" ~/played`)
	must(t, os.Truncate(r.write("huge", "RIFF"), 17<<20))
	r.write("text", "hello")
	r.write("cut", r.read(tone("flac"))[:50])
	r.write("damaged", "RIFF\x00\x00\x00\x00WAVEjunk\x00\x00\x00\x80")
	r.write("compressed", strings.Replace(r.read(tone("aifc")), "NONE", "ima4", 1))
	for file, want := range map[string]string{
		"missing": "no such file", "huge": "16 MiB", ".config": "plain file", "text": "not WAV, AIFF", "cut": "flac", "damaged": "damaged;",
		"compressed": "save it as PCM",
	} {
		r.write("played", "")
		r.configure("[sound]\nblocked = '../../" + file + "'")
		if got := r.run("agent-state", "alert", "test"); got.code != 1 || !strings.Contains(got.stdout, r.path(file)) || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %+v, want exit 1, the path and %q", file, got, want)
		}
		if rate, peak := r.heard("played"); rate != chimeRate || peak < 0.2 || peak > 0.9 {
			t.Errorf("%s: played %d Hz with a peak of %.2f, want the chime, loud and not clipped", file, rate, peak)
		}
	}
}

func TestSoundVariablesComeFromTheHookOrFromTmux(t *testing.T) {
	r := newRig(t)
	r.configure("[sound]\nblocked = 'missing'\nidle = 'missing'\nplayer = ['sh', '-c', 'cat \"$0\" >~/played']")
	r.tmux("set-environment", "-g", "AGENT_SOUND_IDLE", tone("ogg"))
	for _, state := range []string{"blocked", "idle"} {
		r.write("played", "")
		r.ok("env", "AGENT_SOUND_BLOCKED="+tone("mp3"), "AGENT_SOUND_IDLE=stale", "agent-report", "%0", state)
		r.wantAlertNote("%0", "sent at")
		eventually(t, "played", true, func() bool { return r.read("played") != "" && len(r.ours("agent-alert")) == 0 })
		if rate, _ := r.heard("played"); rate != toneRate {
			t.Errorf("%s: played %d Hz, want the tone; log: %s", state, rate, r.log())
		}
	}
}

func TestAPlayerThatHangsIsStoppedAndNeverOverlapsTheNext(t *testing.T) {
	r := newRig(t)
	r.standInPlayers(`[ -e ~/hung ] || { sleep 600 & echo $! >~/hung; wait; }`)
	second := r.window()
	r.report("%0", "blocked")
	r.awaitSounds(1)
	r.report(second, "blocked")
	r.wantLastSounds(3)
	if got, want := strings.Join(r.sounds(), ""), "afplay\npw-play\nafplay\n"; got != want {
		t.Errorf("ran %q, want %q", got, want)
	}
	hung, err := strconv.Atoi(strings.TrimSpace(r.read("hung")))
	must(t, err)
	eventually(t, "the player's child lives", false, func() bool {
		_, alive := proc.Read(hung)
		return alive
	})
}

func TestTheBellRingsWhereNoPlayerWorks(t *testing.T) {
	r := newRig(t)
	r.standInPlayers("exit 1")
	client, pane := r.attach("main"), r.window()
	bells := strings.Count(client.received(), "\a")
	r.report(pane, "blocked")
	r.wantAlertNote(pane, "what went wrong with sound")
	eventually(t, "the bell rang", true, func() bool { return strings.Count(client.received(), "\a") > bells })
	r.wantLog("sound: no player works (afplay: exit status 1;")
}
