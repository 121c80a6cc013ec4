package display

import "testing"

func TestAPatternIsRespeltForAnyRegcomp(t *testing.T) {
	for pattern, want := range map[string]string{
		`(a|)`:              `(a|())`,
		`|a||(|b)|`:         `()|a|()|(()|b)|()`,
		`a+?b*?c??d{2}?`:    `a+b*c?d{2}`,
		`^*a`:               `(^)*a`,
		`a{2,300}b{400}`:    `a{2,}b{255,}`,
		`\A(?:\d\s)\z`:      `^([0-9][[:space:]])$`,
		`\x{2733}\x2e\-{`:   `✳\.-\{`,
		`[]|)][[:alpha:]|]`: ``,
		`\(\|\)\+?`:         ``,
		`(^| )(⠋|⠙)( |$)`:   ``,
		`\[ [!.] ] Action`:  ``,
	} {
		if want == "" {
			want = pattern
		}
		if got := forRegcomp(pattern); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}
