package proc

import (
	"slices"
	"testing"
)

func TestNestedPIDs(t *testing.T) {
	for status, want := range map[string][]int{
		"Name:\tsh\nNSpid:\t71\nNSpgid:\t70\n":        {71},
		"Name:\tsh\nNSpid:\t71\t712\t3\nNSpgid:\t0\n": {71, 712, 3},
		"Name:\tNSpid:\t9\nPid:\t71\n":                {71},
		"":                                            {71},
	} {
		if got := parseNSpid(status, 71); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", status, got, want)
		}
	}
}
