package importer_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/importer"
	"glassbox/internal/testkit/apprig"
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

// noisyPicture is not compressed, so the pixels at its start stand in the file as they are.
func noisyPicture(t *testing.T, side int, start []byte) []byte {
	noise := image.NewGray(image.Rect(0, 0, side, side))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	copy(noise.Pix, start)
	var file bytes.Buffer
	rig.Must(t, (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, noise))
	return file.Bytes()
}

func TestAnotherAgentsPictureIsStoredOnce(t *testing.T) {
	t.Parallel()
	r := apprig.New(t, rig.Options{})
	picture := base64.StdEncoding.EncodeToString(noisyPicture(t, 300, nil))
	message := fmt.Sprintf(`{"role":"user","content":[{"type":"image","source":{"type":"base64","media_type":"image/png","data":%q}},{"type":"text","text":"What is it?"}]}`, picture)
	request := `{"model":"claude-sonnet-5-5","max_tokens":9,"messages":[` + message + `]}`
	transcript := `{"type":"user","uuid":"u","parentUuid":null,"sessionId":"s","message":` + message + `}
{"type":"assistant","uuid":"a","parentUuid":"u","message":{"id":"m","role":"assistant","model":"claude-sonnet-5-5","content":[{"type":"text","text":"Noise."}]}}
`
	for _, source := range []string{request, transcript} {
		log, err := open(t, r, []byte(source)).Session.MaskedExport()
		rig.Must(t, err)
		file := encode(t, log)
		rig.Equal(t, strings.Count(string(file), picture[1000:2000]), 1)
		open(t, r, file).Session.Read(func(v engine.View) {
			base, err := v.Base(v.Session.Active.Setup)
			rig.Must(t, err)
			rig.Holds(t, base.Body, picture, true)
		})
	}
}

func TestASmallPictureWhoseBase64SpellsAKeyIsExportedWhole(t *testing.T) {
	t.Parallel()
	key, err := base64.StdEncoding.DecodeString("+++/AKIAQ7RZ3MXK2WPL5TNB/+++")
	rig.Must(t, err)
	var picture []byte
	for shift := 0; len(secret.Find(base64.StdEncoding.EncodeToString(picture))) == 0; shift++ {
		if picture = noisyPicture(t, 40, append(make([]byte, shift), key...)); shift == 3 {
			t.Fatal("no picture spells a key")
		}
	}
	r := rig.New(t, rig.Options{})
	c := r.NewSession()
	card, err := c.Session.AddDocument(t.Context(), "", engine.Document{Name: "noise.png", Picture: picture, Image: &session.Image{MediaType: "image/png", Width: 40, Height: 40}})
	rig.Must(t, err)
	c.Say("What is it?")
	c.Step()
	log, err := c.Session.MaskedExport()
	rig.Must(t, err)
	copied, err := open(t, r, encode(t, log)).Session.Picture(card.ID)
	rig.Equal(t, []any{bytes.Equal(copied.Picture, picture), err}, []any{true, nil})
}
