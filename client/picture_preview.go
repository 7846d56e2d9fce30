package client

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ahem/internal/suggest"
)

// maxUnaskedBytes bounds the decoding that a bare `?` waits for.
const maxUnaskedBytes = 4 << 20

var (
	// pointsAtPicture tells "this plot" from "docker images".
	pointsAtPicture = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(this|that|these|those|the|my) (\w+ )?(plot|picture|image|chart|graph|figure|photo|screenshot|diagram|histogram)s?\b`)
	})
	asksToLook = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\W*(what|whats|why|which|who|is|are|does|did|how (many|much|does|is)|describe|explain|read|look|tell|summari[sz]e|critique|interpret|transcribe|anything)\b`)
	})
	asksAboutFile = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(command|size|bytes|bigger|larger|dimensions|resolution|format|file type|exif|metadata|permissions|owns|owner|checksum|hash|modified|corrupt)\b`)
	})
)

// needsEyes tells a question about what a picture shows from one that a command answers.
func needsEyes(question string) bool {
	return asksToLook().MatchString(question) && !asksAboutFile().MatchString(question)
}

// picturesAskedAbout lists the pictures that a question names, or else those of the last command if it points at them.
func picturesAskedAbout(question string, request suggest.Request) []string {
	named := namedPictures(question, request.Machine.Dir)
	if len(named) > 0 || len(request.Recent) == 0 || !pointsAtPicture().MatchString(question) {
		return named
	}
	return picturesOf(request.Recent[len(request.Recent)-1])
}

// picturesToSend lists the pictures that a question cannot be answered without.
func picturesToSend(question string, request suggest.Request) []string {
	paths := picturesAskedAbout(question, request)
	if len(paths) == 0 || !needsEyes(question) {
		return nil
	}
	return shortPaths(paths[:min(len(paths), maxSentPictures)])
}

// previews draws small pictures on a terminal, each once.
type previews struct {
	terminal *os.File
	shown    []string
}

// forQuestion shows what a question is about, and with none the last command's pictures.
func (p *previews) forQuestion(ctx context.Context, question string, request suggest.Request) {
	if question != "" {
		p.show(ctx, picturesAskedAbout(question, request))
	} else if len(request.Recent) > 0 {
		room := int64(maxUnaskedBytes)
		p.show(ctx, slices.DeleteFunc(picturesOf(request.Recent[len(request.Recent)-1]), func(path string) bool {
			info, err := os.Stat(path)
			if err != nil || info.Size() > room {
				return true
			}
			room -= info.Size()
			return false
		}))
	}
}

// forAnswer shows the pictures that an answer's text or its first command names.
func (p *previews) forAnswer(ctx context.Context, answer suggest.Answer, dir string) {
	text := answer.Conclusion
	if len(answer.Candidates) > 0 {
		text += "\n" + answer.Candidates[0].Command
	}
	p.show(ctx, namedPictures(text, dir))
}

// show starts at the beginning of the cursor's row. It sends no query, which could swallow a key.
func (p *previews) show(ctx context.Context, paths []string) {
	a := &app{stdout: p.terminal}
	paths = slices.DeleteFunc(shortPaths(paths), func(path string) bool { return slices.Contains(p.shown, path) })
	style := a.style()
	if style.Width == 0 || len(paths) == 0 {
		return
	}
	p.shown = append(p.shown, paths...)
	fmt.Fprint(p.terminal, "\r\x1b[K")
	grid := newGrid(style, len(paths), min(previewRows, style.Height/2), true)
	grid.display = displayOf(p.terminal, false)
	if err := a.drawGrid(ctx, grid, paths); err != nil && ctx.Err() == nil {
		fmt.Fprint(p.terminal, style.Dim(style.OneLine(err.Error())), "\r\n")
	}
}

// shortPaths leaves out the working folder.
func shortPaths(paths []string) (short []string) {
	dir, _ := os.Getwd()
	for _, path := range paths {
		short = append(short, strings.TrimPrefix(path, dir+"/"))
	}
	return short
}
