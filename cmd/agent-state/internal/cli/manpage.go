package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/app"
)

// WriteShare writes the man page and the completions of a release into a folder.
func WriteShare(world app.App, folder string) error {
	root := (&commands{world}).rootCommand()
	return errors.Join(
		os.MkdirAll(folder, 0o755),
		os.WriteFile(filepath.Join(folder, "agent-state.1"), []byte(manPage(root)), 0o644),
		root.GenBashCompletionFileV2(filepath.Join(folder, "agent-state.bash"), true),
		root.GenZshCompletionFile(filepath.Join(folder, "agent-state.zsh")),
		root.GenFishCompletionFile(filepath.Join(folder, "agent-state.fish"), true),
	)
}

// manPage returns the help of every command as one page of roff.
func manPage(root *cobra.Command) string {
	var page strings.Builder
	block := func(text string) {
		if text = strings.TrimRight(text, "\n"); text != "" {
			fmt.Fprintf(&page, ".PP\n.nf\n%s\n.fi\n", roff(text))
		}
	}
	var describe func(*cobra.Command)
	describe = func(command *cobra.Command) {
		fmt.Fprintf(&page, ".PP\n%s.\n", roff(command.Short))
		for paragraph := range strings.SplitSeq(command.Long, "\n\n") {
			if strings.Contains("\n"+paragraph, "\n ") { // an indented list
				block(paragraph)
			} else if paragraph != "" {
				fmt.Fprintf(&page, ".PP\n%s\n", roff(paragraph))
			}
		}
		block(command.LocalFlags().FlagUsagesWrapped(72))
		block(command.Example)
		if !command.HasParent() {
			page.WriteString(".SH COMMANDS\n")
		}
		for _, below := range command.Commands() {
			if below.IsAvailableCommand() {
				fmt.Fprintf(&page, ".SS\n%s\n", roff(below.UseLine()))
				describe(below)
			}
		}
	}
	fmt.Fprintf(&page, ".TH AGENT-STATE 1 \"\" tmux-agent-state\n.SH NAME\nagent\\-state \\- %s\n", root.Short)
	page.WriteString(".SH SYNOPSIS\n.B agent\\-state\nCOMMAND [flags]\n.SH DESCRIPTION\n")
	describe(root)
	page.WriteString(".SH SEE ALSO\n.BR tmux (1)\n")
	return page.String()
}

// roff keeps text as text: no line becomes a request, and a flag's hyphens can be copied.
func roff(text string) string {
	var escaped strings.Builder
	for _, char := range strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n.", "\n\\&.").Replace("\n" + text)[1:] {
		if char < 0x80 {
			escaped.WriteRune(char)
		} else {
			fmt.Fprintf(&escaped, `\[u%04X]`, char)
		}
	}
	return escaped.String()
}
