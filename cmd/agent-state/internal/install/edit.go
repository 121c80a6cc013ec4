package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
)

// part is our share of one of the user's files.
type part struct {
	kind, path string
	// add and remove return the file's new text. original is its text before our first edit.
	add    func(text string) (string, error)
	remove func(text, original string) (string, error)
	// clue is in every text that holds our share, even one that cannot be parsed.
	clue string
	// snippet is what add puts in, for a person to do so by hand.
	snippet string
	// whole means that the file has nothing in it but our share.
	whole bool
	// mode is that of a new file.
	mode os.FileMode
	// leaves are the files that it makes its agent write.
	leaves []string
}

// add puts a part into its file, and reports whether it is there now.
func (j *job) add(p part) bool {
	err := j.put(p)
	if err != nil {
		j.fail(p.path, err, "Mend that and install again, or add this by hand:", p.snippet)
	}
	return err == nil
}

// put is add for a caller that tells of a failure itself.
func (j *job) put(p part) error {
	return withFile(p.path, func(file dotfile.File) error {
		text, err := p.add(file.Text)
		if err != nil {
			return err
		}
		if text == file.Text {
			j.unchanged(p.path)
			return nil
		}
		return j.change(file, &text, p.mode, func(backup string) error {
			if _, known := j.receipt.Edits[p.path]; !known || !strings.Contains(file.Text, p.clue) {
				j.receipt.Edits[p.path] = edit{Kind: p.kind, Original: backup}
			}
			return j.receipt.save()
		})
	})
}

// remove takes a part out of its file, and the file too if it was made for that.
func (j *job) remove(p part) {
	_, edited := j.receipt.Edits[p.path]
	concerned := edited
	err := withFile(p.path, func(file dotfile.File) error {
		concerned = edited || strings.Contains(file.Text, p.clue)
		original, created := j.receipt.original(file)
		switch text, err := p.remove(file.Text, original); {
		case err != nil || text == file.Text:
			return err
		case text == "" && (created || p.whole):
			return j.change(file, nil, 0, nil)
		default:
			return j.change(file, &text, 0, nil)
		}
	})
	if err == nil {
		delete(j.receipt.Edits, p.path)
		j.removeLeft(p)
	} else if concerned {
		j.fail(p.path, err, fmt.Sprintf("Take out by hand what mentions %s. It does no harm meanwhile.", p.clue), "")
	}
}

// removeDrafts removes the temporary files that killed writes left beside a part's file. The folder is the user's,
// so the name is not proof enough: the text must be nothing, hold our share, or be what the file holds anyway.
func (j *job) removeDrafts(p part) {
	file, _ := dotfile.Read(p.path)
	for _, path := range dotfile.Temporaries(file.Folder()) {
		if draft, err := dotfile.Read(path); err == nil && (draft.Text == "" || draft.Text == file.Text || strings.Contains(draft.Text, p.clue)) {
			j.delete(path, os.Remove)
		}
	}
}

// withFile reads a file and works on it, and does so again if its agent wrote it at that very moment.
func withFile(path string, work func(dotfile.File) error) error {
	const tries = 3
	err := dotfile.ErrChanged
	for try := 0; try < tries && errors.Is(err, dotfile.ErrChanged); try++ {
		var file dotfile.File
		if file, err = dotfile.Read(path); err == nil {
			err = work(file)
		}
	}
	return err
}

// change backs a file up and gives it a new text, or removes it if text is nil. record, if set, is called in between.
func (j *job) change(file dotfile.File, text *string, mode os.FileMode, record func(backup string) error) error {
	if err := file.Writable(); err != nil {
		return err
	}
	verb, past, after := "remove", "removed", ""
	if text != nil {
		verb, past, after = "create", "created", *text
		if file.Exists {
			verb, past = "edit", "edited"
		}
	}
	if j.DryRun {
		j.did(verb, past, file.Path)
		fmt.Fprint(j.Out, udiff.Unified(file.Path, file.Path, file.Text, after))
		return nil
	}
	backup, err := j.prepare(file)
	if err == nil && record != nil {
		err = record(backup)
	}
	if err != nil {
		return err
	}
	if text == nil {
		err = file.Remove()
	} else {
		err = file.Replace(after, mode)
	}
	if err == nil {
		j.did(verb, past, file.Path)
	}
	return err
}

// prepare backs up a file that exists, and makes the folder of one that does not.
func (j *job) prepare(file dotfile.File) (backup string, err error) {
	if !file.Exists {
		return "", j.receipt.makeFolder(filepath.Dir(file.Path), 0o755)
	}
	if backup, err = file.Backup(); err == nil && !j.Purge {
		j.note("Each file that was changed has a backup in %s.", filepath.Dir(backup))
	}
	return backup, err
}
