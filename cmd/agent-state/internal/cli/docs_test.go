package cli

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	agentstate "tmux-agent-state"
	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/core/plumbing/config"
)

func TestTheManualNamesEveryCommandFlagOptionAndKey(t *testing.T) {
	pages, _ := filepath.Glob("../../../../docs/*.md")
	var manual string
	for _, page := range pages {
		text, _ := os.ReadFile(page)
		manual += string(text)
	}
	need := func(what, pattern string) {
		if !regexp.MustCompile(pattern).MatchString(manual) {
			t.Errorf("the manual does not name %s", what)
		}
	}
	var walk func(*cobra.Command)
	walk = func(command *cobra.Command) {
		need(command.CommandPath(), command.CommandPath()+`\b`)
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden && !strings.HasPrefix(flag.Name, "with-") { // another test checks the table of agents
				need(command.CommandPath()+" --"+flag.Name, "--"+flag.Name+`\b`)
			}
		})
		for _, below := range command.Commands() {
			if !below.Hidden {
				walk(below)
			}
		}
	}
	walk((&commands{app.App{ConfigPath: filepath.Join(t.TempDir(), "config.toml")}.Loaded()}).rootCommand())
	public, _, _ := strings.Cut(string(agentstate.Conf), "The rest is private")
	for _, option := range regexp.MustCompile(`@agent_\w+`).FindAllString(public, -1) {
		need(option, option+`\b`)
	}
	var keys func(reflect.Type)
	keys = func(table reflect.Type) {
		for field := range table.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("toml"), ","); name != "" && name != "-" {
				need("the key "+name+" of "+table.Name(), "(?m)(^|[`.[]|[{,] )"+name+"([`.\\]]| =)")
			}
			if inner := field.Type; inner.Kind() == reflect.Struct {
				keys(inner)
			} else if inner.Kind() == reflect.Slice && inner.Elem().Kind() == reflect.Struct {
				keys(inner.Elem())
			}
		}
	}
	keys(reflect.TypeFor[config.Config]())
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
