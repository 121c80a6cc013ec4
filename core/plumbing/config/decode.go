package config

import (
	"encoding"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// decode parses a text once, and gives a struct each value that suits its key. It returns a fault for each other one,
// where go-toml would stop at the first. The error is for a text that is not TOML, which changes nothing.
func decode(text []byte, into any) (faults, error) {
	if len(text) > maxKeys && countKeys(text) > maxKeys { // go-toml's time grows with the square of their number
		return nil, fmt.Errorf("it may have at most %d keys and tables", maxKeys)
	}
	var table map[string]any
	if err := toml.Unmarshal(text, &table); err != nil {
		return nil, err
	}
	var found faults
	found.setTable(reflect.ValueOf(into).Elem(), table, "", "")
	return found, nil
}

// setTable fills a struct. Its keys start with path, as in "agent.0.", and for people with name, as in "agent.".
func (f *faults) setTable(to reflect.Value, table map[string]any, path, name string) {
	for key, value := range table {
		field := member(to, key)
		if !field.IsValid() {
			*f = append(*f, fieldError{key: path + key, text: unknownKey(name, key), unknown: true})
		} else if !f.set(field, value, path+key, name+key) {
			f.need(false, path+key, fmt.Sprintf("%s%s must be %s", name, key, wanted(field.Type(), value)))
		}
	}
}

// set reports whether a value suits a field. If it does not, the field stays as it is.
func (f *faults) set(to reflect.Value, value any, path, name string) bool {
	switch value := value.(type) {
	case map[string]any:
		return f.setMap(to, value, path, name)
	case []any:
		return f.setList(to, value, path, name)
	}
	return setScalar(to, value)
}

func (f *faults) setMap(to reflect.Value, table map[string]any, path, name string) bool {
	if to.Kind() == reflect.Struct {
		f.setTable(to, table, path+".", name+".")
		return true
	}
	if to.Kind() == reflect.Slice { // [agent] for [[agent]]
		return f.setList(to, []any{table}, path, name)
	}
	if to.Type() != reflect.TypeFor[map[string]string]() {
		return false
	}
	texts := map[string]string{}
	for key, value := range table {
		text, ok := value.(string)
		if !ok {
			return false
		}
		texts[key] = text
	}
	to.Set(reflect.ValueOf(texts))
	return true
}

func (f *faults) setList(to reflect.Value, values []any, path, name string) bool {
	if to.Kind() != reflect.Slice {
		return false
	}
	if to.Type() == reflect.TypeFor[[]Agent]() && len(values) > maxAgents {
		f.need(false, path+"."+strconv.Itoa(maxAgents),
			fmt.Sprintf("there may be at most %d [[agent]] tables; this one and those below it are ignored", maxAgents))
		values = values[:maxAgents]
	}
	list := reflect.MakeSlice(to.Type(), len(values), len(values))
	for i, value := range values {
		if !f.set(list.Index(i), value, path+"."+strconv.Itoa(i), name) {
			return false
		}
	}
	to.Set(list)
	return true
}

func setScalar(to reflect.Value, value any) bool {
	if reader, ok := to.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return reader.UnmarshalText(fmt.Append(nil, value)) == nil
	}
	from := reflect.ValueOf(value)
	switch {
	case from.Kind() == reflect.Int64 && (to.CanInt() || to.CanFloat()):
		to.Set(from.Convert(to.Type()))
	case from.Type() == to.Type():
		to.Set(from)
	case from.Kind() == reflect.Bool && to.Type() == reflect.TypeFor[*bool]():
		to.Set(reflect.ValueOf(new(from.Bool())))
	default:
		return false
	}
	return true
}

// wanted says what a key takes in place of the value that it has.
func wanted(kind reflect.Type, value any) string {
	_, quoted := value.(string)
	switch kind {
	case reflect.TypeFor[bool](), reflect.TypeFor[*bool](), reflect.TypeFor[int](), reflect.TypeFor[float64]():
		if quoted {
			return kindInWords(kind) + ", with no quotes"
		}
	}
	return kindInWords(kind)
}

// unknownKey names a key, and where it belongs if it is one of ours below the wrong table.
func unknownKey(table, name string) string {
	text := fmt.Sprintf("unknown key %q", table+name)
	for _, known := range allKeys() {
		home, inTable := strings.CutSuffix(known, "."+name)
		switch {
		case known == name:
			return fmt.Sprintf("%s; move %s above the first table", text, name)
		case inTable:
			return fmt.Sprintf("%s; put %s below [%s]", text, name, home)
		}
	}
	return text
}
