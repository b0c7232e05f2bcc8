package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
)

// Describe reads a picture's type and size from its header. They are zero if it has none.
func Describe(data []byte) Picture {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Picture{}
	}
	return Picture{Data: data, MediaType: "image/" + format, Width: size.Width, Height: size.Height}
}

// Verify describes a picture that providers take as it is: a whole PNG or JPEG within Prepare's limits.
func Verify(data []byte) (Picture, error) {
	p := Describe(data)
	switch {
	case p.MediaType != "image/png" && p.MediaType != "image/jpeg":
		return p, errors.New("its picture is not a PNG or JPEG file")
	case min(p.Width, p.Height) < 1 || max(p.Width, p.Height) > maxSide || len(data) > maxBytes:
		return p, fmt.Errorf("its picture is over %d pixels a side or %d MiB", maxSide, maxBytes>>20)
	}
	if _, _, err := image.Decode(bytes.NewReader(data)); err != nil {
		return p, errors.New("its picture is damaged")
	}
	return p, nil
}
