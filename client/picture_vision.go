package client

import (
	"context"
	"fmt"
	"image"
	"strings"

	"golang.org/x/image/draw"

	"ahem/client/render"
	"ahem/internal/model"
	"ahem/internal/suggest"
)

// Each picture costs a model hundreds of tokens, out of a window of as few as 4,096.
const (
	maxSentPictures = 4
	maxSentSide     = 1024
)

// looking returns the way to answer a question about picture files. It tells what goes to which model.
func (a *app) looking(paths []string, tell func(string)) method {
	return func(engine *suggest.Engine, ctx context.Context, request suggest.Request) (suggest.Answer, error) {
		if len(paths) > maxSentPictures {
			return suggest.Answer{}, usagef("a question takes up to %d pictures; ask about the rest in another", maxSentPictures)
		}
		var pictures [][]byte
		var names []string
		for _, path := range paths {
			opened, err := a.openPicture(path)
			if err != nil {
				return suggest.Answer{}, usagef("%v", err)
			}
			sent := onWhite(opened.fitted(image.Pt(maxSentSide, maxSentSide)))
			pictures = append(pictures, encodePNG(sent))
			names = append(names, fmt.Sprintf("%s (%d×%d)", opened.name, sent.Rect.Dx(), sent.Rect.Dy()))
		}
		if shared, sends := engine.Model.(sharedModel); sends {
			chosen, err := model.Installed{Name: shared.answerer.settings.Model}, error(nil)
			if ollama, ok := shared.Server.(*model.Ollama); ok {
				chosen, err = ollama.ChooseVision(ctx)
			}
			if err != nil {
				return suggest.Answer{}, err
			}
			tell(fmt.Sprintf("%s sent to %s", strings.Join(names, ", "), chosen.Name))
		}
		return engine.Look(ctx, request, pictures)
	}
}

// lookingInPrompt is looking for the question prompt, where what was sent heads the answer.
func lookingInPrompt(paths []string) method {
	return func(engine *suggest.Engine, ctx context.Context, request suggest.Request) (suggest.Answer, error) {
		heading, onText := "", request.OnText
		request.OnText = func(text string) { onText(heading + text) }
		answer, err := new(app).looking(paths, func(sent string) {
			heading = "`" + sent + "`\n\n"
			onText(heading)
		})(engine, ctx, request)
		answer.Conclusion = heading + answer.Conclusion
		return answer, err
	}
}

// notice writes a line beside the answer, on stderr.
func (a *app) notice(text string) {
	fmt.Fprintln(a.stderr, render.StyleOf(a.stderr).Dim(render.Style{}.OneLine(text)))
}

// onWhite fills in a transparent background, which a model would see as black, like a plot's lines and labels.
func onWhite(pixels image.Image) *image.RGBA {
	flat := image.NewRGBA(image.Rectangle{Max: pixels.Bounds().Size()})
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Copy(flat, image.Point{}, pixels, pixels.Bounds(), draw.Over, nil)
	return flat
}
