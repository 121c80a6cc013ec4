package phone

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/keep/offers"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

const (
	// checkEvery is how often the settings and the offers' times are checked.
	checkEvery = time.Second
	// lateFor is how long after a dialog has closed ntfy is still heard, so that a tap which was on its way gets its word back.
	lateFor = 20 * time.Second
	// keptFor is how long a message can be replied to.
	keptFor = 48 * time.Hour
	// testLasts is how long the button of a test works.
	testLasts = 5 * time.Minute
)

// listener serves all of a user's tmux servers. It follows those that have offers, and holds a connection to each service that has some.
type listener struct {
	// wake asks for another round.
	wake    chan struct{}
	started time.Time
	working sync.WaitGroup

	mutex sync.Mutex
	phone Phone
	// lists has each followed server's agents, once they are known. A server that has ended has none.
	lists map[tmux.Server]stream.List
	// turns holds, for each key of inTurn, what closes when its last work is done.
	turns   map[string]chan struct{}
	ignored map[string]bool
}

// Listen serves until nothing can be answered any more. It returns at once if there is a listener already.
func Listen(agents func(config.Config) core.Registry) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*checkEvery) // the last one may be leaving
	defer cancel()
	lock, err := offers.Listening.Take(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil
	}
	if err != nil {
		return err
	}
	l := &listener{
		wake: make(chan struct{}, 1), started: time.Now(),
		lists: map[tmux.Server]stream.List{}, turns: map[string]chan struct{}{}, ignored: map[string]bool{},
	}
	defer l.working.Wait()
	defer lock.Close()
	return l.serve(agents)
}

func (l *listener) serve(agents func(config.Config) core.Registry) error {
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		err = watcher.Add(offers.Folder())
	}
	if err != nil {
		return fmt.Errorf("watch %s: %w", offers.Folder(), err)
	}
	var settings config.Cache
	connections, followers := running[string]{}, running[tmux.Server]{}
	defer connections.keep(nil, nil)
	defer followers.keep(nil, nil)
	tick := time.Tick(checkEvery)
	for all := offers.All(); !offers.Pairing.Held(); {
		if settings.Refresh(paths.Config()) {
			connections.keep(nil, nil)
			l.configure(settings.Config, agents)
		}
		services, servers := l.tend(all)
		if len(services) == 0 {
			break
		}
		connections.keep(services, l.connect)
		followers.keep(servers, l.follow)
		select {
		case <-tick:
		case <-l.wake:
		case <-watcher.Errors: // events were lost
			all = offers.All()
		case <-watcher.Events:
			all = offers.All()
		}
	}
	return nil
}

func (l *listener) configure(settings config.Config, agents func(config.Config) core.Registry) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.phone = Phone{Settings: settings, Lang: lang.Choose(settings.Lang), Agents: sync.OnceValue(func() core.Registry { return agents(settings) })}
}

// tend closes, sends again and removes the offers that are due for that. It returns the services and the servers that the others need.
func (l *listener) tend(all []offers.Offer) (services map[string]bool, servers map[tmux.Server]bool) {
	l.mutex.Lock()
	p, lists := l.phone, maps.Clone(l.lists)
	l.mutex.Unlock()
	services, servers = map[string]bool{}, map[tmux.Server]bool{}
	empty := map[tmux.Server]bool{}
	for server, list := range lists {
		empty[server] = len(core.Ranked(list.Panes))+len(list.Outside) == 0
	}
	for _, offer := range all {
		to, age := p.service(offer.Service), time.Since(offer.Touched)
		list, known := lists[offer.Server]
		pane, isTest := list.Pane(offer.Pane), offer.Pane == "" && offer.Title != ""
		vacant := empty[offer.Server] && (age > lateFor || !proc.Alive(offer.Server.PID))
		switch {
		case to == nil, !to.takesWords() && to.room().Buttons == 0, isTest && age > testLasts, !offer.Open && (age > keptFor || vacant):
			offers.Update(offer.ID, func(now *offers.Offer) bool {
				same := now.Touched.Equal(offer.Touched)
				now.ID = ""
				return same
			})
			continue
		case offer.Open && known && !isTest && hasGone(offer, pane):
			l.answeredElsewhere(p, offer, pane)
		case offer.Open && !isTest && !offer.Due.IsZero() && time.Now().After(offer.Due):
			l.sendAgain(offer)
		}
		if offer.Open || to.takesWords() && !isTest || age < lateFor {
			services[offer.Service] = true
			servers[offer.Server] = !isTest
		}
	}
	return services, servers
}

