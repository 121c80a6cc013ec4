package test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// origin is a checkout with no programs, and a server on loopback that has its releases.
type origin struct {
	r                      *rig
	clone, served, address string
	server                 *httptest.Server
}

// origin also leaves the rig a PATH with only the tools that the scripts may count on, and the ones named.
// With none named, those are curl and shasum or sha256sum.
func (r *rig) origin(tools ...string) *origin {
	if len(tools) == 0 {
		tools = []string{"curl", map[string]string{"linux": "sha256sum", "darwin": "shasum"}[runtime.GOOS]}
	}
	for _, tool := range append(tools, strings.Fields("sh git tar gzip awk sed tr find cp mv rm mkdir mktemp dirname uname sleep")...) {
		path, err := exec.LookPath(tool)
		if err != nil {
			r.t.Skip("needs", tool)
		}
		must(r.t, os.Symlink(path, r.root+"/bin/"+tool))
	}
	r.setenv("PATH="+r.root+"/bin", "GIT_CONFIG_NOSYSTEM=1")
	o := &origin{r: r, clone: r.root + "/clone", served: r.root + "/served"}
	files := http.StripPrefix("/me/plugin/releases/download", http.FileServer(http.Dir(o.served)))
	o.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != "" {
			r.t.Errorf("a password came with %s", request.URL)
		}
		files.ServeHTTP(w, request)
	}))
	r.t.Cleanup(o.server.Close)
	o.address = o.server.URL + "/me/plugin"
	r.write(o.clone+"/go.mod", "module plugin\n\ngo 1.26.0\n")
	r.ok("cp", "-R", checkout+"/install.sh", checkout+"/uninstall.sh", checkout+"/agent-state.tmux", checkout+"/scripts", o.clone)
	o.git("init")
	o.git("remote", "add", "origin", strings.Replace(o.address, "://", "://me:secret@", 1)+".git")
	o.git("add", ".")
	o.commit()
	return o
}

func (o *origin) git(args ...string) string {
	o.r.t.Helper()
	return o.r.ok("git", append([]string{"-C", o.clone, "-c", "user.name=test", "-c", "user.email=test@localhost"}, args...)...)
}

func (o *origin) commit() { o.git("commit", "--allow-empty", "-m", "Change") }

// publish tags the checkout and serves a release. It returns the files of the archive and of the checksums.
func (o *origin) publish(tag, content string) (archive, checksums string) {
	o.git("tag", "-f", tag)
	prefix := o.served + "/" + tag + "/tmux-agent-state_" + strings.TrimPrefix(tag, "v")
	archive = o.r.write(prefix+"_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz", content)
	name := filepath.Base(archive)
	sums := fmt.Sprintf("%x  %s.sig\n%x  %s\n", sha256.Sum256(nil), name, sha256.Sum256([]byte(content)), name)
	return archive, o.r.write(prefix+"_checksums.txt", sums)
}

// pack returns a release archive with a folder of programs.
func (r *rig) pack(programs string) string {
	folder, err := os.MkdirTemp(r.root, "release")
	must(r.t, err)
	r.ok("cp", "-R", programs, folder+"/bin")
	r.ok("sh", "-c", `tar -cf - -C "$1" "$2" | gzip -1 >"$1/$2.tar.gz"`, "sh", r.root, filepath.Base(folder))
	return r.read(folder + ".tar.gz")
}

// packStandIn returns an archive whose agent-state only prints its arguments.
func (r *rig) packStandIn() string {
	r.write(r.root+"/programs/other", "")
	must(r.t, os.Rename(r.script("stand-in", `echo "ran $*"`), r.root+"/programs/agent-state"))
	return r.pack(r.root + "/programs")
}

func TestWithNoGoTheReleaseIsInstalledAndUninstallsOffline(t *testing.T) {
	r := bareRig(t)
	o, before := r.origin(), r.homeFiles()
	o.publish("v1.2.0", r.pack(launchers()))
	mentions(t, r.fails(o.clone+"/uninstall.sh"), "nothing was removed")

	printed := r.ok(o.clone+"/install.sh", "--with-claude")
	mentions(t, printed, "Go is not on your PATH", "release v1.2.0 from "+o.address+"\n")
	omits(t, printed, "secret", "past")
	r.startFromHome()
	r.ok(r.path(".local/bin/agent-report"), r.window(), "working")
	r.wantMarkedTab()
	r.stop()

	o.server.Close()
	r.ok(o.clone + "/uninstall.sh")
	r.ok(o.clone+"/uninstall.sh", "--purge")
	r.wantHomeFiles(before)
}

