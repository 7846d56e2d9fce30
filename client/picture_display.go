package client

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"os"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"

	"ahem/hooks"
	"ahem/kitty"
)

// display is a terminal's way to show pixels.
type display struct {
	// cell is how many pixels a character cell shows.
	cell image.Point
	// draw returns what shows a canvas of whole cells, and moves the cursor below it.
	draw func(canvas *image.RGBA, cells image.Point) string
	// hint says how to get a sharper picture.
	hint string
}

// displayOf goes by the terminal's name when it may not or cannot query it.
func displayOf(terminal *os.File, query bool) display {
	name := os.Getenv("TERM")
	// A terminal that was started from a pane inherits TMUX.
	if os.Getenv("TMUX") != "" && name != "xterm-kitty" {
		return tmuxDisplay()
	}
	if strings.HasPrefix(name, "screen") || strings.HasPrefix(name, "tmux") || name == "linux" {
		return blockDisplay()
	}
	abilities := kitty.Abilities{Graphics: (name == "xterm-kitty" || name == "xterm-ghostty") && os.Getenv("ZELLIJ") == ""}
	if query {
		if answered, err := kitty.Query(); err == nil {
			abilities = answered
		}
	}
	if !abilities.Graphics {
		return blockDisplay()
	}
	if size, err := unix.IoctlGetWinsize(int(terminal.Fd()), unix.TIOCGWINSZ); err == nil && size.Xpixel > 0 && size.Col > 0 && size.Row > 0 {
		abilities.Cell = image.Pt(int(size.Xpixel/size.Col), int(size.Ypixel/size.Row))
	}
	return display{cell: plausible(abilities.Cell), draw: func(canvas *image.RGBA, cells image.Point) string {
		return kitty.Place(encodePNG(canvas), cells.Y)
	}}
}

// tmuxDisplay asks tmux about the terminal, since tmux would answer a query before the terminal could.
func tmuxDisplay() display {
	const format = "#{client_termtype}|#{allow-passthrough}|#{client_cell_width}|#{client_cell_height}"
	out, _ := hooks.ThisServer().Run(context.Background(), []string{"display-message", "-p", "-t", os.Getenv("TMUX_PANE"), format})
	fields := strings.Split(out, "|")
	blocks := blockDisplay()
	if len(fields) != 4 || !kitty.HasPlaceholders(fields[0]) {
		return blocks
	}
	if fields[1] == "0" || fields[1] == "off" {
		blocks.hint = "for sharp pictures: tmux set -g allow-passthrough on"
		return blocks
	}
	width, _ := strconv.Atoi(fields[2])
	height, _ := strconv.Atoi(fields[3])
	return display{cell: plausible(image.Pt(width, height)), draw: func(canvas *image.RGBA, cells image.Point) string {
		return kitty.PlaceInTmux(encodePNG(canvas), cells.X, cells.Y)
	}}
}

// plausible replaces a cell size that is unknown or absurd with a common one.
func plausible(cell image.Point) image.Point {
	if cell.In(image.Rect(2, 4, 100, 200)) {
		return cell
	}
	return image.Pt(10, 20)
}

func blockDisplay() display {
	colorTerm := os.Getenv("COLORTERM")
	trueColor := colorTerm == "truecolor" || colorTerm == "24bit"
	return display{cell: image.Pt(1, 2), draw: func(canvas *image.RGBA, cells image.Point) string {
		var out strings.Builder
		for row := range cells.Y {
			for x := range cells.X {
				out.WriteString(halfBlock(canvas.RGBAAt(x, 2*row), canvas.RGBAAt(x, 2*row+1), trueColor))
			}
			out.WriteString("\x1b[m\r\n")
		}
		return out.String()
	}}
}

// halfBlock draws two pixels as one character. The terminal's background shows through a transparent one.
func halfBlock(upper, lower color.RGBA, trueColor bool) string {
	paint := func(pixel color.RGBA) string {
		solid := color.NRGBAModel.Convert(pixel).(color.NRGBA)
		if solid.A = 255; trueColor {
			return fmt.Sprintf("2;%d;%d;%d", solid.R, solid.G, solid.B)
		}
		return fmt.Sprintf("5;%d", ansi.Convert256(solid))
	}
	const faint = 32
	switch {
	case upper.A < faint && lower.A < faint:
		return "\x1b[49m "
	case lower.A < faint:
		return "\x1b[49;38;" + paint(upper) + "m▀"
	case upper.A < faint:
		return "\x1b[49;38;" + paint(lower) + "m▄"
	}
	return "\x1b[38;" + paint(upper) + ";48;" + paint(lower) + "m▀"
}
