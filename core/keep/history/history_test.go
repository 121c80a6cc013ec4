package history

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"tmux-agent-state/core/plumbing/disk"
)

func line(at int) []byte {
	return fmt.Appendf(nil, `{"v":1,"at":%d,"state":"idle","was":"gone"}`+"\n", 1000+at)
}

func TestATornOrForeignLineSpoilsNoOther(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	if err := os.WriteFile(path, append(line(1), `{"v":2,"at":5,"state":"idle","was":"gone"}`+"\n"+`{"v":1,"at":6,"typed":"go on"}`+"\n"+`{"v":1,"a`...), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := disk.Append(path, line(2), maxSize); err != nil {
		t.Fatal(err)
	}
	if entries, _ := read(path); len(entries) != 2 || entries[1].At != 1002 {
		t.Errorf("got %+v, want the lines before and after", entries)
	}
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestWritersAtOnceLoseNothingAsTheFileIsMoved(t *testing.T) {
	const writers, each = 8, 50
	for range 10 {
		path := filepath.Join(t.TempDir(), "new", "history")
		limit := int64(len(line(0))) * writers * each * 3 / 4
		var group sync.WaitGroup
		for writer := range writers {
			group.Go(func() {
				for i := range each {
					_ = disk.Append(path, line(writer*each+i), limit)
				}
			})
		}
		group.Wait()
		if entries, err := read(path); len(entries) != writers*each {
			t.Fatalf("%d entries of %d, error %v", len(entries), writers*each, err)
		}
	}
}

func TestTheOldestEntriesGoAtTheCap(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	for i := range 100 {
		_ = disk.Append(path, line(i), 10*int64(len(line(0))))
	}
	if entries, _ := read(path); len(entries) < 10 || len(entries) > 22 || entries[len(entries)-1].At != 1099 {
		t.Errorf("got %+v, want the last 10 to 22", entries)
	}
}
