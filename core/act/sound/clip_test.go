package sound

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

// FuzzDecodeClip checks that no file makes a decoder crash, spin, or give an empty or endless sound.
func FuzzDecodeClip(f *testing.F) {
	tones, _ := filepath.Glob("testdata/tone.*")
	for _, tone := range tones {
		data, err := os.ReadFile(tone)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
		f.Add(data[:len(data)/2])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if clip, err := decodeClip(data); err == nil && (clip.samples.Len() == 0 || clip.length() > maxLength) {
			t.Errorf("got a sound of %s", clip.length())
		}
	})
}

func TestAFLACFileWithDamagedTagsStillPlays(t *testing.T) {
	data, _ := os.ReadFile("testdata/tone.flac")
	whole, err := decodeClip(data)
	if err != nil {
		t.Fatal(err)
	}
	const vendorLength = 46 // the first field of the tags
	copy(data[vendorLength:], "\xff\xff\xff\x7f")
	if damaged, err := decodeClip(data); err != nil || damaged.length() != whole.length() {
		t.Errorf("got %v, want a sound of %s", err, whole.length())
	}
}

func TestALittleEndianAIFCFileGivesTheSameSound(t *testing.T) {
	data, _ := os.ReadFile("testdata/tone.aifc")
	swapped := bytes.Replace(data, []byte("NONE"), []byte("sowt"), 1)
	for sample := range slices.Chunk(aiffChunk(swapped, "SSND")[8:], 3) {
		slices.Reverse(sample)
	}
	want, _ := decodeClip(data)
	if got, err := decodeClip(swapped); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, or another sound", err)
	}
}
