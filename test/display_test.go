package test

import (
	"regexp"
	"strings"
	"testing"
)

const (
	red    = "38;2;232;36;36"
	orange = "38;2;189;124;30"
)

// themes are tab formats of the kinds that themes write.
var themes = map[string]string{
	"styles and separators": `#[fg=#112233,bg=#445566]#[fg=#000000,bold] #I #[fg=#ffffff,bg=#223344,nobold] #W #[default]|`,
	"a script":              `#(printf '##[fg=colour22,bg=colour250] > #I x ')`,
	"a condition":           `#{?window_bell_flag,#[fg=red],#[fg=blue#,italics]} #W#{?window_zoomed_flag,Z,} `,
	"no styles":             `[#W]`,
}

func (v viewer) wantBar(text string) {
	v.outer.t.Helper()
	eventually(v.outer.t, "the bar", text, func() string { return strings.Join(strings.Fields(v.bar()), " ") })
}

// plainBar starts a server whose bar has nothing but tabs with fixed names.
func plainBar(r *rig, lines ...string) {
	r.start(append([]string{"set -g status-left ''", "set -g status-right ''", "set -g automatic-rename off"}, lines...)...)
	r.tmux("rename-window", "-t", "%0", "a")
}

func sourceLine() string { return "source-file " + quote(built+"/agents.conf") }

func TestEachStateHasItsMark(t *testing.T) {
	r := bareRig(t)
	plainBar(r, sourceLine())
	panes := []string{r.window("-n", "b"), r.window("-n", "c,}]%#x"), r.window("-n", "d")}
	view := r.view("main")
	view.wantBar("0:a* 1:b 2:c,}]%#x 3:d")
	r.report("%0", "working")
	r.report(panes[0], "blocked")
	r.report(panes[1], "working")
	r.report(panes[1], "idle")
	r.report(panes[2], "idle")
	view.wantBar("● 0:a* ● 1:b ✓ 2:c,}]%#x 3:d")
	dots := regexp.MustCompile(orange + `m[^●]*●.*` + red + `m[^●]*●`)
	eventually(t, "an orange dot and then a red one", true, func() bool { return dots.MatchString(view.bar("-e")) })

	r.tmux("set", "-g", "@agent_glyph_blocked", "▲")
	r.tmux("source-file", built+"/agents.conf")
	view.wantBar("● 0:a* ▲ 1:b ✓ 2:c,}]%#x 3:d")
}

func TestTheMarkFollowsItsPane(t *testing.T) {
	r := bareRig(t)
	plainBar(r, sourceLine(), "set -g window-status-format '#I:#W'", "set -g window-status-current-format '#I:#W'")
	agent := r.split(r.window("-n", "b"))
	other := r.window("-n", "c")
	r.tmux("new-session", "-d", "-s", "grouped", "-t", "main")
	r.tmux("new-session", "-d", "-s", "linking", "-n", "z")
	r.tmux("link-window", "-d", "-s", other, "-t", "linking:7")
	grouped, linking := r.view("grouped"), r.view("linking")
	r.report(agent, "working")
	grouped.wantBar("0:a ● 1:b 2:c")

	r.tmux("join-pane", "-d", "-s", agent, "-t", other)
	grouped.wantBar("0:a 1:b ● 2:c")
	linking.wantBar("0:z ● 7:c")

	r.tmux("kill-pane", "-t", agent)
	grouped.wantBar("0:a 1:b 2:c")
}

func TestTmuxAloneMovesTheMark(t *testing.T) {
	r := bareRig(t)
	plainBar(r, "source-file "+quote(r.write("gone/agents.conf", r.read(built+"/agents.conf"))), "set -g @agent_glyph_blocked B")
	agent, other := r.split("%0"), r.window()
	r.tmux("set", "-p", "-t", agent, "@agent_state", "blocked")
	for _, step := range []struct{ command, want string }{
		{"break-pane -d -s " + agent, "--B"},
		{"join-pane -d -s " + agent + " -t " + other, "-B"},
		{"swap-pane -d -s " + agent + " -t %0", "B-"},
		{"join-pane -d -s %0 -t " + agent, "B-"},
		{"kill-pane -t " + agent, "--"},
	} {
		r.tmux(strings.Fields(step.command)...)
		r.want("main:", "#{W:#{?#{m:*B*,#{E:@agent_mark}},B,-}}", step.want)
	}
}

