package main

import (
	"runtime/debug"
	"testing"
)

func TestTheVersionIsTheTagOrElseTheCommit(t *testing.T) {
	for _, c := range []struct{ module, modified, want string }{
		{"v1.2.0", "false", "v1.2.0"},
		{"v1.2.0-rc.1+dirty", "true", "v1.2.0-rc.1-dirty"},
		{"v1.2.1-0.20260101120000-0123456789ab", "false", "0123456789ab"},
		{"v0.0.0-20260101120000-0123456789ab+dirty", "true", "0123456789ab-dirty"},
		{"(devel)", "false", "0123456789ab"},
	} {
		got := tagOrCommit(&debug.BuildInfo{Main: debug.Module{Version: c.module}, Settings: []debug.BuildSetting{
			{Key: "vcs.revision", Value: "0123456789abcdef0123456789abcdef01234567"}, {Key: "vcs.modified", Value: c.modified},
		}})
		if got != c.want {
			t.Errorf("%s gives %s, want %s", c.module, got, c.want)
		}
	}
}