func TestAnOldGoGetsTheLastReleaseWithWgetAndShasum(t *testing.T) {
	r := bareRig(t)
	o, before := r.origin("wget", "shasum"), r.homeFiles()
	r.script("go", `[ "$1" = version ] || { echo "go: errors parsing go.mod" >&2; exit 1; }; echo go version go1.19.8`)
	o.publish("v1.2.0", r.packStandIn())
	for _, tag := range []string{"v1.3.0-rc1", "nightly"} {
		o.git("tag", tag, o.git("commit-tree", "-p", "HEAD", "-m", tag, "HEAD^{tree}"))
		o.git("merge", tag)
	}
	got := r.run(o.clone+"/install.sh", "--found")
	mentions(t, got.stdout, "needs Go 1.26.0 or later, and you have go1.19.8", "2 commit(s) past v1.2.0", "ran install --found")
	omits(t, got.stdout+got.stderr, "go.mod")
	r.wantHomeFiles(before)
}

func TestAFailedOrWrongDownloadChangesNothing(t *testing.T) {
	r := bareRig(t)
	o, good, before := r.origin(), r.packStandIn(), r.homeFiles()
	refused := func(want string) {
		t.Helper()
		printed := r.fails(o.clone + "/install.sh")
		mentions(t, printed, want, "Nothing was changed", "install Go 1.26.0")
		omits(t, printed, "secret", "ran install")
		omits(t, o.git("status", "--porcelain"), "?")
		r.wantHomeFiles(before)
	}
	refused("git fetch --tags")
	o.publish("v1.2.0", "not an archive")
	refused("Could not unpack")
	o.publish("v1.2.0", r.pack(o.clone+"/scripts"))
	refused("no agent-state that runs here")
	archive, checksums := o.publish("v1.2.0", good)
	r.write(archive, good+"\x00")
	refused("does not match its published checksum")
	must(t, os.Remove(archive))
	refused("Could not download " + o.address + "/releases/download/v1.2.0/" + filepath.Base(archive))
	r.write(checksums, "<html>Sign in</html>")
	refused("has no checksum for")
	o.git("remote", "remove", "origin")
	refused("no remote named origin")
	must(t, os.Remove(r.root+"/bin/git"))
	mentions(t, r.fails(o.clone+"/install.sh"), "no git checkout that can be read")
}

func TestTheReleaseIsLookedForOnlyAtTheOrigin(t *testing.T) {
	r := bareRig(t)
	o := r.origin("shasum")
	r.script("curl", `for url; do :; done; echo "asked for $url" >&2; exit 22`)
	o.git("tag", "v1.2.0")
	o.git("config", "url.git@host.invalid:.insteadOf", "short:")
	const usual = "https://host.invalid/me/plugin"
	for url, want := range map[string]string{
		usual:                                  usual,
		usual + ".git/":                        usual,
		usual + "?key=secret":                  usual,
		"https://git::@host.invalid/me/plugin": usual, // as TPM writes it
		"https://me:a@secret@host.invalid:8443/a/b/plugin.git": "https://host.invalid:8443/a/b/plugin",
		"ssh://git@host.invalid:2222/me/plugin.git":            usual,
		"ssh://me:secret@host.invalid/me/plugin":               usual,
		"git@host.invalid:me/plugin.git":                       usual,
		"host.invalid:/me/plugin":                              usual,
		"short:me/plugin":                                      usual,
		"/srv/a:b/plugin.git":                                  "",
		"../plugin":                                            "",
		"file:///srv/plugin":                                   "",
	} {
		o.git("remote", "set-url", "origin", url)
		printed := r.fails(o.clone + "/install.sh")
		omits(t, printed, "secret")
		if want == "" {
			mentions(t, printed, "has no web address")
		} else {
			mentions(t, printed, "asked for "+want+"/releases/download/v1.2.0/tmux-agent-state_1.2.0_checksums.txt\n")
		}
	}
}

func TestWithNoSuitableTmuxInstallShStopsFirst(t *testing.T) {
	r := bareRig(t)
	o := r.origin()
	o.publish("v1.2.0", r.packStandIn())
	must(t, os.Remove(r.root+"/bin/tmux"))
	mentions(t, r.fails(o.clone+"/install.sh", "--found"), "needs tmux 3.2 or later, and there is none")
	mentions(t, r.ok(o.clone+"/install.sh", "--help"), "ran install --help")
	for version, code := range map[string]int{"2.9a": 1, "3.1": 1, "3.1c": 1, "3.2a": 0, "3.10": 0, "next-3.7": 0} {
		r.script("tmux", "echo tmux "+version)
		if got := r.run(o.clone + "/install.sh"); got.code != code {
			t.Errorf("tmux %s: exit %d, want %d\n%s", version, got.code, code, got.stderr)
		}
	}
}
