package claude

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
)

// addBackground adds the sessions that Claude Code's daemon runs, and lets a pane that has opened one follow it.
func addBackground(agent *core.Agent) {
	sources, folder := agent.Sources, agent.Folder
	agent.Outside = background
	agent.Sources = func(process core.Process, getenv core.Getenv) []core.Source {
		if !process.Subcommand("attach", "agents") {
			return sources(process, getenv)
		}
		open := func(job core.ProcessID) []core.Source { return sources(core.Process{ProcessID: job}, getenv) }
		return []core.Source{&viewer{pid: process.PID, folder: folder(getenv), open: open}}
	}
}

// background returns the daemon's live sessions. A job is held by the session that has moved to it, or by claude attach.
func background(folder string) []core.Background {
	var jobs []core.Background
	var held []string
	for _, file := range readAll(filepath.Join(folder, "sessions")) {
		id, parked := file.Get("jobId").Str, file.Get("parkedJobId").Str
		isJob := file.Get("kind").Str == "bg" && core.PlainName(id) && !strings.HasPrefix(id, "-")
		if !isJob && parked == "" {
			continue
		}
		process, alive := writer(file)
		switch {
		case !alive:
		case isJob:
			jobs = append(jobs, core.Background{
				ID: id, Process: process, Name: core.SanitizeLine(file.Get("name").Str), Dir: file.Get("cwd").Str,
				Spare: file.Get("spare").Bool(), Attached: !file.Get("unwatched").Bool(),
				Attach: func() []string { return attachCommand(id, process.PID) },
			})
		default:
			held = append(held, parked)
		}
	}
	if slices.ContainsFunc(jobs, func(job core.Background) bool { return job.Attached }) {
		for _, file := range readAll(filepath.Join(folder, "daemon", "attach-journal")) {
			if process, alive := writer(file); alive {
				held = append(held, attachedID(process.PID))
			}
		}
	}
	for i := range jobs {
		jobs[i].Held = slices.Contains(held, jobs[i].ID)
	}
	return jobs
}

// readAll returns the whole JSON files in a folder.
func readAll(folder string) (files []gjson.Result) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		file, err := os.OpenFile(filepath.Join(folder, entry.Name()), os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			continue
		}
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if text, _ := io.ReadAll(io.LimitReader(file, maxSessionFile)); gjson.ValidBytes(text) {
				files = append(files, gjson.ParseBytes(text))
			}
		}
		_ = file.Close()
	}
	return files
}

// writer returns the process that a file is about, if that lives.
func writer(file gjson.Result) (core.ProcessID, bool) {
	process, alive := proc.Read(int(file.Get("pid").Int()))
	return process.ProcessID, alive && proc.StartMatches(process.ProcessID, file.Get("procStart").String())
}

// attachCommand finds the program and its folder as the job's own process does, since tmux may know neither.
func attachCommand(id string, pid int) []string {
	getenv := proc.EnvOr(pid, os.Getenv)
	command := []string{"env", "-u", "CLAUDE_CONFIG_DIR"}
	for _, name := range []string{"PATH", "CLAUDE_CONFIG_DIR"} {
		if value := getenv(name); value != "" {
			command = append(command, name+"="+value)
		}
	}
	return append(command, "claude", "attach", id)
}

// attachedID returns the job that a process has opened with claude attach, or "". ← turns that process into claude agents.
func attachedID(pid int) string {
	command := core.Process{Args: proc.Args(pid)}.Command()
	if at := slices.Index(command, "attach"); at > 0 && at+1 < len(command) {
		return command[at+1]
	}
	return ""
}
