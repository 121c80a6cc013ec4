package lang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tmux-agent-state/core"
)

func TestTheSettingComesBeforeTheLocale(t *testing.T) {
	for _, c := range []struct {
		setting, all, messages, lang string
		chinese                      bool
	}{
		{}, {lang: "C.UTF-8"}, {lang: "zh_CN.UTF-8"}, {lang: "zh"}, {lang: "fr_FR@euro"}, {lang: "?"},
		{lang: "zh_TW.UTF-8", chinese: true}, {lang: "zh_HK", chinese: true}, {setting: "zh-Hant", all: "C", chinese: true},
		{messages: "zh_TW", lang: "en_US", chinese: true}, {all: "C", messages: "zh_TW"}, {setting: "en-GB", all: "zh_TW"},
	} {
		t.Setenv("LC_ALL", c.all)
		t.Setenv("LC_MESSAGES", c.messages)
		t.Setenv("LANG", c.lang)
		want := "1234 turns"
		if c.chinese {
			want = "1234 個回合"
		}
		if got := Choose(c.setting).Count(1234, "%d turn", "%d turns"); got != want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// textsInCode returns the literals that are handed over for translation, and the words that reach it in a variable.
func textsInCode(t *testing.T) map[string]bool {
	texts := map[string]bool{"lost": true, "closed": true}
	for _, status := range slices.Concat(core.Marks, []core.Status{core.StatusGone}) {
		texts[string(status)] = true
	}
	for _, outcome := range []core.Outcome{core.Failed, core.Limited, core.Interrupted, core.Crashed} {
		texts[string(outcome)] = true
	}
	translates := regexp.MustCompile(`(?i)^(textf|(.*\.)?lang\.(Text[fs]?|Count))$`)
	collect := func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && translates.MatchString(types.ExprString(call.Fun)) {
			for _, arg := range call.Args {
				if literal, ok := arg.(*ast.BasicLit); ok && literal.Kind == token.STRING && literal.Value != `""` {
					text, _ := strconv.Unquote(literal.Value)
					texts[text] = true
				}
			}
		}
		return true
	}
	for _, folder := range []string{"../../../cmd", "../../../core"} {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err == nil {
				ast.Inspect(file, collect)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return texts
}

// verbs returns each verb of a format with the number of its argument, in the order of the arguments.
func verbs(format string) (found []string) {
	argument := 0
	for _, match := range regexp.MustCompile(`%(?:\[(\d)\])?(.?)`).FindAllStringSubmatch(strings.ReplaceAll(format, "%%", ""), -1) {
		if argument++; match[1] != "" {
			argument, _ = strconv.Atoi(match[1])
		}
		found = append(found, strconv.Itoa(argument)+match[2])
	}
	slices.Sort(found)
	return found
}

func TestEachLanguageHasTheTextsOfTheCodeAndNoOthers(t *testing.T) {
	texts := textsInCode(t)
	for _, name := range Names()[1:] {
		translations, err := Named(name)
		if err != nil {
			t.Fatal(err)
		}
		for text := range texts {
			if translated := translations[text]; translated == "" || !slices.Equal(verbs(translated), verbs(text)) {
				t.Errorf("%s: %q needs a translation with the same verbs, and has %q", name, text, translated)
			}
		}
		for text := range translations {
			if !texts[text] {
				t.Errorf("%s: %q is not in the code", name, text)
			}
		}
	}
}

func TestNoHookLinksALanguage(t *testing.T) {
	printed, err := exec.Command("go", "list", "-C", "../../..", "-deps", "./cmd/agent-hook-...", "./cmd/agent-report").Output()
	packages := strings.Fields(string(printed))
	if err != nil || !slices.Contains(packages, "tmux-agent-state/cmd/agent-hook-claude") {
		t.Fatalf("go list: %v\n%s", err, printed)
	}
	for _, name := range packages {
		if name == "tmux-agent-state/core/plumbing/lang" || strings.HasPrefix(name, "golang.org/x/text") {
			t.Errorf("a hook or agent-report links %s", name)
		}
	}
}
