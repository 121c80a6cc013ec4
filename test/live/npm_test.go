//go:build live

package live

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

const oldestNode = 22

// findNode returns the real program, because a version manager's shim does not work in a scratch HOME.
func findNode() (string, error) {
	out, err := output(exec.Command("node", "-p", "JSON.stringify([parseInt(process.versions.node), process.execPath])"))
	if err != nil {
		return "", fmt.Errorf("the agents need Node %d or newer on PATH: %w", oldestNode, err)
	}
	major, path := gjson.Get(out, "0").Int(), gjson.Get(out, "1").Str
	if major < oldestNode {
		return "", fmt.Errorf("the agents need Node %d or newer on PATH, but %s is Node %d", oldestNode, path, major)
	}
	return path, nil
}

// agentDir is the agent's npm prefix. The newest versions are kept apart from the pinned ones.
func agentDir(a *agent) (string, error) {
	dir := *cacheDir
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(user, "agent-state-live")
	}
	if *newest {
		dir = filepath.Join(dir, "newest")
	}
	return filepath.Abs(filepath.Join(dir, a.name))
}

func installAgent(a *agent) error {
	node, err := findNode()
	if err != nil {
		return err
	}
	dir, err := agentDir(a)
	if err != nil {
		return err
	}
	wanted := a.version
	if *newest {
		wanted = "latest"
	}
	if installedVersion(a, dir) != wanted {
		if err := npmInstall(node, dir, a.npmPackage+"@"+wanted); err != nil {
			return err
		}
	}
	fmt.Println("using", a.npmPackage, installedVersion(a, dir))
	return nil
}

// npmInstall uses the user's npm settings but not their HOME, because an install script may run the agent.
func npmInstall(node, dir, spec string) error {
	settings, err := output(exec.Command("npm", "config", "get", "userconfig"))
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "live")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()
	_, err = output(exec.Command("env", "HOME="+home, "PATH="+filepath.Dir(node)+":"+os.Getenv("PATH"),
		"npm", "install", "--userconfig", settings, "--no-audit", "--no-fund", "--prefix", dir, spec))
	return err
}

// installedVersion reads the lock file, which npm writes only when an install succeeds.
func installedVersion(a *agent, dir string) string {
	lock, _ := os.ReadFile(filepath.Join(dir, "node_modules", ".package-lock.json"))
	return gjson.GetBytes(lock, "packages").Map()["node_modules/"+a.npmPackage].Get("version").Str
}

// output runs cmd and returns what it printed. An error carries all of its output.
func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimRight(string(out), "\n"), nil
}
