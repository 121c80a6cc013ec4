package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

// checkByUsage holds each command that has no check of its own to the arguments that its usage line names.
func checkByUsage(command *cobra.Command) {
	if command.Args == nil && !command.Hidden {
		command.Args = checkArguments
	}
	for _, below := range command.Commands() {
		checkByUsage(below)
	}
}

// usageWords returns the arguments of a usage line. One in brackets may be left out, and one that ends in … may be repeated.
// passesOn says that those after "--" are for another program.
func usageWords(command *cobra.Command) (words []string, passesOn bool) {
	own, _, passesOn := strings.Cut(command.Use, " [-- ")
	return strings.Fields(own)[1:], passesOn
}

func isOptional(word string) bool { return strings.HasPrefix(word, "[") }

func isRepeated(word string) bool {
	return strings.HasSuffix(strings.TrimSuffix(word, "]"), "…") && !strings.Contains(word, "[,")
}

func checkArguments(command *cobra.Command, args []string) error {
	for i := range args { // cobra hands the same slice on to the command
		args[i] = strings.TrimPrefix(args[i], textMark)
	}
	words, passesOn := usageWords(command)
	if dash := command.ArgsLenAtDash(); passesOn && dash >= 0 {
		args = args[:dash]
	}
	switch {
	case len(args) > 0 && command.HasSubCommands():
		return unknownCommand(command, args[0])
	case len(args) < len(words) && !isOptional(words[len(args)]):
		return missing(command, words[len(args)])
	case len(args) > len(words) && !slices.ContainsFunc(words, isRepeated):
		return tooMany(command, words, args)
	}
	return nil
}

// called returns a command's name without the program's, such as "config set".
func called(command *cobra.Command) string {
	return strings.TrimPrefix(command.CommandPath(), command.Root().Name()+" ")
}

// example returns a command's first example.
func example(command *cobra.Command) string {
	line, _, _ := strings.Cut(strings.TrimSpace(command.Example), "\n")
	line, _, _ = strings.Cut(line, "  ")
	return line
}

func missing(command *cobra.Command, word string) error {
	err := fmt.Errorf("%s needs %s, as in: %s", called(command), strings.TrimSuffix(word, "…"), example(command))
	if strings.HasPrefix(word, "TARGET") {
		return fmt.Errorf("%w\nagent-state list shows the agents", err)
	}
	return err
}

func tooMany(command *cobra.Command, words, args []string) error {
	takes := "no argument"
	if len(words) > 0 {
		takes = "only " + strings.Join(words, " ")
	}
	extra := args[len(words):]
	said := fmt.Sprintf("%s takes %s, so %q is too much", called(command), takes, strings.Join(extra, " "))
	if flags := asFlags(command, extra); flags != "" && len(words) == 0 {
		return fmt.Errorf("%s; type: %s %s", said, command.CommandPath(), flags)
	}
	if length := config.MeantDuration(strings.Join(args, " ")); length != "" && strings.Contains(command.Use, "DURATION") {
		return fmt.Errorf("%s; type: %s %s", said, command.CommandPath(), length)
	}
	if slices.ContainsFunc([]string{"TEXT", "PROMPT", "NAME", "VALUE"}, func(text string) bool { return strings.Contains(command.Use, text) }) {
		said += "; put a text of several words in quotes"
	}
	return fmt.Errorf("%s. For example: %s", said, example(command))
}

// asFlags returns the flags that some words were meant as, such as "--since 7d" for "7d", or "" if one of them fits none.
func asFlags(command *cobra.Command, words []string) string {
	var meant []string
	length := config.MeantDuration(strings.Join(words, " "))
	if length != "" {
		words = []string{length}
	}
	for word := range strings.SplitSeq(strings.ToLower(strings.Join(words, ",")), ",") {
		found := ""
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			_, isLength := flag.Value.(*duration)
			oneOf, _ := flag.Value.(choice)
			switch {
			case isLength && length != "", slices.Contains(oneOf.choices, word):
				found = "--" + flag.Name + " " + word
			case found == "" && flag.NoOptDefVal != "" && strings.TrimPrefix(flag.Name, "with-") == word:
				found = "--" + flag.Name
			}
		})
		if found == "" {
			return ""
		}
		meant = append(meant, found)
	}
	return strings.Join(meant, " ")
}

func unknownCommand(parent *cobra.Command, word string) error {
	parent.SuggestionsMinimumDistance = 2
	advice := parent.CommandPath() + " --help lists them"
	if near := parent.SuggestionsFor(word); len(near) > 0 {
		advice = fmt.Sprintf("try %s %s, or --help for all of them", parent.CommandPath(), near[0])
	}
	return fmt.Errorf("there is no command %q; %s", word, advice)
}

// flagMistake puts what pflag has found into our words.
func flagMistake(command *cobra.Command, err error) error {
	if words := command.Flags().Args(); len(words) > 0 && command.HasSubCommands() {
		return command.ValidateArgs(words) // the flag may be right for the command that was meant
	}
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag := bad.GetFlag()
		if flag.NoOptDefVal != "" {
			return fmt.Errorf("--%s takes no value; type just --%[1]s", flag.Name)
		}
		return fmt.Errorf("--%s: %w", flag.Name, bad.Unwrap())
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		value, usage := pflag.UnquoteUsage(bare.GetFlag())
		return fmt.Errorf("--%s needs a value; type --%[1]s %s: %s", bare.GetFlag().Name, value, usage)
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return fmt.Errorf("a flag is two dashes and a name; %s --help lists them", command.CommandPath())
	}
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		letters, _, _ = strings.Cut(letters, "=")
		return unknownFlag(command, "-", letters)
	}
	return unknownFlag(command, "--", unknown.GetSpecifiedName())
}

func unknownFlag(command *cobra.Command, dashes, name string) error {
	said := fmt.Sprintf("%s has no flag %s%s", called(command), dashes, core.SanitizeLine(name))
	meant := asFlags(command, []string{name})
	if command.Flags().Lookup(name) != nil {
		meant = "--" + name
	}
	if meant != "" {
		return fmt.Errorf("%s; type %s", said, meant)
	}
	said += "; " + command.CommandPath() + " --help lists those it has"
	if words, passesOn := usageWords(command); passesOn {
		said += ". The agent's own flags go last, after --"
	} else if len(words) > 0 {
		said += ". If it is no flag, put -- before it"
	}
	return errors.New(said)
}

// textMark hides a leading dash from pflag. No real argument can hold it.
const textMark = "\x00"

// markTexts marks the arguments that start with a dash and yet cannot be flags, such as "- fix this" or "-5".
func markTexts(root *cobra.Command, args []string) []string {
	command, _, _ := root.Find(args)
	if command == root || command.Hidden {
		return args
	}
	flagLike := regexp.MustCompile(`^(-|--|--?[A-Za-z][\w-]*(=(?s:.*))?)$`)
	marked := append([]string{}, args...)
	for i := 0; i < len(args); i++ {
		name, isLong := strings.CutPrefix(args[i], "--")
		flag := command.Flag(name)
		if isLong && flag != nil && flag.NoOptDefVal == "" {
			i++ // its value
		} else if strings.HasPrefix(args[i], "-") && !flagLike.MatchString(args[i]) {
			marked[i] = textMark + args[i]
		}
	}
	return marked
}