// hasGone reports whether an offer's dialog is no longer its pane's. An older time or id means that the list is behind.
func hasGone(offer offers.Offer, pane core.Pane) bool {
	if pane.Changed != 0 && pane.Changed < offer.Changed {
		return false
	}
	return pane.Owner != offer.Owner || pane.Dialog == 0 || pane.Dialog > offer.Dialog
}

// answeredElsewhere takes an offer's buttons away. A dialog that has taken its place raises no alert, so it is sent unless somebody is there.
func (l *listener) answeredElsewhere(p Phone, offer offers.Offer, pane core.Pane) {
	offer, wasOpen := closeOffer(offer.ID, p.Lang.Text("It was answered elsewhere, or has closed."))
	if !wasOpen {
		return
	}
	l.inTurn(offer.ID, func(p Phone) {
		p.show(offer, offer.Result, finishShare)
		if pane.Phase.HasDialog() && !pane.Watched && !pane.Muted {
			p.askAgain(offer)
		}
	})
}

func (l *listener) sendAgain(offer offers.Offer) {
	_, due := offers.Update(offer.ID, func(now *offers.Offer) bool {
		same := now.Open && now.Due.Equal(offer.Due)
		now.Due = time.Now().Add(2 * requestTakes)
		return same
	})
	if due {
		l.inTurn(offer.ID, func(p Phone) { p.askAgain(offer) })
	}
}

// connect holds a connection to a service, and makes it again after a pause that grows.
func (l *listener) connect(ctx context.Context, name string) {
	l.mutex.Lock()
	from := l.phone.service(name)
	l.mutex.Unlock()
	for failures := 0; ctx.Err() == nil; failures++ {
		began, reached := time.Now(), false
		err := from.receive(ctx, l, func() {
			reached = true
			offers.Trouble.Set(name, "")
		})
		switch {
		case ctx.Err() != nil:
			return
		case reached && time.Since(began) > requestTakes: // any connection ends some time
			failures = 0
		case offers.Trouble.Get(name) != err.Error():
			offers.Trouble.Set(name, err.Error())
		}
		rest(ctx, failures)
	}
}

func (l *listener) follow(ctx context.Context, server tmux.Server) {
	note := func(change func()) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		change()
		select {
		case l.wake <- struct{}{}:
		default:
		}
	}
	defer note(func() { delete(l.lists, server) })
	for failures := 0; ctx.Err() == nil; failures++ {
		for list, err := range stream.Follow(ctx, server) {
			if ctx.Err() != nil {
				return
			}
			if err != nil && failures == 0 && proc.Alive(server.PID) {
				errlog.Error("agent-alert", err)
			}
			note(func() { l.lists[server] = list })
		}
		rest(ctx, failures)
	}
}

// rest waits after so many failures in a row, or until ctx ends.
func rest(ctx context.Context, failures int) {
	select {
	case <-ctx.Done():
	case <-time.After(pause(failures)):
	}
}

// agents returns those of every server that is followed, the most urgent first.
func (l *listener) agents() []core.Pane {
	time.Sleep(checkEvery - time.Since(l.started)) // a /list that has waited for the listener comes before the servers' lists
	l.mutex.Lock()
	lists := slices.Collect(maps.Values(l.lists))
	l.mutex.Unlock()
	var panes []core.Pane
	for _, list := range lists {
		panes = slices.Concat(panes, store.Named(list.Panes), list.Outside)
	}
	return core.Ranked(panes)
}

// tap acts on a token that has arrived, and reports whether it was one of ours and unused.
func (l *listener) tap(service, token string, toast func(string)) bool {
	spent, valid := spend(service, token)
	if valid {
		l.inTurn(spent.ID, func(p Phone) { p.press(spent, toast) })
	} else {
		l.ignore(service)
	}
	return valid
}

// ignore logs the first thing from a service that means nothing. The line holds none of it.
func (l *listener) ignore(service string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !l.ignored[service] {
		l.ignored[service] = true
		errlog.Error("agent-alert", fmt.Errorf("%s: ignored a second tap, or something that is not from you; more of that is not logged", service))
	}
}

// inTurn does work in the background, after all earlier work with the same key.
func (l *listener) inTurn(key string, work func(Phone)) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	p, before, done := l.phone, l.turns[key], make(chan struct{})
	l.turns[key] = done
	l.working.Go(func() {
		if before != nil {
			<-before
		}
		work(p)
		close(done)
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if l.turns[key] == done {
			delete(l.turns, key)
		}
	})
}
