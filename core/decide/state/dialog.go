package state

import "tmux-agent-state/core"

// A dialog gets a new id whenever it may be another one: when the phase is entered, when a hook tells of one,
// when the screen shows other words, and when it has been answered. An id too many only makes somebody read again.

// replaced is the DialogSum of a dialog that a hook has told of while another was open. The screen may show either.
const replaced = 1

func (d *draft) noteDialog(from core.Phase) {
	switch {
	case !d.Phase.HasDialog():
		d.Dialog, d.DialogSum = 0, 0
	case d.Phase != from:
		d.Record = RenewDialog(d.Record, d.Now)
	}
}

// hearOfDialog takes in a report of a dialog while one is open. before is the report that came before it.
func (d *draft) hearOfDialog(before core.Claim) {
	d.Record = RenewDialog(d.Record, d.Now)
	if before.State == core.Blocked && before.Message != "" && before.Message != d.Report.Message {
		d.DialogSum = replaced
	}
}

// RenewDialog returns the record with a new id for its open dialog.
func RenewDialog(record core.Record, now core.UnixMicro) core.Record {
	record.Dialog, record.DialogSum = max(core.DialogID(now), record.Dialog+1), 0
	return record
}

// SeeDialog ties the id of a record's open dialog to what the screen shows.
func SeeDialog(record core.Record, shown core.Dialog, now core.UnixMicro) core.Record {
	if !record.Phase.HasDialog() || record.DialogSum == shown.Sum() {
		return record
	}
	hookTold := record.Message != "" && record.Message == record.Report.Message
	another := record.DialogSum != 0
	if shown.Subject != "" && (!hookTold || another && shown.Whole) {
		record.Message = core.SanitizeLine(shown.Subject)
	}
	if another {
		record = RenewDialog(record, now)
	}
	record.DialogSum = shown.Sum()
	return record
}
