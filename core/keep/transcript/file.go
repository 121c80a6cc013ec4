package transcript

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/disk"
	"tmux-agent-state/core/plumbing/paths"
)

const (
	header = "agent-state transcript 1\n"
	// endMark starts the line that closes a message. Whatever follows the last such line is a torn write.
	endMark = "[end "
)

// errBusy means that another server's heartbeat is writing the same conversation.
var errBusy = errors.New("the file is locked")

// fileName hashes an id that is not plain, so that no id can name a path.
func fileName(agent, id string) string {
	if !core.PlainName(agent) {
		agent, id = "agent", agent+"/"+id
	}
	if !core.PlainName(strings.Map(lowerASCII, id)) {
		id = fmt.Sprintf("%016x", keyOf(id))
	}
	return agent + "-" + id + ".txt"
}

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r - 'A' + 'a'
	}
	return r
}

// file is our copy of a conversation. It alone says what has been kept, so there is no second file to fall out of step.
type file struct {
	name, path string
	// size is what we left it at, and has holds the keys of its messages.
	size int64
	has  map[key]bool
	// shown is set for a file that is made from the screen.
	shown *shown
	out   *os.File
}

// find returns the file of the day on which the conversation was first kept, or else today's.
func (f *file) find() string {
	if _, err := os.Stat(f.path); err == nil {
		return f.path
	}
	folder := filepath.Join(paths.State(), "transcripts")
	if found, _ := fs.Glob(os.DirFS(folder), "????-??-??/"+f.name); len(found) > 0 {
		return filepath.Join(folder, found[0])
	}
	return filepath.Join(folder, time.Now().Format(time.DateOnly), f.name)
}

// untouched reports whether the file is as we left it.
func (f *file) untouched() bool {
	info, err := os.Stat(f.path)
	return err == nil && info.Size() == f.size
}

// open creates and locks the file, unless it is open. close ends that.
func (f *file) open() error {
	if f.out != nil {
		return nil
	}
	f.path = f.find()
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	out, err := os.OpenFile(f.path, os.O_RDWR|os.O_APPEND|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return err
	}
	f.out = out
	if !disk.TryLock(out) {
		return errBusy
	}
	if f.has != nil && f.untouched() {
		return nil
	}
	return f.load()
}

// load learns what the file has, and cuts off a torn write.
func (f *file) load() error {
	f.has, f.size = map[key]bool{}, 0
	var offset int64
	var message []string
	if f.shown != nil {
		f.shown = &shown{}
	}
	for lines := bufio.NewReader(f.out); ; {
		line, err := lines.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		line, _, hole := strings.Cut(line, "\x00") // a power cut can leave zeros
		if offset == 0 && !strings.HasPrefix(header, line) {
			return fmt.Errorf("%s has a format that this version does not know", f.path)
		}
		if err != nil || hole {
			break
		}
		offset += int64(len(line))
		if hex, isEnd := strings.CutPrefix(line, endMark); isEnd || f.size == 0 {
			id, _ := strconv.ParseUint(strings.TrimSuffix(hex, "]\n"), 16, 64)
			f.has[key(id)] = true
			if len(message) > 0 {
				f.shown.add(message[1:]) // without its heading
			}
			f.size, message = offset, nil
		} else if f.shown != nil {
			message = append(message, squeezed(line)...)
		}
	}
	if err := f.out.Truncate(f.size); err != nil || f.size > 0 {
		return err
	}
	day := filepath.Dir(f.path)
	for _, name := range []string{day, filepath.Dir(day), paths.State()} { // so that the new name outlasts a power cut
		if folder, err := os.Open(name); err == nil {
			_, _ = folder.Sync(), folder.Close()
		}
	}
	return f.write(header)
}

// add appends a message, unless the file has it.
func (f *file) add(id key, message core.Message) error {
	if err := f.open(); err != nil || f.has[id] {
		return err
	}
	f.has[id] = true
	text := strings.ReplaceAll(render(message), "\n"+endMark, "\n "+endMark)
	return f.write(fmt.Sprintf("\n%s%s%016x]\n", text, endMark, id))
}

// addScreen appends what a capture of the screen and the scrollback adds to the one before.
func (f *file) addScreen(text string, at core.UnixMicro) error {
	if err := f.open(); err != nil {
		return err
	}
	capture := squeezed(text)
	text = withoutLines(text, f.shown.overlap(capture))
	f.shown = &shown{}
	f.shown.add(capture)
	if text == "" {
		return nil
	}
	id := keyOf(string(whoScreen), fmt.Sprint("offset ", f.size), text)
	return f.add(id, core.Message{Who: whoScreen, Text: text, At: at})
}

func (f *file) write(text string) error {
	n, err := f.out.WriteString(text)
	f.size += int64(n)
	return err
}

// close puts what was added on the disk, and unlocks the file.
func (f *file) close() error {
	out := f.out
	if f.out = nil; out == nil {
		return nil
	}
	return cmp.Or(out.Sync(), out.Close())
}
