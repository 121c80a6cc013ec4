package config

import (
	"fmt"
	"math"
	"strings"
	"time"

	"tmux-agent-state/core"
)

// ParseDuration reads a length of time as every flag, argument and key takes it: 90s, 1h30m, 7d or 1d12h.
func ParseDuration(text string) (time.Duration, error) {
	if length, ok := readDuration(text); ok {
		return length, nil
	}
	advice := "write it like 90m, 30s, 4h or 7d"
	if meant := MeantDuration(text); meant != "" {
		advice = "write " + meant
	} else if _, ok := readDuration(text + "s"); ok && strings.Trim(text, "0123456789.") == "" {
		advice = fmt.Sprintf("give it a unit: %ss, %[1]sm, %[1]sh or %[1]sd", text)
	}
	return 0, fmt.Errorf("%q is not a length of time; %s", text, advice)
}

func readDuration(text string) (time.Duration, bool) {
	days, rest, inDays := strings.Cut(text, "d")
	if !inDays {
		length, err := time.ParseDuration(text)
		return length, err == nil && length >= 0
	}
	perHour, err := time.ParseDuration(days + "h")
	length, ok := time.Duration(0), true
	if rest != "" {
		length, ok = readDuration(rest)
	}
	ok = ok && err == nil && strings.Trim(days, "0123456789.") == "" && !strings.ContainsAny(days, "hms") && perHour <= (math.MaxInt64-length)/24
	return 24*perHour + length, ok
}

var unitInWords = core.NewPattern(`\s*(?:(s)ec(?:ond)?s?|(m)in(?:ute)?s?|(h)(?:ou)?rs?|(d)ays?|([smhd]))\s*`)

// MeantDuration returns how to write a length that is given in words, such as "30m" for "30 min", or "" if it is none.
func MeantDuration(text string) string {
	short := unitInWords().ReplaceAllString(strings.ToLower(text), "$1$2$3$4$5")
	if length, ok := readDuration(short); !ok || length == 0 {
		return ""
	}
	return short
}
