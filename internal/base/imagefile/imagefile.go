// Package imagefile turns people's pictures into ones that every provider with vision takes.
package imagefile

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // decoders
	"image/jpeg"
	"image/png"
	"net/http"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/webp"

	"glassbox/internal/base/fault"
)

const (
	// maxSide and maxBytes are within every provider's limits, and providers shrink anything larger themselves.
	maxSide  = 1568
	maxBytes = 3 << 20
	// maxPixels keeps a small file from unpacking into gigabytes.
	maxPixels = 64_000_000
)

// unpacking lets two pictures at a time take their full size, since a whole class may attach photos at once.
var unpacking = make(chan struct{}, 2)

// Picture is a PNG or JPEG with no metadata.
type Picture struct {
	Data          []byte
	MediaType     string
	Width, Height int
	// Note says what was changed.
	Note string
}

// Is reports whether data starts like a PNG, JPEG, GIF or WebP file.
func Is(data []byte) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, http.DetectContentType(data))
}

// Prepare shrinks a picture and turns it upright. It is always encoded anew,
// which also drops where and when a photo was taken.
func Prepare(data []byte) (Picture, error) {
	damaged := fault.New(fault.UnreadableFile, "This picture is damaged or of a rare kind. Open it and save it again as PNG or JPEG.")
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || size.Width == 0 || size.Height == 0 {
		return Picture{}, damaged.Because(err)
	}
	if size.Width > maxPixels/size.Height {
		return Picture{}, fault.New(fault.TooLarge, "A picture may have at most %d million pixels, and this one is %d × %d. Make it smaller.", maxPixels/1_000_000, size.Width, size.Height)
	}
	unpacking <- struct{}{}
	defer func() { <-unpacking }()
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return Picture{}, damaged.Because(err)
	}

	img := upright(shrink(decoded), orientation(exif(format, data)))
	p := Picture{MediaType: "image/png", Width: img.Rect.Dx(), Height: img.Rect.Dy()}
	if longest := max(size.Width, size.Height); longest > maxSide {
		p.Note = fmt.Sprintf("Shrunk from %d to %d pixels on its longer side.", longest, maxSide)
	} else if format == "gif" {
		p.Note = "Of a GIF, only the first frame is kept."
	}
	var out bytes.Buffer
	if format != "jpeg" {
		err = png.Encode(&out, img)
	}
	if format == "jpeg" || out.Len() > maxBytes {
		out.Reset()
		p.MediaType, err = "image/jpeg", jpeg.Encode(&out, img, &jpeg.Options{Quality: 88})
	}
	p.Data = out.Bytes()
	return p, err
}

// shrink draws src on white, since providers differ in what shows through.
func shrink(src image.Image) *image.RGBA {
	from := src.Bounds()
	longest := max(from.Dx(), from.Dy(), maxSide)
	dst := image.NewRGBA(image.Rect(0, 0, max(1, from.Dx()*maxSide/longest), max(1, from.Dy()*maxSide/longest)))
	draw.Draw(dst, dst.Rect, image.NewUniform(color.White), image.Point{}, draw.Src)
	if longest == maxSide {
		draw.Draw(dst, dst.Rect, src, from.Min, draw.Over)
	} else {
		// Scale would keep 32 bytes for each of dst's columns in each of src's rows: 400 MB for a large photo.
		x, y := float64(dst.Rect.Dx())/float64(from.Dx()), float64(dst.Rect.Dy())/float64(from.Dy())
		draw.BiLinear.Transform(dst, f64.Aff3{x, 0, -x * float64(from.Min.X), 0, y, -y * float64(from.Min.Y)}, src, from, draw.Over, nil)
	}
	return dst
}
