package transcript

import "strings"

// maxShown bounds the text that is read back from a file to be compared with a screen.
const maxShown = 16 << 20

// shown is text that a pane has shown and the file has, in parts. It is one part, the last capture, while we run.
// Read back from a file, it has a part for each message. A part can end in lines that were redrawn later,
// such as an input box, and the next part begins where those did.
type shown struct {
	lines []shownLine
	size  int
}

type shownLine struct {
	text string
	// left counts the lines from this one to the end of its part.
	left int
}

// squeezed returns the lines that are not blank, without their spaces, which a resize can change.
func squeezed(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, strings.Join(strings.Fields(line), ""))
		}
	}
	return lines
}

// add appends a part.
func (s *shown) add(part []string) {
	for i, text := range part {
		s.lines = append(s.lines, shownLine{text, len(part) - i})
		s.size += len(text)
	}
	for s.size > maxShown && len(s.lines) > len(part) {
		s.size -= len(s.lines[0].text)
		s.lines = s.lines[1:]
	}
}

// overlap returns how many lines at the top of a capture were shown before. They count by their place and not
// by their text alone, so a line that is printed again is new.
func (s *shown) overlap(capture []string) int {
	longest := 0
	for start := 0; len(capture) > 0 && len(s.lines)-start > longest; start++ {
		// A full scrollback drops rows, so its first line may be only the end of one that was wrapped.
		if !strings.HasSuffix(s.lines[start].text, capture[0]) {
			continue
		}
		count, end := s.follow(start, capture)
		// Scrolling leaves the end of the old text. A few equal lines from its middle were printed again.
		if start == 0 || count >= len(s.lines)-end {
			longest = max(longest, count)
		}
	}
	return longest
}

// follow lays a capture's first line on the one at start. It returns how many lines agree, and where the last ends.
func (s *shown) follow(start int, capture []string) (count, end int) {
	count = 1
	end = start + 1
	for at := end; at < len(s.lines) && count < len(capture); {
		if s.lines[at].text != capture[count] {
			at += s.lines[at].left
			continue
		}
		count++
		at++
		end = at
	}
	return count, end
}

// withoutLines returns a text from the first line that is not blank after so many that are not.
func withoutLines(text string, count int) string {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			count--
		}
		if count < 0 {
			break
		}
		text = text[len(line):]
	}
	return text
}
