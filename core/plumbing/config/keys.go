package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// Keys returns the keys that hold one value or a list of them, such as "sound.volume".
func Keys() []string { return slices.Clone(allKeys()) }

var allKeys = sync.OnceValue(func() []string { return keysOf("", reflect.TypeFor[Config]()) })

func keysOf(prefix string, table reflect.Type) (keys []string) {
	for field := range table.Fields() {
		if field.Type.Kind() == reflect.Struct {
			keys = append(keys, keysOf(prefix+tagName(field)+".", field.Type)...)
		} else if field.IsExported() && field.Type != reflect.TypeFor[[]Agent]() {
			keys = append(keys, prefix+tagName(field))
		}
	}
	return keys
}

func tagName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
	return name
}

// field returns what a key names, or the zero Value.
func (c *Config) field(key string) reflect.Value {
	value := reflect.ValueOf(c).Elem()
	for name := range strings.SplitSeq(key, ".") {
		value = member(value, name)
	}
	return value
}

// member returns the field of a struct that has a name, in any case, or the zero Value.
func member(table reflect.Value, name string) reflect.Value {
	for i := 0; table.Kind() == reflect.Struct && i < table.NumField(); i++ {
		field := table.Type().Field(i)
		if field.IsExported() && name != "-" && strings.EqualFold(tagName(field), name) {
			return table.Field(i)
		}
	}
	return reflect.Value{}
}

// Literal returns the TOML for a value that a person has typed for one of the Keys, or what is wrong with it.
// The value is taken as TOML if that suits the key, else as plain text, and else as a list of one word.
func Literal(key, value string) (string, error) {
	kind := new(Config).field(key).Type()
	opensList := strings.HasPrefix(value, "[")
	switch {
	case suits(key, value):
	case kind.Kind() == reflect.String, kind == reflect.TypeFor[Duration](), kind == reflect.TypeFor[Words]() && !opensList:
		value = quote(value)
	case kind.Kind() == reflect.Slice && len(strings.Fields(value)) == 1 && !strings.ContainsAny(value, "[,"):
		value = "[" + quote(value) + "]"
	default:
		return "", fmt.Errorf("%s must be %s", key, kindInWords(kind))
	}
	if _, problems := Parse([]byte(key + " = " + value)); len(problems) > 0 {
		return "", errors.New(problems[0].Text)
	}
	return value, nil
}

// suits reports whether a text is one TOML value of the key's type, and nothing more.
func suits(key, text string) bool {
	found, err := decode([]byte(key+" = "+text), new(Config))
	return !strings.Contains(text, "\n") && err == nil && len(found) == 0 &&
		toml.Unmarshal([]byte("v = ["+text+"]"), new(any)) == nil // a comment would hide the bracket
}

func quote(text string) string {
	line, _ := toml.Marshal(map[string]string{"v": text})
	return strings.TrimSpace(strings.TrimPrefix(string(line), "v = "))
}

// kindInWords says what a Go type takes.
func kindInWords(kind reflect.Type) string {
	switch kind {
	case reflect.TypeFor[bool](), reflect.TypeFor[*bool]():
		return "true or false"
	case reflect.TypeFor[float64]():
		return "a number"
	case reflect.TypeFor[int](), reflect.TypeFor[int64]():
		return "a whole number"
	case reflect.TypeFor[string]():
		return "text in quotes"
	case reflect.TypeFor[Duration]():
		return `a length of time with its unit, such as "30s" or "2m"`
	case reflect.TypeFor[[]Duration]():
		return `a list of times with their units, such as ["30s", "2m"]`
	case reflect.TypeFor[[]string](), reflect.TypeFor[Words]():
		return `a list of quoted values in brackets: ["…", "…"]`
	case reflect.TypeFor[map[string]string]():
		return "a table whose values are text in quotes"
	}
	if kind.Kind() == reflect.Slice {
		return "a list of tables"
	}
	return "a table"
}
