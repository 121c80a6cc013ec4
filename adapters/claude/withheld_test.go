package claude

import "testing"

func TestARequestThatIsWithheldIsNotWhole(t *testing.T) {
	for request, whole := range map[string]bool{
		"╌╌╌╌\n make test\n╌╌╌╌": true,
		"╌╌╌╌\n (value cannot be shown in full — approval withheld; one-time options only)\n╌╌╌╌":   false,
		"\n   (value cannot be shown\n   in full — approval\n   withheld; one-time options only)\n": false,
	} {
		dialog, found := Dialog("────────\n Bash command\n" + request + "\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n esc to cancel\n")
		if !found || dialog.Whole != whole {
			t.Errorf("%q: found %v, whole %v", request, found, dialog.Whole)
		}
	}
}
