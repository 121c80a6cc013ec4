package format

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
)

func TestSpansAndTokens(t *testing.T) {
	got := fmt.Sprintln(Span(-time.Hour), Span(59*time.Second), Span(time.Hour), Span(125*time.Minute), Span(7*Day), Tokens(999), Tokens(93999), Tokens(1048576), Tokens(15e5))
	if want := "0s 59s 1h 2h05m 7d 999 93k 1M 1.5M\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFittedTableIsNeverTooWideAndStaysInLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cell := func() string {
		return strings.Repeat([]string{"a", "語", "e\u0301", "🙂"}[random.IntN(4)], random.IntN(12))
	}
	for range 300 {
		width, column := random.IntN(90), -1
		for _, line := range Fit([][]string{{"A", "B", "|", "D"}, {cell(), cell(), "|", cell()}, {cell(), cell(), "|", cell()}}, width, "B") {
			before, _, found := strings.Cut(line, "|")
			if column < 0 {
				column = ansi.StringWidth(before)
			}
			if ansi.StringWidth(line) > width || found && ansi.StringWidth(before) != column {
				t.Fatalf("width %d, column %d: %q", width, column, line)
			}
		}
	}
}
