package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"syscall"
)

// export writes the files of a git ref of this repository into a folder.
func export(ref, folder string) error {
	archive := filepath.Join(folder, "source.tar")
	steps := [][]string{{"git", "-C", "..", "archive", "-o", archive, ref}, {"tar", "-xf", archive, "-C", folder}}
	for _, args := range steps {
		if printed, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("export %s: %w: %s", ref, err, printed)
		}
	}
	return os.Remove(archive)
}

// racing reports whether the tests have the race detector. The programs then get it too.
func racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// build puts a checkout's bin/ and agents.conf into a folder.
func build(source, folder string) error {
	// Go's cache has the packages with these flags already: from install.sh, or from the tests' own build.
	mode, env := "-trimpath", append(os.Environ(), "CGO_ENABLED=0")
	if racing() {
		mode, env = "-race", os.Environ()
	}
	command := exec.Command("go", "build", mode, "-buildvcs=false", "-ldflags=-s -w", "-o", folder+"/bin/", "./cmd/...")
	command.Dir, command.Env, command.Stderr = source, env, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("build the programs: %w", err)
	}
	conf, err := os.ReadFile(filepath.Join(source, "agents.conf"))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "agents.conf"), conf, 0o644)
}

// buildAgain is build, but starts from the last run's programs. Go links only those whose build ID is out of date.
// The run gets copies, so that another run can build meanwhile.
func buildAgain(source, folder string) error {
	name := "plain"
	if racing() {
		name = "race"
	}
	kept, err := filepath.Abs("../bin/.test/" + name)
	if err != nil || os.Getenv("BASELINE") != "" || os.MkdirAll(kept, 0o755) != nil {
		return build(source, folder)
	}
	lock, err := os.Open(kept)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	programs, _ := filepath.Glob(kept + "/bin/*")
	for _, program := range programs {
		if _, err := os.Stat(source + "/cmd/" + filepath.Base(program)); err != nil {
			_ = os.Remove(program) // it has left the source
		}
	}
	if err := build(source, kept); err != nil {
		return err
	}
	if printed, err := exec.Command("cp", "-R", kept+"/bin", kept+"/agents.conf", folder).CombinedOutput(); err != nil {
		return fmt.Errorf("copy the programs: %w: %s", err, printed)
	}
	return nil
}

// launchers is a folder like bin/, in which most programs are scripts that run the built ones.
func launchers() string { return built + "/launchers" }

func writeLaunchers() error {
	if err := os.Mkdir(launchers(), 0o755); err != nil {
		return err
	}
	programs, err := os.ReadDir(built + "/bin")
	if err != nil {
		return err
	}
	for _, program := range programs {
		target, launcher := built+"/bin/"+program.Name(), launchers()+"/"+program.Name()
		switch program.Name() {
		case "agent-state", "agent-hook-generic": // these go by the path or the name that they are run with
			err = os.Link(target, launcher)
		default:
			err = os.WriteFile(launcher, []byte("#!/bin/sh\nexec "+quote(target)+` "$@"`+"\n"), 0o755)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
