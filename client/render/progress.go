package render

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Frame is how often something that moves is drawn.
const Frame = 80 * time.Millisecond

// Spinner is a line that says what is being waited for, and for how long.
func (s Style) Spinner(status string, elapsed time.Duration) string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	line := strings.TrimSpace(string(frames[int(elapsed/Frame)%len(frames)]) + " " + status)
	if elapsed >= 2*time.Second {
		line += fmt.Sprintf(" %ds", int(elapsed.Seconds()))
	}
	return s.Dim(s.OneLine(line))
}

// Bar is a line that says how far a transfer has come.
func (s Style) Bar(status string, done, total int64) string {
	if total <= 0 {
		return s.OneLine(status)
	}
	const cells = 24
	done = max(0, min(done, total))
	filled := int(cells * done / total)
	return s.OneLine(fmt.Sprintf("%s%s %3d%% of %s  %s", strings.Repeat("█", filled), strings.Repeat("░", cells-filled),
		100*done/total, humanize.Bytes(uint64(total)), status))
}
