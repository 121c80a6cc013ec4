package paths

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// PackagedConf is the name of agents.conf in a package, where it lies beside bin/. It tells a package from a copy.
const PackagedConf = "packaged.conf"

// Package returns the folder of the package that this program is part of, if it is.
func Package() (folder string, packaged bool) {
	folder = filepath.Dir(Program(""))
	_, err := os.Stat(filepath.Join(folder, PackagedConf))
	return folder, err == nil
}

// outsideCellar turns a path in one of Homebrew's versioned folders, which an upgrade deletes, into the one that it keeps.
func outsideCellar(path string) string {
	if !strings.Contains(path, "/Cellar/") {
		return path
	}
	return regexp.MustCompile(`/Cellar/([^/]+)/[^/]+/libexec/bin$`).ReplaceAllString(path, "/opt/$1/libexec/bin")
}
