package cli

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"tmux-agent-state/core/plumbing/config"
)

func TestTheManualNamesEveryKeyOfADescription(t *testing.T) {
	manual, err := os.ReadFile(repository + "/docs/reference/descriptions.md")
	if err != nil {
		t.Fatal(err)
	}
	var keys func(reflect.Type)
	keys = func(table reflect.Type) {
		for field := range table.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			if name != "" && name != "-" && !regexp.MustCompile("(?m)(^|[`.[]|[{,] )"+name+"([`.\\]]| =)").Match(manual) {
				t.Errorf("the manual does not name the key %s of %s", name, table.Name())
			}
			if inner := field.Type; inner.Kind() == reflect.Struct {
				keys(inner)
			} else if inner.Kind() == reflect.Slice && inner.Elem().Kind() == reflect.Struct {
				keys(inner.Elem())
			}
		}
	}
	keys(reflect.TypeFor[config.Agent]())
}

func TestTheSampleHasEveryKeyWithItsDefault(t *testing.T) {
	for _, key := range config.Keys() {
		if name := key[strings.LastIndex(key, ".")+1:]; !regexp.MustCompile(`(?m)^# ?` + name + " = ").MatchString(sampleConfig) {
			t.Errorf("the sample lacks %s", key)
		}
	}
	settings, problems := config.Parse(regexp.MustCompile(`(?m)^#(\w)`).ReplaceAll([]byte(sampleConfig), []byte("$1")))
	got, _ := toml.Marshal(settings)
	if want, _ := toml.Marshal(config.Default()); len(problems) > 0 || string(got) != string(want) {
		t.Errorf("the sample gives\n%s\nwith the problems %v", got, problems)
	}
}