func TestTheHeartbeatMendsAMark(t *testing.T) {
	r := newRig(t)
	r.report("%0", "working")
	r.tmux("set", "-wu", "-t", "%0", "@agent_mark")
	r.window()
	r.want("%0", "#{m:*●*,#{E:@agent_mark}}", "1")
}

func TestEachOfManyQuickSwitchesIsHeard(t *testing.T) {
	r := newRig(t)
	r.attach("main")
	var panes []string
	for range 8 {
		pane := r.window()
		r.report(pane, "working")
		r.report(pane, "idle")
		panes = append(panes, pane)
	}
	for _, pane := range panes {
		r.want(pane, "#{@agent_unseen}", "1")
		r.tmux("select-window", "-t", pane)
		r.want(pane, "#{@agent_unseen}", "")
	}
}

func TestAThemeKeepsEveryOtherCell(t *testing.T) {
	t.Parallel()
	for name, format := range themes {
		theme := "set -g window-status-format " + quote(format) + "\nset -g window-status-current-format " + quote(format) +
			"\nset -gu status-format\nset -g status-style bg=black"
		for order, lines := range map[string][]string{"before": {theme, sourceLine()}, "after": {sourceLine(), theme}, "reloaded": {theme, sourceLine(), theme, sourceLine()}} {
			t.Run(name+" "+order, func(t *testing.T) {
				r := bareRig(t)
				plainBar(r, lines...)
				view := r.view("main")
				eventually(t, "the tab is drawn", true, func() bool { return strings.ContainsAny(view.bar(), "ax") })
				unmarked := cells(view.bar("-e"))
				r.report("%0", "working")
				eventually(t, "dots", 1, func() int { return strings.Count(view.bar(), "●") })
				eventually(t, "the bar less its mark", strings.Join(unmarked[:8], "|"), func() string {
					return strings.Join(withoutMark(cells(view.bar("-e")))[:8], "|")
				})
				if got := r.tmux("show", "-gv", "window-status-format"); got != format {
					t.Errorf("the theme's format became %q", got)
				}
			})
		}
	}
}

// cells returns each character of a captured line with the colours and attributes that it is drawn in.
func cells(line string) []string {
	var drawn []string
	style := map[string]string{}
	for _, token := range regexp.MustCompile(`\x1b\[[0-9;]*m|.`).FindAllString(line+strings.Repeat(" ", 12), -1) {
		if !strings.HasPrefix(token, "\x1b") {
			drawn = append(drawn, token+style["3"]+" "+style["4"]+" "+style["bold"]+style["italics"])
			continue
		}
		for _, code := range regexp.MustCompile(`[34]8;[0-9;]+|[0-9]+`).FindAllString(token, -1) {
			switch code {
			case "0":
				clear(style)
			case "39", "49":
				delete(style, code[:1])
			case "1", "3":
				style[map[string]string{"1": "bold", "3": "italics"}[code]] = code
			default:
				style[code[:1]] = code
			}
		}
	}
	return drawn
}

func withoutMark(cells []string) []string {
	for i, cell := range cells {
		if strings.HasPrefix(cell, "●") {
			return append(cells[:i], cells[i+2:]...)
		}
	}
	return cells
}

func TestAStatusLineOfOneSessionsOwn(t *testing.T) {
	r := bareRig(t)
	plainBar(r, sourceLine())
	r.tmux("set", "-t", "main", "status-format[0]", `~$x "it's"; #{W:#{T:window-status-format},#{T:window-status-current-format}}`)
	r.report("%0", "working")
	r.view("main").wantBar(`~$x "it's"; ● 0:a*`)
}

