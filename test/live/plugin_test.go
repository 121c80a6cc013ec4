//go:build live

package live

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// fetchModules fills Go's module cache, so that install.sh needs no network.
var fetchModules = sync.OnceValue(func() error {
	// "go test" reuses a result until something that the test itself read has changed.
	if err := filepath.WalkDir(repository, func(string, fs.DirEntry, error) error { return nil }); err != nil {
		return err
	}
	_, err := output(exec.Command("go", "-C", repository, "list", "-deps", "./cmd/..."))
	return err
})

// installPlugin runs install.sh in the scratch HOME, lending it only the Go toolchain and its caches.
func installPlugin(s *scratch, a *agent) {
	out, err := output(exec.Command("go", "env", "GOROOT", "GOMODCACHE", "GOCACHE"))
	must(s.t, err)
	goEnv := strings.Split(out, "\n")

	cmd := exec.Command("./install.sh")
	if !*noHooks {
		cmd.Args = append(cmd.Args, "--with-"+a.name)
	}
	cmd.Dir = repository
	cmd.Env = append(s.environ(),
		"PATH="+filepath.Join(goEnv[0], "bin")+":"+s.env["PATH"],
		"GOMODCACHE="+goEnv[1], "GOCACHE="+goEnv[2], "GOPROXY=off")
	_, err = output(cmd)
	must(s.t, err)
}
