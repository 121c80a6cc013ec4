package sound

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/effects"
	"github.com/gopxl/beep/v2/flac"
	"github.com/gopxl/beep/v2/mp3"
	"github.com/gopxl/beep/v2/vorbis"
	"github.com/gopxl/beep/v2/wav"
)

const (
	maxFileSize = 16 << 20
	// maxLength is how much of a long file is played.
	maxLength = 5 * time.Second
	maxRate   = 384000
)

var errDamaged = errors.New("it is damaged")

// clip is a whole sound in memory, as 16-bit stereo, which every player takes.
type clip struct{ samples *beep.Buffer }

func newClip(source beep.Streamer, rate beep.SampleRate) clip {
	samples := beep.NewBuffer(beep.Format{SampleRate: rate, NumChannels: 2, Precision: 2})
	// The decoder of a WAV file that was cut short promises more for ever, and gives nothing.
	ending := beep.StreamerFunc(func(buffer [][2]float64) (int, bool) {
		n, more := source.Stream(buffer)
		return n, more && n > 0
	})
	samples.Append(beep.Take(rate.N(maxLength), ending))
	return clip{samples}
}

func (c clip) length() time.Duration { return c.samples.Format().SampleRate.D(c.samples.Len()) }

func (c clip) write(path string, volume float64) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	scaled := &effects.Gain{Streamer: c.samples.Streamer(0, c.samples.Len()), Gain: volume - 1}
	return cmp.Or(wav.Encode(file, scaled, c.samples.Format()), file.Close())
}

func readClip(path string) (clip, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return clip{}, errors.New("there is no such file")
	case err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileSize):
		return clip{}, errors.New("it must be a plain file of at most 16 MiB")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return clip{}, errors.Unwrap(err)
	}
	return decodeClip(data)
}

func decodeClip(data []byte) (_ clip, err error) {
	defer func() {
		if recover() != nil { // the decoders trust their headers
			err = errDamaged
		}
	}()
	source, format, err := decode(data)
	if err != nil {
		return clip{}, err
	}
	if format.SampleRate <= 0 || format.SampleRate > maxRate {
		return clip{}, fmt.Errorf("its sample rate is %d", format.SampleRate)
	}
	decoded := newClip(source, format.SampleRate)
	if decoded.samples.Len() == 0 {
		return clip{}, cmp.Or(source.Err(), errors.New("it holds no sound"))
	}
	return decoded, nil
}

// decode goes by a file's first bytes, not by its name.
func decode(data []byte) (beep.Streamer, beep.Format, error) {
	reader := io.NopCloser(bytes.NewReader(data))
	switch starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }; {
	case starts("RIFF") && !chunksFit(data):
		return nil, beep.Format{}, errDamaged
	case starts("RIFF"):
		return wav.Decode(reader)
	case starts("FORM"):
		return decodeAIFF(data)
	case starts("OggS"):
		return vorbis.Decode(reader)
	case starts("fLaC"):
		return flac.Decode(bytes.NewReader(withoutTags(data)))
	case starts("ID3") || starts("\xff"):
		return mp3.Decode(reader)
	}
	return nil, beep.Format{}, errors.New("it is not WAV, AIFF, MP3, Ogg Vorbis or FLAC")
}

// chunksFit checks the sizes in a WAV file's header, for which the decoder would set gigabytes aside.
func chunksFit(data []byte) bool {
	const firstChunk, chunkHeader = 12, 8
	for at := int64(firstChunk); at+chunkHeader <= int64(len(data)); {
		if string(data[at:at+4]) == "data" {
			return true
		}
		size := int64(binary.LittleEndian.Uint32(data[at+4:]))
		at += chunkHeader + size + size%2
	}
	return false
}

// withoutTags keeps only the first block of a FLAC file's header, which describes the stream. The decoder
// trusts the sizes in the others, and so may ask for gigabytes. A header that is not whole gives nothing.
func withoutTags(data []byte) []byte {
	const firstBlock, firstEnd, blockHeader, isLast = 4, 42, 4, 0x80
	for at, last := firstBlock, false; at+blockHeader <= len(data) && data[firstBlock]&^isLast == 0; {
		if last && at >= firstEnd {
			return slices.Concat(data[:firstBlock], []byte{isLast}, data[firstBlock+1:firstEnd], data[at:])
		}
		last = data[at]&isLast != 0
		at += blockHeader + int(binary.BigEndian.Uint32(data[at:])&0xffffff)
	}
	return nil
}
