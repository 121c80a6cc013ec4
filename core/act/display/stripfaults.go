package display

import (
	"context"
	"fmt"
	"strings"

	"tmux-agent-state/tmux"
)

// StripFaults returns none if the strip is off.
func StripFaults(ctx context.Context, server tmux.Server) []Fault {
	wanted, _ := server.Option(ctx, StripOption)
	shape, _ := server.Option(ctx, shapeOption)
	if !IsOn(wanted) && wanted != "side" {
		return nil
	}
	var faults []Fault
	lines, _ := StatusLines(ctx, server)
	for _, line := range lines {
		if shape != sideShape && !line.HasStrip {
			faults = append(faults, Fault{
				fmt.Sprintf("session %q has no row for the strip", line.Session),
				"set its status option to on, 2, 3 or 4, and reload tmux.conf",
			})
		}
	}
	listed, _ := server.Run(ctx, listKeys)
	if command, taken := keysOf(listed, "root")[clickKey]; taken && !strings.Contains(command, clickSign) {
		faults = append(faults, Fault{clickKey + " is in use, so a click on the strip does not jump", "unbind it, and reload tmux.conf"})
	}
	return faults
}
