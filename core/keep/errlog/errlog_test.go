package errlog

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestAPanicNamesItsPlace(t *testing.T) {
	var place string
	defer func() {
		if err := Panic(recover()); !strings.HasSuffix(err.Error(), place) {
			t.Errorf("got %v, want it to end in %s", err, place)
		}
	}()
	var none []int
	_, file, line, _ := runtime.Caller(0)
	place = fmt.Sprintf("%s:%d", file, line+2)
	t.Log(none[line])
}
