package workspace

import (
	"context"
	"errors"
	"io"

	"glassbox/internal/base/imagefile"
	"glassbox/internal/core/tool"
)

const maxPictureFile = 32 << 20

// showPicture shows a file to the model if it is a picture, and otherwise gives no words and no error.
func (w *Workspace) showPicture(ctx context.Context, name string, call tool.Call) (told string, err error) {
	holder, rel, err := w.locate(name)
	if err != nil {
		return "", failure("read", name, err)
	}
	err = holder.Visit(rel, func(e Entry) error {
		if err := (&linkFinder{w: holder}).mayRead(ctx, e); err != nil {
			return err
		}
		file, err := e.Open()
		if err != nil {
			return err
		}
		defer file.Close()
		data, err := io.ReadAll(io.LimitReader(file, maxPictureFile+1))
		switch {
		case err != nil || !imagefile.Is(data):
			return err
		case len(data) > maxPictureFile:
			return errors.New("it is a picture of more than 32 MB. Make a smaller copy")
		}
		call.Facts.Read = []string{w.pathTo(holder, rel)}
		told, err = call.Show(call.Facts.Read[0], data)
		return err
	})
	return told, failure("read", name, err)
}
