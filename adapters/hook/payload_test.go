package hook

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestAnObjectIsReadToItsEndAndNoFurther(t *testing.T) {
	const object = `{"a":["}\\",{"b":"\"{"}]}`
	neverClosed := iotest.ErrReader(errors.New("it read on, and would wait for ever"))
	input := io.MultiReader(strings.NewReader("\xef\xbb\xbf \r\n"+object), neverClosed)
	if got, err := readObject(iotest.OneByteReader(input)); got != object || err != nil {
		t.Fatalf("got %q, %v", got, err)
	}
}

func TestThePayloadLimit(t *testing.T) {
	sized := func(size int) io.Reader {
		return strings.NewReader(`{"a":"` + strings.Repeat("x", size-len(`{"a":""}`)) + `"}`)
	}
	if got, err := readObject(sized(16 << 20)); len(got) != 16<<20 || err != nil {
		t.Errorf("16 MiB gave %d bytes, %v", len(got), err)
	}
	if _, err := readObject(sized(16<<20 + 1)); err == nil || !strings.Contains(err.Error(), "over 16 MiB") {
		t.Errorf("a byte more gave %v", err)
	}
}
