package cli

import (
	"fmt"
	"io"
	"strings"

	"rsc.io/qr"
)

// quietZone is the margin that a scanner needs, in modules.
const quietZone = 4

// printQR draws a text as a QR code, on a terminal that is wide enough for it.
func printQR(out io.Writer, text string) {
	if code, err := qr.Encode(text, qr.L); err == nil && code.Size+2*quietZone <= terminalWidth(out) {
		fmt.Fprint(out, drawQR(code))
	}
}

// drawQR puts two modules in each cell. Its black and white are from the colour cube, which themes leave alone.
func drawQR(code *qr.Code) string {
	cells := map[[2]bool]string{{false, false}: " ", {true, false}: "▀", {false, true}: "▄", {true, true}: "█"}
	var drawn strings.Builder
	for y := -quietZone; y < code.Size+quietZone; y += 2 {
		drawn.WriteString("\x1b[38;5;16;48;5;231m")
		for x := -quietZone; x < code.Size+quietZone; x++ {
			drawn.WriteString(cells[[2]bool{code.Black(x, y), code.Black(x, y+1)}])
		}
		drawn.WriteString("\x1b[m\n")
	}
	return drawn.String()
}