func TestTheUsersHooksStay(t *testing.T) {
	r := bareRig(t)
	r.start("set-hook -g session-window-changed 'set -ga @moves x'", sourceLine(), sourceLine())
	r.tmux("select-window", "-t", r.window())
	r.want("%0", "#{@moves}", "x")
	if got := strings.Count(r.tmux("show-hooks", "-g", "session-window-changed"), "\n"); got != 1 {
		t.Fatalf("%d hooks beside the user's, want 1", got)
	}
}

func TestMissingProgramsShowNoError(t *testing.T) {
	r := bareRig(t)
	r.start("source-file " + quote(r.write("gone/agents.conf", r.read(built+"/agents.conf"))))
	view := r.view("main")
	r.tmux("select-window", "-t", r.window())
	r.tmux("select-pane", "-T", "⠋ home")
	steadily(t, "panes covered by a message", "0\n0", func() string { return r.tmux("list-panes", "-a", "-F", "#{pane_in_mode}") })
	if !strings.Contains(view.bar(), "0:") {
		t.Fatalf("the bar is %q", view.bar())
	}
}

func TestAChangeKeepsFocusAndZoom(t *testing.T) {
	r := newRig(t)
	r.attach("main")
	hidden := r.split("%0")
	r.tmux("resize-pane", "-Z", "-t", "%0")
	r.report(hidden, "working")
	r.report(hidden, "idle")
	r.want("main:", "#{pane_id} #{window_zoomed_flag}", "%0 1")
	r.want(hidden, "#{@agent_unseen}", "1")
	r.tmux("resize-pane", "-Z", "-t", "%0")
	r.want(hidden, "#{@agent_unseen}", "")
}

func TestDrawingStartsNoProcess(t *testing.T) {
	r := newRig(t)
	r.report("%0", "working")
	for _, options := range []string{r.tmux("show", "-g"), r.tmux("show", "-gw")} {
		if strings.Contains(options, "#(") {
			t.Fatalf("a format runs a command:\n%s", options)
		}
	}
}

func TestTheMarkStaysOutOfNamesAndTitles(t *testing.T) {
	t.Parallel()
	for format, want := range map[string]string{
		"#{?window_zoomed_flag,Z,}#W":                 "● ~/code",
		"#{?window_zoomed_flag,Z,}#T":                 "● ✳ Fix",
		"#[bold]#{=9:window_name}":                    "● ~/code",
		"#(echo '##W')":                               "● ~/code",
		"#{?window_bell_flag,,#[fg=red]\ue0b6} #W #I": "\ue0b6 ● ~/code 0",
	} {
		t.Run(format, func(t *testing.T) {
			r := bareRig(t)
			plainBar(r, "set -g window-status-current-format "+quote(format), sourceLine())
			r.tmux("rename-window", "-t", "%0", "~/code", ";", "select-pane", "-t", "%0", "-T", "✳ Fix")
			r.report("%0", "working")
			r.view("main").wantBar(want)
		})
	}
}

func TestTheStockBarGetsADarkGround(t *testing.T) {
	r := bareRig(t)
	plainBar(r, sourceLine(), "set -g status-right '#{E:@agent_summary}'")
	view := r.view("main")
	r.report("%0", "working")
	onDark := func() int { return strings.Count(strings.Join(cells(view.bar("-e")), "|"), "●"+orange+" 48;5;234") }
	eventually(t, "dots on a dark ground", 2, onDark)
	r.tmux("set", "-g", "status-style", "bg=blue")
	r.tmux("select-pane", "-t", r.split("%0"))
	eventually(t, "dots on a dark ground", 0, onDark)
}

func TestOutputGoesOnUnderAnAlert(t *testing.T) {
	r := newRig(t)
	r.tmux("set", "-g", "display-time", "60000")
	c := r.attach("main")
	r.report(r.window(), "blocked")
	wantText(t, "the terminal", "needs you", c.received)
	r.tmux("send-keys", "-t", "%0", "echo $((6000+789))", "Enter")
	wantText(t, "the terminal", "6789", c.received)
}
