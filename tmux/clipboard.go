package tmux

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"
)

type clipboardRow struct {
	Version string `tmux:"version"`
	Setting string `tmux:"set-clipboard"`
}

// Copy puts a text in a new buffer, and on the clipboard of the client that is in use.
// Before 3.4, tmux crashes as it sets a clipboard if it has a recent ncurses, so there the sequence is written past it.
func (s Server) Copy(ctx context.Context, text string) error {
	printed, err := s.Run(ctx, Print[clipboardRow](), ListClients())
	if err != nil {
		return err
	}
	row := Row[clipboardRow](printed)
	if since3(row.Version, 4) && row.Version != "next-3.4" {
		_, err = s.RunWith(ctx, text, Command{"load-buffer", "-w", "-"})
		return err
	}
	_, err = s.RunWith(ctx, text, Command{"load-buffer", "-"})
	clients := slices.DeleteFunc(Rows[Client](printed), func(c Client) bool { return !c.HasPerson() || c.InControlMode() })
	if err != nil || len(clients) == 0 || row.Setting == "off" {
		return err
	}
	inUse := slices.MaxFunc(clients, func(a, b Client) int { return cmp.Compare(a.LastKey, b.LastKey) })
	return inUse.Write("\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte(text)) + "\a")
}
