// Package lang words what a person reads in their language. The code is in English, and each other language is
// one file here, named by its tag, that maps the English texts to its own. No hook may link this package.
package lang

import (
	"cmp"
	"embed"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/language"
)

const english = "en"

//go:embed *.toml
var files embed.FS

// Language holds translations by their English text. The zero value is English.
type Language map[string]string

// Names returns the tags of the languages that there are.
func Names() []string {
	names := []string{english}
	entries, _ := files.ReadDir(".")
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".toml"))
	}
	return names
}

// Named returns the language for a tag or a locale, such as zh-Hant or zh_TW.UTF-8. With an error, that is English.
func Named(name string) (Language, error) {
	bare := name[:strings.IndexAny(name+".", ".@")]
	if bare == "" || bare == "C" || bare == "POSIX" || strings.HasPrefix(bare+"_", english+"_") {
		return nil, nil // the common case parses nothing
	}
	wanted, err := language.Parse(bare)
	for _, have := range Names() {
		switch {
		case err != nil || writing(language.Make(have)) != writing(wanted):
		case have == english:
			return nil, nil
		default:
			var texts Language
			file, _ := files.ReadFile(have + ".toml")
			err = toml.Unmarshal(file, &texts)
			return texts, err
		}
	}
	return nil, fmt.Errorf("unknown language %q: use %s", name, strings.Join(Names(), " or "))
}

// writing returns a tag's language and its likely script, so that zh-TW is zh-Hant and zh-CN is not.
func writing(tag language.Tag) string {
	base, _ := tag.Base()
	script, _ := tag.Script()
	return base.String() + script.String()
}

// Choose returns the language of a setting, or if that is empty, of the locale. It is English if there is no such language.
func Choose(setting string) Language {
	chosen, _ := Named(cmp.Or(setting, os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")))
	return chosen
}

// Text translates a text, or a layout for time.Format.
func (l Language) Text(text string) string { return cmp.Or(l[text], text) }

// Textf translates a format, and fills it in as fmt does.
func (l Language) Textf(format string, args ...any) string {
	if translated, ok := l[format]; ok {
		return fmt.Sprintf(translated, args...)
	}
	return fmt.Sprintf(format, args...)
}

// Count fills in the format for one thing or for any other number, such as "%d turn" or "%d turns".
func (l Language) Count(n int, one, other string) string {
	if n == 1 {
		return l.Textf(one, n)
	}
	return l.Textf(other, n)
}

var inUse atomic.Value

// Use sets the language of the functions below. A command calls it before anything else, and the board when the setting changes.
func Use(l Language) { inUse.Store(l) }

func current() Language {
	language, _ := inUse.Load().(Language)
	return language
}

// Text is Language.Text in the language in use.
func Text(text string) string { return current().Text(text) }

// Texts is Text for a row of headings.
func Texts(texts ...string) []string {
	translated := make([]string, len(texts))
	for i, text := range texts {
		translated[i] = Text(text)
	}
	return translated
}

// Textf is Language.Textf in the language in use.
func Textf(format string, args ...any) string { return current().Textf(format, args...) }

// Count is Language.Count in the language in use.
func Count(n int, one, other string) string { return current().Count(n, one, other) }
