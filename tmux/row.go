package tmux

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Titles, names and paths may hold any character, so rows and fields are set apart by words that they cannot guess.
var (
	// Nonce is such a word, and the same for the life of this program.
	Nonce     = strconv.FormatUint(rand.Uint64N(1<<40), 36)
	rowMark   = "<" + Nonce + ":"
	separator = "<" + Nonce + "|"
	rowEnd    = "<" + Nonce + ">"
)

// Format returns a format that prints one row of T, a struct. Each field that has a tag such
// as `tmux:"pane_id"` is bound to that variable. It may be a string, an integer or a bool.
func Format[T any]() string {
	names := append(Variables[T](), "version")
	return rowStart[T]() + "#{" + strings.Join(names, "}"+separator+"#{") + "}" + rowEnd
}

// Print returns a command that prints one row of T, for the target if one is given.
func Print[T any](target ...string) Command {
	if len(target) > 0 {
		return Command{"display-message", "-p", "-t", target[0], Format[T]()}
	}
	return Command{"display-message", "-p", Format[T]()}
}

// cutOff reports whether a row has no end, or an empty line stands where a row should.
// tmux 3.7 gives up on a format after 100 ms, even if it was only paused, and prints as much as it has.
func cutOff(printed string) bool {
	for _, row := range strings.Split(printed, rowMark)[1:] {
		if !strings.Contains(row, rowEnd) {
			return true
		}
	}
	return strings.Contains(rowEnd+"\n"+printed+rowMark, rowEnd+"\n\n"+rowMark)
}

// Rows returns the rows of T among all that tmux has printed. Only Query and QueryThenWrite make sure that none is missing.
func Rows[T any](printed string) []T {
	var rows []T
	fields := bound[T]()
	for _, text := range strings.Split(printed, rowStart[T]())[1:] {
		text, _, _ = strings.Cut(text, rowEnd)
		// The copy keeps a field that someone holds on to from holding the whole answer in memory.
		values := strings.Split(strings.Clone(text), separator)
		if len(values) != len(fields)+1 {
			continue
		}
		var row T
		for i, field := range fields {
			set(reflect.ValueOf(&row).Elem().FieldByIndex(field.Index), unescape(values[i], values[len(fields)]))
		}
		rows = append(rows, row)
	}
	return rows
}

// Row returns the first row of T, or the zero T if there is none.
func Row[T any](printed string) T {
	var zero T
	return append(Rows[T](printed), zero)[0]
}

// AfterRows returns what was printed after the last row.
func AfterRows(printed string) string {
	parts := strings.Split(printed, rowEnd+"\n")
	return parts[len(parts)-1]
}

// Variables returns the names that T's fields are bound to.
func Variables[T any]() []string {
	var names []string
	for _, field := range bound[T]() {
		names = append(names, field.Tag.Get("tmux"))
	}
	return names
}

// Assign returns the commands that turn one row of options into another. T's fields must be strings.
func Assign[T any](from, to T, set func(option, value string) Command) []Command {
	var commands []Command
	before, after := reflect.ValueOf(from), reflect.ValueOf(to)
	for _, field := range bound[T]() {
		value := after.FieldByIndex(field.Index).String()
		if value != before.FieldByIndex(field.Index).String() {
			commands = append(commands, set(field.Tag.Get("tmux"), value))
		}
	}
	return commands
}

func rowStart[T any]() string { return rowMark + reflect.TypeFor[T]().String() + ":" }

// boundFields holds what bound has returned, by type.
var boundFields sync.Map

// bound returns the fields of T that have a tag. The caller must not change them.
func bound[T any]() []reflect.StructField {
	row := reflect.TypeFor[T]()
	if fields, known := boundFields.Load(row); known {
		return fields.([]reflect.StructField)
	}
	fields := slices.DeleteFunc(reflect.VisibleFields(row), func(field reflect.StructField) bool {
		return field.Tag.Get("tmux") == ""
	})
	boundFields.Store(row, fields)
	return fields
}

func set(field reflect.Value, text string) {
	switch field.Kind() {
	case reflect.Bool:
		field.SetBool(text == "1")
	case reflect.Int, reflect.Int64:
		number, _ := strconv.ParseInt(text, 10, 64)
		field.SetInt(number)
	default:
		field.SetString(text)
	}
}

// unescape undoes a quirk of tmux 3.4 alone, which prints "$x" as "\$x".
func unescape(text, version string) string {
	if version == "3.4" {
		return strings.ReplaceAll(text, `\$`, "$")
	}
	return text
}
