package main

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"unicode"
)

// messageAt is the place of MESSAGE among the arguments that are no flags.
const messageAt = 2

// parseFlags sets the flags, wherever they stand before a "--", and returns the other arguments.
func parseFlags(flags *flag.FlagSet, args []string) ([]string, error) {
	var words []string
	for len(args) > 0 {
		if args[0] == "--" {
			return append(words, args[1:]...), nil
		}
		length := flagLength(flags, args, len(words))
		if length == 0 {
			words = append(words, args[0])
			args = args[1:]
			continue
		}
		err := setFlag(flags, args[:length])
		if err != nil && len(words) >= messageAt {
			return nil, fmt.Errorf("%w (if it is part of the message, put -- before that)", err)
		}
		if err != nil {
			return nil, err
		}
		args = args[length:]
	}
	return words, nil
}

// setFlag sets one flag, and has our own words for what is wrong with it.
func setFlag(flags *flag.FlagSet, words []string) error {
	err := flags.Parse(words)
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return err
	}
	name, _, hasValue := strings.Cut(strings.TrimLeft(words[0], "-"), "=")
	known := flags.Lookup(name)
	switch {
	case known == nil:
		return fmt.Errorf("there is no flag %s", words[0])
	case len(words) == 1 && !hasValue:
		return fmt.Errorf("--%s needs %s", name, known.Usage)
	}
	return fmt.Errorf("--%s takes %s", name, known.Usage)
}

// flagLength returns how many arguments the flag at their start takes up, or 0 if no flag is there.
// place is how many other arguments have gone before.
func flagLength(flags *flag.FlagSet, args []string, place int) int {
	rest, dashed := strings.CutPrefix(args[0], "-")
	rest, long := strings.CutPrefix(rest, "-")
	name, _, hasValue := strings.Cut(rest, "=")
	if !dashed || name == "" {
		return 0
	}
	if known := flags.Lookup(name); known != nil {
		_, isSwitch := known.Value.(interface{ IsBoolFlag() bool })
		if isSwitch || hasValue {
			return 1
		}
		return min(2, len(args))
	}
	// A message may start with a dash. But it is one argument, so a --word beside it is a flag that was mistyped.
	wholeMessage := place == messageAt && len(args) == 1
	mistyped := long && !wholeMessage && !strings.ContainsFunc(name, unicode.IsSpace)
	if place < messageAt || mistyped || args[0] == "--help" {
		return 1
	}
	return 0
}
