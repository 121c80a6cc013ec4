// Package offers keeps what each message on a phone lets the person do. All of a user's tmux servers share it.
// An offer holds no word of a request.
package offers

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/disk"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

// Offer is a message about one agent as it stood, and the buttons on it.
type Offer struct {
	ID string
	// Service is "ntfy" or "telegram". Messages are its ids for the message and for each reminder.
	Service  string
	Messages []string
	Title    string

	// Pane is empty in a test of the buttons, and in the offer that only names a server.
	Server       tmux.Server
	Pane         string
	Owner        core.ProcessID
	Conversation string
	Turn         int
	Changed      core.UnixMicro
	Dialog       core.DialogID

	// Open means that the dialog has not been answered. Result says what became of it.
	Open   bool
	Result string
	// Request is a checksum of the request, if the message holds all of it.
	Request string
	// Tokens holds those that have not been used, each with the number of its option.
	Tokens map[string]int
	// Due is when to send the message again, while it is not known to have arrived. Tries counts the failures.
	Due   time.Time
	Tries int

	Touched time.Time
}

// About returns the offer of a service about a pane's agent as it stands.
func About(service string, server tmux.Server, pane core.Pane) Offer {
	return Offer{
		ID: ID(service, server.PID, pane.ID, pane.Changed, pane.Dialog), Service: service, Server: server, Pane: pane.ID, Owner: pane.Owner,
		Conversation: pane.Conversation.ID, Turn: pane.Turn, Changed: pane.Changed, Dialog: pane.Dialog,
	}
}

// ID returns the id that stands for these values. It is no secret.
func ID(values ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, values...))
	return fmt.Sprintf("%x", sum[:12])
}

var validID = regexp.MustCompile(`^[0-9a-f]{24}$`)

// Folder returns where the offers are.
func Folder() string { return filepath.Join(paths.State(), "offers") }

// Read returns the offer with an id, which may come from anybody.
func Read(id string) (offer Offer, found bool) {
	if !validID.MatchString(id) {
		return offer, false
	}
	text, err := os.ReadFile(filepath.Join(Folder(), id))
	return offer, err == nil && json.Unmarshal(text, &offer) == nil && offer.ID == id
}

// All returns every offer.
func All() (all []Offer) {
	entries, _ := os.ReadDir(Folder())
	for _, entry := range entries {
		if offer, found := Read(entry.Name()); found {
			all = append(all, offer)
		}
	}
	return all
}

// Update lets change see an offer, and stores it if that returns true. One that is not there is seen with no ID, and one that
// is left with no ID is removed. Updates take turns, also between programs. It returns the offer and whether it was stored.
func Update(id string, change func(*Offer) bool) (_ Offer, stored bool) {
	_ = os.MkdirAll(Folder(), 0o700)
	folder, err := os.Open(Folder())
	if err != nil {
		return Offer{}, false
	}
	defer folder.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if disk.Lock(ctx, folder) != nil {
		return Offer{}, false
	}
	offer, _ := Read(id)
	switch path := filepath.Join(Folder(), id); {
	case !change(&offer):
		return offer, false
	case offer.ID == "":
		return offer, os.Remove(path) == nil
	default:
		offer.Touched = time.Now()
		text, _ := json.Marshal(offer)
		return offer, disk.Replace(path, text) == nil
	}
}
