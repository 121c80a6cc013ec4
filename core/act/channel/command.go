package channel

import (
	"bytes"
	"context"
	"path/filepath"
)

// command runs the user's program, with the alert on its standard input.
func (d *Delivery) command(ctx context.Context) (string, error) {
	words := d.Settings.Alerts.Command
	if err := d.env.Run(ctx, bytes.NewReader(asJSON(d.Alert)), words...); err != nil {
		return "", err
	}
	return filepath.Base(words[0]), nil
}
