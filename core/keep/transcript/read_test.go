package transcript

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tmux-agent-state/core"
)

func TestALineOverTheLimitIsNamedAndCostsNoOther(t *testing.T) {
	path := filepath.Join(t.TempDir(), "record")
	longest := strings.Repeat(" ", maxLine-len("fits\n")) + "fits\n"
	if err := os.WriteFile(path, []byte(longest+" "+longest+"last\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	source := record{path: path, message: func(line string) (core.Message, bool) {
		return core.Message{Who: core.WhoAnswer, Text: strings.TrimSpace(line)}, line != ""
	}}
	var got []string
	for range 2 {
		err := source.read(func(_ key, message core.Message) error {
			got = append(got, message.Text)
			return nil
		})
		if want := []string{"fits", tooLong, "last"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}
