package client

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/image/draw"

	"ahem/client/render"
	"ahem/kitty"
)

// The sizes of a grid, in cells.
const (
	minTileColumns = 18
	minTileRows    = 6
	tileGap        = 2
	// spareRows leaves the command and the next prompt in sight.
	spareRows = 3
	// previewRows is the height of a picture that was not asked for.
	previewRows = 14
)

// drawPictures draws picture files on stdout, fitted to the window, and several as a captioned grid. A pipe gets a
// line of text for each. A file that cannot be drawn stops none of the others.
func (a *app) drawPictures(ctx context.Context, paths ...string) error {
	return a.drawGrid(ctx, newGrid(a.style(), len(paths), a.style().Height-spareRows, len(paths) > 1), paths)
}

func (a *app) drawGrid(ctx context.Context, grid *grid, paths []string) error {
	var failures []error
	for row := range slices.Chunk(paths, grid.across) {
		var tiles []tile
		for _, path := range row {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			opened, err := a.openPicture(path)
			switch {
			case err != nil:
				failures = append(failures, err)
				continue
			case grid.style.Width > 0 && grid.display.draw == nil:
				grid.display = displayOf(a.stdout, true)
			}
			tiles = append(tiles, grid.tileOf(opened))
		}
		if _, err := fmt.Fprint(a.stdout, grid.row(tiles)); err != nil {
			return err
		}
	}
	if grid.display.hint != "" {
		fmt.Fprint(a.stdout, grid.style.Dim(grid.style.OneLine(grid.display.hint)), "\r\n")
	}
	return errors.Join(failures...)
}

// grid lays pictures out. Each of its rows is drawn as one canvas.
type grid struct {
	style     render.Style
	display   display
	across    int
	captioned bool
	// box is the room for one picture, in cells.
	box image.Point
}

type tile struct {
	caption string
	pixels  image.Image
}

func newGrid(style render.Style, count, height int, captioned bool) *grid {
	width := min(style.Width-1, kitty.MaxCells) + tileGap
	across := max(1, min(int(math.Ceil(math.Sqrt(float64(count)))), width/(minTileColumns+tileGap)))
	rows := height / max(1, (count+across-1)/across)
	if captioned {
		rows = max(rows-1, min(minTileRows, height-1))
	}
	return &grid{style: style, across: across, captioned: captioned, box: image.Pt(max(1, width/across-tileGap), max(1, min(rows, kitty.MaxCells)))}
}

func (g *grid) tileOf(p picture) tile {
	if g.style.Width == 0 {
		return tile{caption: g.style.OneLine(p.String())}
	}
	caption := render.Style{}.OneLine(p.name)
	if over := ansi.StringWidth(caption) - g.box.X; over > 0 {
		caption = ansi.TruncateLeft(caption, over+1, "…")
	}
	return tile{caption, p.fitted(image.Pt(g.box.X*g.display.cell.X, g.box.Y*g.display.cell.Y))}
}

func (g *grid) row(tiles []tile) string {
	if len(tiles) == 0 {
		return ""
	} else if g.style.Width == 0 {
		return tiles[0].caption + "\n"
	}
	cell, pitch := g.display.cell, g.box.X+tileGap
	var cells image.Point
	var captions string
	for i, t := range tiles {
		size := t.pixels.Bounds().Size().Add(cell).Sub(image.Pt(1, 1))
		cells = image.Pt(i*pitch+size.X/cell.X, max(cells.Y, size.Y/cell.Y))
		captions += strings.Repeat(" ", max(0, i*pitch-ansi.StringWidth(captions))) + t.caption
	}
	canvas := image.NewRGBA(image.Rect(0, 0, cells.X*cell.X, cells.Y*cell.Y))
	for i, t := range tiles {
		corner := image.Pt(i*pitch*cell.X, 0)
		if g.captioned {
			corner.Y = canvas.Rect.Dy() - t.pixels.Bounds().Dy()
		}
		draw.Copy(canvas, corner, t.pixels, t.pixels.Bounds(), draw.Src, nil)
	}
	if !g.captioned {
		return g.display.draw(canvas, cells)
	}
	return g.display.draw(canvas, cells) + g.style.Dim(captions) + "\r\n"
}
