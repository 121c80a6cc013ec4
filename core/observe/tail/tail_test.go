package tail

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestLinesAreTheFilesLastOnesBackwards(t *testing.T) {
	random, path := rand.New(rand.NewPCG(1, 2)), t.TempDir()+"/lines"
	for range 50 {
		var lines []string
		for i := range random.IntN(20) {
			lines = append(lines, strings.Repeat(string(rune('a'+i)), 1+random.IntN(40_000)))
		}
		text := strings.Join(lines, "\n") + strings.Repeat("\n", random.IntN(2))
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		limit := random.IntN(2 * (len(text) + 1))
		var want []string
		for _, line := range slices.Backward(lines) {
			if limit >= len(text) || len(text)-strings.Index(text, line) < limit {
				want = append(want, line)
			}
		}
		if got := slices.Collect(Lines(path, int64(limit))); !slices.Equal(got, want) {
			t.Fatalf("%d lines of %d bytes within %d, want %d", len(got), len(text), limit, len(want))
		}
	}
}
