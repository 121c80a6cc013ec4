package install

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tmux-agent-state/cmd/agent-state/internal/hookfile"
	"tmux-agent-state/core"
)

// guardWords may stand around the hook's path in a command of ours.
var guardWords = []string{"test", "[", "]", "!", "-x", "exec", "true", "exit", "0"}

// ownsHook accepts a command that runs our hook, from wherever it was installed and however guarded,
// and does nothing else.
func ownsHook(agent core.Agent) hookfile.Owns {
	suffix := "/agent-state/bin/" + hookProgram(agent)
	return func(command string) bool {
		words, plain := plainWords(command)
		words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(guardWords, word) })
		foreign := func(word string) bool { return !strings.HasSuffix(strings.TrimRight(word, `"'`), suffix) }
		return plain && len(words) > 0 && !slices.ContainsFunc(words, foreign)
	}
}

// plainWords returns the words of a command line as they are written, and whether the line does no more than run them.
func plainWords(command string) (words []string, plain bool) {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, false
	}
	for node := range syntax.Preorder(file) {
		if !isPlain(node) {
			return nil, false
		}
		if call, ok := node.(*syntax.CallExpr); ok {
			for _, word := range call.Args {
				words = append(words, command[word.Pos().Offset():word.End().Offset()])
			}
		}
	}
	return words, true
}

// isPlain accepts simple commands that are joined by &&, || or a semicolon, and whose output may be thrown away.
func isPlain(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.File, *syntax.CallExpr, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted, *syntax.ParamExp:
		return true
	case *syntax.Stmt:
		return !node.Background
	case *syntax.BinaryCmd:
		return node.Op == syntax.AndStmt || node.Op == syntax.OrStmt
	case *syntax.Redirect:
		target := node.Word.Lit()
		return node.Op == syntax.RdrOut && target == "/dev/null" || node.Op == syntax.DplOut && target == "1"
	}
	return false
}
