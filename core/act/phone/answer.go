package phone

import (
	"context"
	"errors"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/history"
	"tmux-agent-state/core/keep/offers"
	"tmux-agent-state/core/plumbing/lang"
)

const (
	// keysTake is how long an answer may take, and wordsWait how long words wait for their agent to be idle.
	keysTake  = time.Minute
	wordsWait = time.Hour
)

var errOtherConversation = errors.New("the conversation that the message was about is no longer in its pane")

// tap is a token that has been used up.
type tap struct {
	offers.Offer
	option int
	// inTime means that it was the first answer to its offer.
	inTime bool
}

// spend uses up a token that has come through a service, and closes its offer. An unknown or used token changes nothing.
func spend(service, token string) (spent tap, valid bool) {
	id, _, _ := strings.Cut(token, ".")
	if offer, _ := offers.Read(id); offer.Service != service || offer.Tokens[token] == 0 { // junk takes no lock
		return spent, false
	}
	spent.Offer, valid = offers.Update(id, func(offer *offers.Offer) bool {
		spent.option, spent.inTime = offer.Tokens[token], offer.Open
		delete(offer.Tokens, token)
		offer.Open = false
		return spent.option != 0
	})
	return spent, valid
}

// closeOffer closes an offer with no tap, and reports whether it was still open.
func closeOffer(id, result string) (offers.Offer, bool) {
	return offers.Update(id, func(offer *offers.Offer) bool {
		wasOpen := offer.Open
		offer.Open, offer.Result = false, result
		return wasOpen
	})
}

// press chooses the option of a tap. toast gets the word back before the message does.
func (p Phone) press(spent tap, toast func(string)) {
	if !spent.inTime {
		offer, _ := offers.Read(spent.ID)
		words := strings.TrimSpace(p.Lang.Text("Too late: this tap did nothing.") + "\n" + offer.Result)
		toast(words)
		if !offer.Open { // else the first tap has failed, and the message has new buttons
			p.show(offer, words, dialogShare)
		}
		return
	}
	words := p.choose(spent)
	toast(words)
	p.conclude(spent.Offer, words)
}

func (p Phone) choose(spent tap) string {
	if spent.Pane == "" {
		return p.Lang.Text("Done: your buttons work.")
	}
	ctx, cancel := context.WithTimeout(context.Background(), keysTake)
	defer cancel()
	prompt, err := p.shown(ctx, spent.Offer, func(input.Prompt) int { return spent.option })
	if err == nil {
		_, err = p.target(spent.Offer).Choose(ctx, prompt, spent.option)
	}
	switch {
	case err != nil:
		return Refusal(err, p.Lang)
	case prompt.Options[spent.option-1].Kind == core.Allow:
		return p.Lang.Text("Done: allowed once.")
	case prompt.Options[spent.option-1].Kind == core.Deny:
		return p.Lang.Text("Done: denied.")
	}
	return p.Lang.Textf("Done: chose option %d.", spent.option)
}

// shown returns the open dialog, if it is the one of an offer, and if its message allows the option that pick returns.
func (p Phone) shown(ctx context.Context, offer offers.Offer, pick func(input.Prompt) int) (input.Prompt, error) {
	prompt, err := p.target(offer).Dialog(ctx)
	switch {
	case prompt.Pane.ID != "" && (prompt.Owner != offer.Owner || prompt.Pane.Dialog != offer.Dialog):
		return prompt, input.ErrChanged
	case err != nil:
		return prompt, err
	case pick(prompt) == 0:
		return prompt, errors.New("this dialog takes no words from here")
	}
	prompt.Whole = prompt.Whole && checksum(prompt) == offer.Request
	return prompt, prompt.Allows(input.Caller{Dialog: offer.Dialog.String()}, []int{pick(prompt)})
}

// Refusal tells the person why an answer was not sent.
func Refusal(err error, lang lang.Language) string {
	if errors.Is(err, input.ErrChanged) {
		return lang.Text("Too late: the dialog has been answered, or has changed.")
	}
	return lang.Textf("That did not go through: %s.", core.SanitizeLine(err.Error()))
}

// conclude shows what became of an answer. If the agent is still blocked, no new alert will come, so it sends the dialog that is open now.
func (p Phone) conclude(offer offers.Offer, words string) {
	offer, _ = offers.Update(offer.ID, func(offer *offers.Offer) bool {
		offer.Result = words
		return offer.ID != ""
	})
	p.show(offer, words, dialogShare)
	if offer.Pane != "" {
		p.askAgain(offer)
	}
}

// answerWithWords gives words to the dialog of an offer that has just been closed for them: in its field, or after a denial.
func (p Phone) answerWithWords(offer offers.Offer, text string) string {
	ctx, cancel := context.WithTimeout(context.Background(), wordsWait)
	defer cancel()
	pick := func(prompt input.Prompt) int { return alert.OptionForWords(prompt.Dialog, offer.Request != "") }
	prompt, err := p.shown(ctx, offer, pick)
	if err == nil {
		err = p.inConversation(offer).ChooseWithText(ctx, prompt, pick(prompt), text)
	}
	switch {
	case err != nil:
		return Refusal(err, p.Lang)
	case prompt.Options[pick(prompt)-1].Kind == core.Deny:
		return p.Lang.Text("Done: denied, with your reason.")
	}
	return p.Lang.Text("Done: answered with your words.")
}

// prompt gives words to an offer's conversation as its next prompt. It calls waiting first if the agent is busy.
func (p Phone) prompt(offer offers.Offer, text string, waiting func()) string {
	ctx, cancel := context.WithTimeout(context.Background(), wordsWait)
	defer cancel()
	target := p.inConversation(offer)
	seen, err := target.Capture(ctx)
	if err == nil {
		err = target.Guard(seen.Pane)
	}
	if err == nil {
		if seen.State() == core.Working {
			waiting()
		}
		_, err = target.Send(ctx, text)
	}
	if err != nil {
		return Refusal(err, p.Lang)
	}
	if p.Settings.History {
		history.AddTyped(offer.Server.PID, seen.Pane, offer.Service, text, core.At(time.Now()))
	}
	return p.Lang.Text("Done: it has taken your prompt.")
}

// inConversation returns a target that types only into an offer's conversation. One that has no id is known only within a dialog's turn,
// or else while the agent stands as it did.
func (p Phone) inConversation(offer offers.Offer) input.Target {
	target := p.target(offer)
	target.Guard = func(now core.Pane) error {
		movedOn := now.Turn != offer.Turn || offer.Dialog == 0 && now.Changed != offer.Changed
		if now.Owner != offer.Owner || now.Conversation.ID != offer.Conversation || offer.Conversation == "" && movedOn {
			return errOtherConversation
		}
		if _, kept := offers.Read(offer.ID); !kept { // words may wait for long, and switching the phone off removes its offers
			return errors.New("the phone has been switched off")
		}
		return nil
	}
	return target
}
