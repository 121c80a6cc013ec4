package offers

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/disk"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

// The services.
const (
	Ntfy     = "ntfy"
	Telegram = "telegram"
)

// Lock is a lock in the folder of the offers.
type Lock string

const (
	// Listening is held by the user's one listener. Telegram gives a bot's messages to whoever asks first.
	Listening Lock = "listening.lock"
	// Pairing is held by a program for which the listener must make way.
	Pairing Lock = "pairing.lock"
)

// Take waits for the lock until ctx ends. Closing the file gives it up.
func (l Lock) Take(ctx context.Context) (*os.File, error) {
	_ = os.MkdirAll(Folder(), 0o700)
	file, err := os.OpenFile(filepath.Join(Folder(), string(l)), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := disk.Lock(ctx, file); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

// Held reports whether somebody has the lock.
func (l Lock) Held() bool {
	file, err := os.Open(filepath.Join(Folder(), string(l)))
	if err != nil {
		return false
	}
	defer file.Close()
	return !disk.TryLock(file)
}

// StartListener starts a listener, which leaves again if there is one already or if nothing can be answered.
func StartListener(server tmux.Server) error {
	return proc.Detach(server.Environ(), paths.Program("agent-alert"), "--listen")
}

// Enlist makes a server known to the listener before any message about it, so that Telegram's /list has its agents.
func Enlist(server tmux.Server) {
	id := ID(server.PID)
	if _, found := Read(id); !found {
		Update(id, func(offer *Offer) bool {
			*offer = Offer{ID: id, Service: Telegram, Server: server}
			return true
		})
	}
}

// AnyOpen reports whether a button can still answer a dialog.
func AnyOpen() bool { return slices.ContainsFunc(All(), func(offer Offer) bool { return offer.Open }) }

// Note is something that the listener keeps about a service.
type Note string

const (
	// Position is how far the service's messages have been read.
	Position Note = "position"
	// Trouble is why the service cannot be reached, for doctor.
	Trouble Note = "trouble"
)

// Get returns the note, or "".
func (n Note) Get(service string) string {
	text, _ := os.ReadFile(n.path(service))
	return string(text)
}

// Set stores the note. A full or read-only state folder only loses it.
func (n Note) Set(service, text string) {
	if n.Get(service) != text {
		_ = disk.Replace(n.path(service), []byte(text))
	}
}

func (n Note) path(service string) string { return filepath.Join(Folder(), service+"."+string(n)) }
