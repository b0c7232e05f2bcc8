package importer_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/importer"
	"glassbox/internal/testkit/rig"
)

func TestAPictureIsStoredOnceHoweverOftenItComesBack(t *testing.T) {
	r := rig.New(t, rig.Options{})
	c := r.NewSession()
	question, random, stored := c.Say("What is in these? sk-ant-api03-"+string(bytes.Repeat([]byte("aB3x"), 24))), rand.NewChaCha8([32]byte{}), 0
	var pictures []string
	for range 3 {
		noise := image.NewGray(image.Rect(0, 0, 300, 300))
		_, _ = random.Read(noise.Pix)
		var file bytes.Buffer
		rig.Must(t, png.Encode(&file, noise))
		card, err := c.Session.AddDocument(t.Context(), "", engine.Document{Name: "noise.png", Picture: file.Bytes(), Image: &session.Image{MediaType: "image/png", Width: 300, Height: 300}})
		rig.Must(t, err)
		pictures, stored = append(pictures, card.ID), stored+file.Len()*4/3
	}
	for _, order := range [][]int{{0, 1, 2}, {}, {2, 0}, {1}, {}, {2, 1, 0}} {
		ids := []string{question}
		for _, i := range order {
			ids = append(ids, pictures[i])
		}
		c.Arrange(ids...)
		c.Step()
	}
	log, err := c.Session.MaskedExport()
	rig.Must(t, err)
	file, err := json.Marshal(log)
	rig.Must(t, err)
	if rig.Equal(t, log.MaskedKeys, 1); len(file) > stored*5/4 {
		t.Errorf("the export has %d bytes, and its pictures %d", len(file), stored)
	}
	imported, err := importer.Import(t.Context(), r.Engine, rig.Owner, importer.Bytes(file), nil)
	rig.Must(t, err)
	for i, seen := range r.Double.Requests() {
		own, err := c.Session.PastRequest(engine.TakeRef{Step: i + 2})
		rig.Must(t, err)
		copied, err := r.Join(imported.SessionID).Session.PastRequest(engine.TakeRef{Step: i + 2})
		rig.Must(t, err)
		rig.Equal(t, []any{own.Body == string(seen.Body), len(copied.Body)}, []any{true, len(seen.Body)})
	}
	rig.Equal(t, len(r.Double.Last().Body) > stored, true)
}
