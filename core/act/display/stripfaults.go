package display

import (
	"context"
	"fmt"
	"strings"

	"tmux-agent-state/tmux"
)

// StripFault says why the strip is not as it was asked for, and what to do.
type StripFault struct{ Problem, Fix string }

// StripFaults returns none if the strip is off.
func StripFaults(ctx context.Context, server tmux.Server) []StripFault {
	wanted, _ := server.Option(ctx, StripOption)
	shape, _ := server.Option(ctx, shapeOption)
	switch wanted {
	case "", "off":
		return nil
	case "on", "side":
	default:
		return []StripFault{{fmt.Sprintf("%s is %q, so there is no strip", StripOption, wanted), "set it to on, side or off"}}
	}
	var faults []StripFault
	lines, _ := StatusLines(ctx, server)
	for _, line := range lines {
		if shape != sideShape && !line.HasStrip {
			faults = append(faults, StripFault{
				fmt.Sprintf("session %q has no row for the strip", line.Session),
				"set its status option to on, 2, 3 or 4, and reload tmux.conf",
			})
		}
	}
	listed, _ := server.Run(ctx, listKeys)
	if command, taken := keysOf(listed, "root")[clickKey]; taken && !strings.Contains(command, clickSign) {
		faults = append(faults, StripFault{clickKey + " is in use, so a click on the strip does not jump", "unbind it, and reload tmux.conf"})
	}
	return faults
}
