package test

import (
	"os"
	"testing"
)

func TestKimisHooksGoIntoItsTOMLAndOutAgain(t *testing.T) {
	r := bareRig(t)
	const own = "\xef\xbb\xbf# mine\r\ndefault_model = \"k2\"\r\n\r\n[[hooks]]\r\nevent = \"Stop\"\r\ncommand = \"say done\""
	kept, link := r.path("dotfiles/kimi.toml"), r.path(".kimi-code/config.toml")
	r.write(kept, own)
	must(t, os.MkdirAll(r.path(".kimi-code"), 0o700))
	must(t, os.Symlink(kept, link))
	mentions(t, r.installWhole("--found"), ".kimi-code/config.toml")
	mentions(t, r.read(kept), own+"\r\n\r\n[[hooks]]\r\n", "agent-hook-kimi")
	mentions(t, r.run("agent-state", "doctor").stdout, ", hooked in "+link)
	r.uninstall()
	r.wantFile(kept, own)
	r.wantFile(link, own)
}

func TestAConversationThatRemembersItsRightsNeedsKeepPermissions(t *testing.T) {
	r := newRig(t)
	r.ok("agent-state", "install", "--with-kimi")
	r.write(".kimi-code/sessions/w/"+firstID+"/agents/main/wire.jsonl", `{"type":"permission.set_mode","mode":"yolo"}`+"\n")
	kimi := r.script("kimi", `[ $# = 0 ] || echo "$*" >>`+r.root+`/starts
echo '{"hook_event_name":"TurnStarted","origin_kind":"user","prompt":"Mend it","session_id":"`+firstID+`"}' | "$HOME/.local/share/agent-state/bin/agent-hook-kimi"
read -r _`)
	r.tmux("send-keys", "-t", r.window(), quote(kimi), "Enter")
	wantText(t, "the files", firstID, r.kept)
	r.restart()
	r.restoreFails("Held back", "remembers --yolo")
	mentions(t, r.ok("agent-state", "restore", "--keep-permissions"), "Reopened")
	mentions(t, r.starts(), "--session "+firstID)
}
