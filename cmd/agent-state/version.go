package main

import (
	"cmp"
	"runtime/debug"
	"strings"
)

// version is set by the linker.
var version string

// builtVersion returns the tag that this program was built from, or else the commit.
func builtVersion() string {
	build, known := debug.ReadBuildInfo()
	if !known {
		return version
	}
	return cmp.Or(version, tagOrCommit(build))
}

// tagOrCommit undoes the version that Go makes up for a commit with no tag, which ends in the commit's first 12 digits.
func tagOrCommit(build *debug.BuildInfo) string {
	tag, _, _ := strings.Cut(build.Main.Version, "+")
	var commit, dirty string
	for _, setting := range build.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = setting.Value[:min(12, len(setting.Value))]
		case setting.Key == "vcs.modified" && setting.Value == "true":
			dirty = "-dirty"
		}
	}
	if commit != "" && (tag == "(devel)" || strings.HasSuffix(tag, commit)) {
		return commit + dirty
	}
	return tag + dirty
}
