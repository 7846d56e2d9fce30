package client

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // This and the next two register their formats.
	_ "image/jpeg"
	"image/png"
	"io"
	"io/fs"
	"os"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // Registers the format.
)

// The limits of a picture.
const (
	maxPictureBytes  = 64 << 20
	maxPicturePixels = 64_000_000
)

// picture is a decoded picture. Of an animated GIF it is the first frame.
type picture struct {
	name, format string
	pixels       image.Image
	orientation  orientation
}

// openPicture reads a file, or standard input for "-". Its errors name the file.
func (a *app) openPicture(path string) (picture, error) {
	file, name := a.stdin, "standard input"
	if path != "-" {
		opened, err := os.Open(path)
		if err != nil {
			return picture{}, pictureError(path, err)
		}
		defer opened.Close()
		file, name = opened, path
	}
	decoded, err := decodePicture(file)
	if err != nil {
		return picture{}, pictureError(name, err)
	}
	decoded.name = name
	return decoded, nil
}

func pictureError(name string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// decodePicture judges by the header before it reads or allocates the rest.
func decodePicture(from io.Reader) (picture, error) {
	limited := &io.LimitedReader{R: from, N: maxPictureBytes + 1}
	var head bytes.Buffer
	header, format, err := image.DecodeConfig(io.TeeReader(limited, &head))
	if errors.Is(err, image.ErrFormat) {
		return picture{}, errors.New("not a PNG, JPEG, GIF or WebP picture; convert it to one of those")
	}
	if int64(header.Width)*int64(header.Height) > maxPicturePixels {
		return picture{}, fmt.Errorf("%d×%d is over the limit of %d megapixels; scale it down first", header.Width, header.Height, maxPicturePixels/1_000_000)
	}
	decoded := picture{format: format, orientation: orientationOf(head.Bytes())}
	if err == nil {
		decoded.pixels, _, err = image.Decode(io.MultiReader(&head, limited))
	}
	switch {
	case limited.N == 0:
		return picture{}, fmt.Errorf("over the limit of %d MB; scale it down first", maxPictureBytes>>20)
	case err != nil:
		return picture{}, fmt.Errorf("this %s file is damaged, or of a kind that cannot be read (%w); save it again as PNG", format, err)
	case decoded.pixels.Bounds().Empty():
		return picture{}, errors.New("the picture has no pixels")
	}
	return decoded, nil
}

// size is that of the picture when it stands upright.
func (p picture) size() image.Point { return p.orientation.turn(p.pixels.Bounds().Size()) }

func (p picture) String() string {
	return fmt.Sprintf("%s: %s picture, %d×%d", p.name, p.format, p.size().X, p.size().Y)
}

// fitted returns the picture upright and no larger than the box, with its aspect kept.
func (p picture) fitted(box image.Point) image.Image {
	size, pixels := p.orientation.turn(fit(p.size(), box)), p.pixels
	if photo, planar := pixels.(*image.YCbCr); planar {
		pixels = shrinkPhoto(photo, size)
	}
	// Halving averages every pixel, so thin lines survive, in a fraction of the time of a wide kernel.
	for pixels.Bounds().Size() != size {
		next := image.NewRGBA(image.Rect(0, 0, max(size.X, pixels.Bounds().Dx()/2), max(size.Y, pixels.Bounds().Dy()/2)))
		draw.ApproxBiLinear.Scale(next, next.Rect, pixels, pixels.Bounds(), draw.Src, nil)
		pixels = next
	}
	return p.orientation.upright(pixels)
}

// shrinkPhoto averages whole blocks of a large photo, which spares converting each of its pixels to RGB.
func shrinkPhoto(photo *image.YCbCr, size image.Point) image.Image {
	block := min(photo.Rect.Dx()/size.X, photo.Rect.Dy()/size.Y)
	if block < 3 {
		return photo
	}
	small := image.NewRGBA(image.Rectangle{Max: photo.Rect.Size().Div(block)})
	for y := range small.Rect.Dy() {
		for x := range small.Rect.Dx() {
			light := 0
			for row := range block {
				for _, value := range photo.Y[photo.YOffset(x*block, y*block+row):][:block] {
					light += int(value)
				}
			}
			middle := photo.COffset(x*block+block/2, y*block+block/2)
			r, g, b := color.YCbCrToRGB(uint8(light/(block*block)), photo.Cb[middle], photo.Cr[middle])
			small.SetRGBA(x, y, color.RGBA{r, g, b, 255})
		}
	}
	return small
}

func fit(size, box image.Point) image.Point {
	scale := min(1, float64(box.X)/float64(size.X), float64(box.Y)/float64(size.Y))
	return image.Pt(max(1, int(float64(size.X)*scale+0.5)), max(1, int(float64(size.Y)*scale+0.5)))
}

func encodePNG(pixels image.Image) []byte {
	var out bytes.Buffer
	// Only an empty picture fails, and none gets this far.
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, pixels)
	return out.Bytes()
}
