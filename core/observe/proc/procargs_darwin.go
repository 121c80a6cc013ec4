package proc

import (
	"bytes"
	"encoding/binary"
)

type procArgs struct {
	executable string
	args, env  []string
}

// parseProcArgs reads kern.procargs2: a 32-bit count of arguments, the
// executable's path, NULs for padding, the arguments, then the environment.
func parseProcArgs(data []byte) procArgs {
	if len(data) < 4 {
		return procArgs{}
	}
	executable, rest, _ := bytes.Cut(data[4:], []byte{0})
	words := splitNUL(bytes.TrimLeft(rest, "\x00"))
	count := min(int(binary.NativeEndian.Uint32(data)), len(words))
	return procArgs{executable: string(executable), args: words[:count], env: words[count:]}
}
