package jump

import (
	"testing"

	"tmux-agent-state/tmux"
)

func TestAPopupThatIsAPaneCoversTheClientOfItsWindow(t *testing.T) {
	const popup = 1 << 23 // higher than any pid
	panes := []paneRow{
		{ID: "%0", Window: "@0", Last: true}, {ID: "%1", Window: "@0", PID: popup, Modal: true},
		{ID: "%2", Window: "@1", Last: true}, {ID: "%3", Window: "@1"},
	}
	clients := []Client{
		{Client: tmux.Client{Name: "outer", Window: "@0", Pane: "%1", LastKey: 1}},
		{Client: tmux.Client{Name: "other", Window: "@1", Pane: "%3", LastKey: 2}},
	}
	for i := range clients {
		clients[i].lookPastModal(panes)
	}
	if below := clientBelow(popup, clients); below.Name != "outer" || below.Pane != "%0" || below.modal.ID != "%1" {
		t.Errorf("the client below is %+v", below)
	}
	if other := clients[1]; other.Pane != "%3" || other.modal.ID != "" {
		t.Errorf("the other client is %+v", other)
	}
}
