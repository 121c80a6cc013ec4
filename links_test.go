package agentstate_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fenced     = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	inlineCode = regexp.MustCompile("`[^`\n]*`")
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	link       = regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`)
	notInSlug  = regexp.MustCompile(`[^\pL\pN_ -]`)
	namedPage  = regexp.MustCompile(`\b(docs/[\w/-]+\.md)(?:#([\w-]+))?`)
)

// prose returns a page without its blocks of code.
func prose(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return fenced.ReplaceAllString(string(text), "")
}

func wantTarget(t *testing.T, from, file, anchor string) {
	t.Helper()
	if _, err := os.Stat(file); err != nil {
		t.Errorf("%s names %s, which is not there", from, file)
		return
	}
	if anchor == "" {
		return
	}
	for _, found := range heading.FindAllStringSubmatch(prose(t, file), -1) {
		if strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-") == anchor {
			return
		}
	}
	t.Errorf("%s names %s#%s, and that page has no such heading", from, file, anchor)
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	var pages, linked []string
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs/*.md", "docs/*/*.md", "testdata/README.md"} {
		found, _ := filepath.Glob(pattern)
		pages = append(pages, found...)
	}
	for _, page := range pages {
		for _, found := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(prose(t, page), ""), -1) {
			if strings.Contains(found[1], "://") {
				continue
			}
			file := filepath.Join(filepath.Dir(page), cmp.Or(found[1], filepath.Base(page)))
			wantTarget(t, page, file, found[2])
			if file != page {
				linked = append(linked, file)
			}
		}
	}
	for _, page := range pages {
		if !slices.Contains(linked, page) {
			t.Errorf("no other page leads to %s", page)
		}
	}
}

func TestEveryPageThatTheCodeNamesIsThere(t *testing.T) {
	for _, top := range []string{"adapters", "cmd", "core", "scripts", "tmux", "install.sh", "uninstall.sh", "agent-state.tmux", "agents.conf"} {
		err := filepath.WalkDir(top, func(path string, entry os.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := os.ReadFile(path)
			for _, found := range namedPage.FindAllStringSubmatch(string(text), -1) {
				wantTarget(t, path, found[1], found[2])
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
