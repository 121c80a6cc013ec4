package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/tail"
)

const (
	// teammateFlag gives a teammate its id, which is NAME@TEAM. Only a lead passes it.
	teammateFlag = "--agent-id"
	maxTeamFile  = 1 << 20
)

// notInFolderName is what becomes a dash in the name of a project's folder.
var notInFolderName = core.NewPattern(`[^A-Za-z0-9]`)

// team reads the files of the team that one Claude Code leads or belongs to.
type team struct {
	// folder is Claude Code's, as that process sees it, and name the team's own below it.
	folder, name string
	process      core.ProcessID
	// searched is when the folder of all teams had last changed, at the last search.
	searched    time.Time
	members     map[string]*member // by id
	transcripts transcripts
}

// member is a teammate that has a process and a pane of its own.
type member struct {
	id, dir string
	joined  core.UnixMicro
	// rests means that it has told its lead of its last turn's end. It tells of no interrupt, and of no exit.
	rests bool

	transcript string
	process    core.ProcessID
}

func newTeam(process core.ProcessID, folder string) *team {
	return &team{folder: proc.Path(process.PID, folder), process: process, members: map[string]*member{}, transcripts: transcripts{}}
}

// teammateID returns "" for any other Claude Code.
func teammateID(args []string) string {
	if at := slices.Index(args, teammateFlag); at >= 0 && at+1 < len(args) {
		return args[at+1]
	}
	return ""
}

func readTeamFile(path ...string) gjson.Result {
	return gjson.Parse(strings.Join(slices.Collect(tail.Head(filepath.Join(path...), maxTeamFile)), ""))
}

// find looks for the team that a session leads. After /clear only the process tells, and older versions name only the session.
func (t *team) find(s session, now core.UnixMicro) {
	teams := filepath.Join(t.folder, "teams")
	info, err := os.Stat(teams)
	if err != nil || info.ModTime().Equal(t.searched) {
		return
	}
	if now.Time().Sub(info.ModTime()).Abs() > timing.FileTimeGrain { // else a new team's file may be yet to come
		t.searched = info.ModTime()
	}
	entries, _ := os.ReadDir(teams)
	for _, entry := range entries {
		config := readTeamFile(teams, entry.Name(), "config.json")
		lead := config.Get("leadProcess")
		sameProcess := int(lead.Get("pid").Int()) == proc.InnerPID(t.process.PID) && proc.StartMatches(t.process, lead.Get("procStart").String())
		if sameProcess || config.Get("leadSessionId").Str == s.id {
			t.name = entry.Name()
		}
	}
}

// inPanes returns the teammates that have panes. While the file is half written, they are those of the last look.
func (t *team) inPanes() map[string]*member {
	if t.name == "" {
		return nil
	}
	path := filepath.Join(t.folder, "teams", t.name, "config.json")
	config := readTeamFile(path)
	if _, err := os.Stat(path); err == nil && !gjson.Valid(config.Raw) {
		return t.members
	}
	members := map[string]*member{}
	for _, entry := range config.Get("members").Array() {
		if backend := entry.Get("backendType").Str; backend == "" || backend == "in-process" {
			continue
		}
		id, joined := entry.Get("agentId").Str, core.At(time.UnixMilli(entry.Get("joinedAt").Int()))
		m := t.members[id]
		if m == nil || m.joined != joined {
			m = &member{id: id, dir: entry.Get("cwd").Str, joined: joined}
		}
		m.rests, members[id] = entry.Get("isActive").Type == gjson.False, m
	}
	t.members = members
	return members
}

// works reports whether a teammate is in a turn, or is starting for its first.
func (t *team) works(m *member, now core.UnixMicro) bool {
	if m.rests || !m.joined.Within(timing.Handover, now) && t.hasGone(m) {
		return false
	}
	path := t.transcriptOf(m)
	return path == "" || t.transcripts.read(path).inTurn
}

// hasGone reports whether a teammate's process has ended. Each Claude Code has a file named after its pid among the sessions.
func (t *team) hasGone(m *member) bool {
	if m.process.PID != 0 {
		_, alive := proc.Reread(m.process)
		return !alive
	}
	entries, _ := os.ReadDir(filepath.Join(t.folder, "sessions"))
	for _, entry := range entries {
		number, _, _ := strings.Cut(entry.Name(), ".")
		pid, _ := strconv.Atoi(number)
		if process, alive := proc.Beside(t.process.PID, pid); alive && teammateID(proc.Args(process.PID)) == m.id {
			m.process = process.ProcessID
			return false
		}
	}
	_, seesProcesses := proc.Reread(t.process)
	return seesProcesses
}

// transcriptOf returns a teammate's transcript, or "". Only its lines say whose it is.
func (t *team) transcriptOf(m *member) string {
	if m.transcript != "" {
		return m.transcript
	}
	project := filepath.Join(t.folder, "projects", notInFolderName().ReplaceAllString(m.dir, "-"))
	for _, path := range writtenSince(project, m.joined) {
		for line := range tail.Head(path, maxTeamFile) {
			if gjson.Get(line, "type").Str != "user" {
				continue
			}
			if gjson.Get(line, "agentName").Str+"@"+gjson.Get(line, "teamName").Str == m.id {
				m.transcript = path
			}
			break
		}
	}
	return m.transcript
}

// writtenSince returns the transcripts in a folder that have changed since a time.
func writtenSince(folder string, since core.UnixMicro) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".jsonl" && core.At(info.ModTime()) >= since {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// mailIsDue reports whether a message is about to begin a turn, after the lead's has ended at that time.
// An inbox is read once a second, and is emptied just before that turn.
func (t *team) mailIsDue(ended, now core.UnixMicro) bool {
	inboxes := filepath.Join(t.folder, "teams", t.name, "inboxes")
	entries, _ := os.ReadDir(inboxes)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		info, err := entry.Info()
		if err != nil || filepath.Ext(entry.Name()) != ".json" {
			return false
		}
		changed := core.At(info.ModTime())
		return max(changed, ended).Within(timing.ResultFollows, now) &&
			(changed > ended || readTeamFile(inboxes, entry.Name()).Get("#(read==false)").Exists())
	})
}
