//go:build unix

package binary

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestReadFileShowsAPicture(t *testing.T) {
	h := newHome(t).project()
	var file bytes.Buffer
	rig.Must(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 30, 20))))
	for name, data := range map[string][]byte{"shot.png": file.Bytes(), "cut.png": file.Bytes()[:40], "a.txt": []byte("words")} {
		rig.Must(t, os.WriteFile(filepath.Join(h.cwd, name), data, 0o644))
	}
	var reads double.Reply
	for _, name := range []string{"shot.png", "cut.png", "a.txt"} {
		reads.Calls = append(reads.Calls, calls("read_file", `{"path":"`+name+`"}`).Calls...)
	}
	const encoded = "iVBORw0KGgo" // how every PNG starts
	seeing := 0
	for _, model := range rig.Models {
		h.double.Queue(reads)
		h.start("run", "--model", model, "Look").finish(0)
		sent := string(h.double.Last().Body)
		rig.Holds(t, sent, "follows, 30 × 20 pixels", true)
		rig.Holds(t, sent, "This picture is damaged", true)
		rig.Equal(t, strings.Count(sent, encoded)+strings.Count(sent, "but you cannot see it"), 1)
		seeing += strings.Count(sent, encoded)
	}
	if seeing < 3 {
		t.Errorf("%d of %v were shown the picture", seeing, rig.Models)
	}

	// The picture is in the log, so another process sends it again.
	rig.Must(t, os.Remove(filepath.Join(h.cwd, "shot.png")))
	h.start("run", "--continue", "--model", rig.Models[0], "And now?").finish(0)
	rig.Equal(t, strings.Count(string(h.double.Last().Body), encoded), 1)
}
