package tool

import (
	"fmt"

	"glassbox/internal/base/imagefile"
)

// maxPictures is how many one call may show.
const maxPictures = 8

// Picture is one that a call shows to the model, as a document card after the step's results.
type Picture struct {
	Name string
	imagefile.Picture
}

// Show adds a picture to the call's result, and returns the words that tell the model of it.
func (c Call) Show(name string, file []byte) (string, error) {
	if len(*c.Pictures) == maxPictures {
		return "", fmt.Errorf("one call can show only %d pictures", maxPictures)
	}
	p, err := imagefile.Prepare(file)
	if err != nil {
		return "", err
	}
	*c.Pictures = append(*c.Pictures, Picture{name, p})
	told := fmt.Sprintf("[The picture %q follows, %d × %d pixels.", name, p.Width, p.Height)
	if p.Note != "" {
		told += " " + p.Note
	}
	return told + "]", nil
}
