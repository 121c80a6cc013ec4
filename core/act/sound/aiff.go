package sound

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/gopxl/beep/v2"
)

// decodeAIFF reads the PCM of an AIFF or AIFC file, for which beep has no decoder. It sets nothing aside by a size in the file.
func decodeAIFF(data []byte) (beep.Streamer, beep.Format, error) {
	const commonSize, soundHeader = 18, 8
	common, sound := aiffChunk(data, "COMM"), aiffChunk(data, "SSND")
	if len(common) < commonSize || len(sound) < soundHeader {
		return nil, beep.Format{}, errDamaged
	}
	order := binary.BigEndian
	channels, width := int(order.Uint16(common)), (int(order.Uint16(common[6:]))+7)/8
	rate := math.Ldexp(float64(order.Uint64(common[10:])), int(order.Uint16(common[8:]))-16383-63) // an 80-bit float
	start := soundHeader + int64(order.Uint32(sound))
	if channels == 0 || width == 0 || width > 4 || rate > math.MaxInt32 || start > int64(len(sound)) {
		return nil, beep.Format{}, errDamaged
	}
	encoding := "NONE"
	if string(data[8:12]) == "AIFC" {
		encoding = string(common[commonSize:min(len(common), commonSize+4)])
	}
	first, step := 0, 1 // where a sample's highest byte is, and the way to the next
	switch encoding {
	case "NONE", "twos", "in24", "in32":
	case "sowt":
		first, step = width-1, -1
	default:
		return nil, beep.Format{}, fmt.Errorf("its samples are encoded as %q; save it as PCM", encoding)
	}
	frames := sound[start:]
	sample := func(channel int) float64 {
		var value uint32
		for i := range width {
			value |= uint32(frames[channel*width+first+i*step]) << (24 - 8*i)
		}
		return float64(int32(value)) / (1 << 31)
	}
	return beep.StreamerFunc(func(samples [][2]float64) (n int, more bool) {
		for ; n < len(samples) && len(frames) >= channels*width; n++ {
			samples[n] = [2]float64{sample(0), sample(min(1, channels-1))}
			frames = frames[channels*width:]
		}
		return n, n > 0
	}), beep.Format{SampleRate: beep.SampleRate(rate)}, nil
}

// aiffChunk returns as much of the named chunk as the file holds.
func aiffChunk(data []byte, name string) []byte {
	const firstChunk, chunkHeader = 12, 8
	for at, end := int64(firstChunk), int64(len(data)); at+chunkHeader <= end; {
		size := int64(binary.BigEndian.Uint32(data[at+4:]))
		if string(data[at:at+4]) == name {
			return data[at+chunkHeader : min(end, at+chunkHeader+size)]
		}
		at += chunkHeader + size + size%2
	}
	return nil
}
