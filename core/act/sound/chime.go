package sound

import (
	"math"
	"time"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/generators"

	"tmux-agent-state/core/decide/alert"
)

const chimeRate = beep.SampleRate(44100)

// note is a struck bar: it starts at a moment, and dies away over its length.
type note struct {
	hertz         float64
	start, length time.Duration
}

// The chimes differ in direction, pitch and rhythm, so that none needs a good speaker to be told from the others.
var chimes = map[alert.Event][]note{
	alert.Blocked: { // three quick notes that rise, like a question
		{659.26, 0, 200 * time.Millisecond},
		{880.00, 90 * time.Millisecond, 200 * time.Millisecond},
		{1108.73, 180 * time.Millisecond, 380 * time.Millisecond},
	},
	alert.Failed: { // a low note twice, and then one lower still
		{392.00, 0, 140 * time.Millisecond},
		{392.00, 150 * time.Millisecond, 140 * time.Millisecond},
		{277.18, 300 * time.Millisecond, 520 * time.Millisecond},
	},
	alert.Finished: { // two slow notes that fall, and come to rest
		{783.99, 0, 350 * time.Millisecond},
		{523.25, 170 * time.Millisecond, 480 * time.Millisecond},
	},
}

func chime(event alert.Event) clip {
	var voices []beep.Streamer
	for _, note := range chimes[event] {
		voices = append(voices, beep.Seq(generators.Silence(chimeRate.N(note.start)), note.strike()))
	}
	return newClip(beep.Mix(voices...), chimeRate)
}

func (n note) strike() beep.Streamer {
	const (
		loudness = 0.45
		attack   = 0.005 // seconds; a sudden start would click
	)
	position := 0
	return beep.Take(chimeRate.N(n.length), beep.StreamerFunc(func(samples [][2]float64) (int, bool) {
		for i := range samples {
			seconds := chimeRate.D(position).Seconds()
			left := 1 - seconds/n.length.Seconds()
			angle := 2 * math.Pi * n.hertz * seconds
			tone := math.Sin(angle) + 0.25*left*math.Sin(2*angle)
			value := loudness * min(seconds/attack, 1) * left * left * left * tone
			samples[i] = [2]float64{value, value}
			position++
		}
		return len(samples), true
	}))
}
