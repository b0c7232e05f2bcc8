package double

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"image"
	_ "image/jpeg" // the two kinds that every provider takes
	_ "image/png"
	"strings"
)

// gallery tallies the pictures of one request.
type gallery struct{ count, size int }

// hang checks a picture, and the request's limits on their count and their size
// in base64, where those are not 0. An empty media type is not checked. It puts
// a stand-in in the place of the data, which costs a token for 750 pixels.
func (g *gallery) hang(mediaType string, data *string, maxCount, maxSize int) *refusal {
	g.count, g.size = g.count+1, g.size+len(*data)
	raw, notBase64 := base64.StdEncoding.DecodeString(*data)
	shape, kind, err := image.DecodeConfig(bytes.NewReader(raw))
	switch {
	case notBase64 != nil || err != nil:
		return invalid("Could not process image")
	case mediaType != "" && mediaType != "image/"+kind:
		return invalid("Image does not match the provided media type %s", mediaType)
	case maxCount > 0 && g.count > maxCount:
		return invalid("Too many images: at most %d are allowed", maxCount)
	case maxSize > 0 && g.size > maxSize:
		return invalid("Images are too large: at most %d bytes are allowed", maxSize)
	}
	*data = fmt.Sprintf("%x%s", sha256.Sum256(raw), strings.Repeat("....", min(shape.Width*shape.Height/750, 10_000)))
	return nil
}
