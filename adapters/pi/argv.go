package pi

import (
	"strings"

	"github.com/tidwall/gjson"
)

// maxArgs bounds a command line, which every read of the pane carries.
const maxArgs = 2 << 10

// commandLine returns the program and its arguments as Conversation.Args. One word, "…", stands for arguments that are too long.
func commandLine(argv gjson.Result) string {
	var words []string
	for _, word := range argv.Array() {
		words = append(words, word.Str)
	}
	line := strings.Join(words, "\x00")
	if len(line) > maxArgs {
		return words[0] + "\x00…"
	}
	return line
}
