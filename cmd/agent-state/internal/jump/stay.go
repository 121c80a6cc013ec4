package jump

import (
	"cmp"
	"context"
	"slices"

	"tmux-agent-state/tmux"
)

type windowRow struct {
	Window string `tmux:"window_id"`
	Panes  int    `tmux:"window_panes"`
}

// FindClientBeside is FindClient for a program that stays open in a pane. If that pane has its window to itself, it is
// taken for a second terminal, and the client is the last used of those that show another window. With no such client,
// and in a split, it is the pane's own.
func FindClientBeside(ctx context.Context, server tmux.Server, pane string) (Client, error) {
	if pane == "" {
		return FindClient(ctx, server)
	}
	printed, err := server.Query(ctx, tmux.Print[windowRow](pane), tmux.ListClients())
	if err != nil {
		return Client{}, err
	}
	ours := tmux.Row[windowRow](printed)
	others := slices.DeleteFunc(tmux.Rows[tmux.Client](printed), func(c tmux.Client) bool { return !c.HasPerson() || c.Window == ours.Window })
	if ours.Panes > 1 || len(others) == 0 {
		return FindClient(ctx, server)
	}
	last := slices.MaxFunc(others, func(a, b tmux.Client) int { return cmp.Compare(a.LastKey, b.LastKey) })
	return findClient(ctx, server, last.Name)
}
