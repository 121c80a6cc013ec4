package dotfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileThatChangedAfterItWasReadIsNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	for _, theirs := range []string{"created meanwhile", "edited meanwhile"} {
		file, err := Read(path)
		if err := errors.Join(err, os.WriteFile(path, []byte(theirs), 0o600)); err != nil {
			t.Fatal(err)
		}
		err = file.Replace("ours", 0o600)
		entries, _ := os.ReadDir(filepath.Dir(path))
		if now, _ := Read(path); !errors.Is(err, ErrChanged) || now.Text != theirs || len(entries) != 1 {
			t.Errorf("got %v, the text %q and the files %v", err, now.Text, entries)
		}
	}
}
