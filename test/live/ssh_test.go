//go:build live

package live

import (
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

// farHost is the name by which a scenario reaches its own ssh server.
const farHost = "far"

// canServeSSH keeps the server off the machine's real loopback.
func canServeSSH() bool { return isolation() != nil }

// logIn takes the pane over ssh to a second scratch HOME, which has the agent and nothing of the plugin.
func (p *pane) logIn() {
	far := newScratch(p.t, p.agent)
	p.agent.configure(far, p.modelURL)
	far.env["PS1"] = farHost + "> "
	delete(far.env, "TERM") // ssh brings the pane's
	far.write("../ssh/login", "#!/bin/sh\ncd '"+far.project+"' && exec env -i TERM=\"$TERM\" '"+
		strings.Join(far.environ(), "' '")+"' "+strings.Join(shell, " ")+"\n")

	dir := far.root + "/ssh"
	for _, key := range []string{"host", "user"} {
		_, err := output(far.command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", key, "-f", dir+"/"+key))
		must(p.t, err)
	}
	hostKey, err := os.ReadFile(dir + "/host.pub")
	must(p.t, err)
	far.write("../ssh/known_hosts", "[127.0.0.1]:2222 "+string(hostKey))
	for _, name := range []string{"ssh_config", "sshd_config", "sshd.sh"} {
		text, err := fixtures.ReadFile("testdata/" + name)
		must(p.t, err)
		far.write("../ssh/"+name, strings.ReplaceAll(string(text), "@DIR@", dir))
	}
	p.serveSSH(far, dir)

	p.tmux("send-keys", "-t", p.id, "ssh -F "+dir+"/ssh_config "+farHost, "Enter")
	p.await("(?m)^" + farHost + ">")
}

// serveSSH runs sshd as a made-up user, so it needs no privilege and knows no real account.
func (p *pane) serveSSH(far *scratch, dir string) {
	server := far.command("unshare", "--map-user=1000", "--map-group=1000", "--keep-caps", "--mount", dir+"/sshd.sh")
	log, err := os.Create(dir + "/log")
	must(p.t, err)
	server.Stderr = log
	must(p.t, server.Start())
	p.t.Cleanup(func() {
		_ = server.Process.Kill() // it may have failed to start
		_ = server.Wait()
		_ = log.Close()
		if text, _ := os.ReadFile(log.Name()); p.t.Failed() {
			p.t.Logf("sshd said:\n%s", text)
		}
	})
	p.until("sshd to listen", func() bool { return len(glob(dir+"/sshd.pid")) > 0 })
}

// wantListed compares a field of every agent in the list.
func (p *pane) wantListed(field string, want ...string) {
	list := p.agentState(0, "list", "--format", "json")
	if got := gjson.Get(list, "agents.#."+field).Raw; got != toJSON(append([]string{}, want...)) {
		p.t.Errorf("the %s of each listed agent is %s, want %q:\n%s", field, got, want, list)
	}
}
