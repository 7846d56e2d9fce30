package suggest

import (
	"slices"
	"strings"

	"ahem/internal/record"
)

const (
	// wholeTurns is how many of the newest turns keep their answers. Older ones are a line each.
	wholeTurns    = 2
	condensedSize = 120
)

// conversation tells of a shell's earlier questions and of what was run since, within a budget. The oldest go first.
func conversation(turns []Turn, recent []record.Command, budget int) string {
	if len(turns) == 0 {
		return ""
	}
	var ran []string
	for _, command := range recent {
		if command.Counter > turns[len(turns)-1].After {
			ran = append(ran, shortened(command.Text, condensedSize))
		}
	}
	var lines []string
	if len(ran) > 0 {
		lines = append(lines, "Run since: "+excerpt(strings.Join(ran, "; "), budget/4))
		budget -= len(lines[0])
	}
	for age, share := 0, budget/(wholeTurns+1); age < len(turns); age++ {
		turn := turns[len(turns)-1-age]
		line := "Earlier: " + shortened(turn.Question, condensedSize/2)
		if age < wholeTurns {
			asked := "Asked before: " + shortened(turn.Question, share/2) + "\nAnswered: "
			command := shortened(turn.Command, share/2)
			line = strings.TrimSpace(asked + shortened(turn.Conclusion, max(40, share-len(asked)-len(command))) + "\n" + command)
		} else if turn.Command != "" {
			line += " → " + shortened(turn.Command, condensedSize/2)
		}
		if budget -= len(line) + 1; budget < 0 && age > 0 {
			break
		}
		lines = append(lines, line)
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}

func shortened(text string, limit int) string {
	if text = strings.Join(strings.Fields(text), " "); len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return text
}
