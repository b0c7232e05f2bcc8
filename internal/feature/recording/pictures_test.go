package recording_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/feature/importer"
	"glassbox/internal/feature/recording"
	"glassbox/internal/testkit/rig"
)

func TestAnAgentsPictureIsStoredOnce(t *testing.T) {
	b := newBench(t, rig.Options{})
	noise := image.NewGray(image.Rect(0, 0, 200, 200))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var file bytes.Buffer
	rig.Must(t, png.Encode(&file, noise))
	picture := base64.StdEncoding.EncodeToString(file.Bytes())
	shown := object{"role": "user", "content": []object{{"type": "image", "source": object{"type": "base64", "media_type": "image/png", "data": picture}}}}

	// The agent drops the picture, and brings it back.
	a := b.agent().add("Look at this.")
	var sent []string
	for i, second := range []object{shown, {"role": "user", "content": "(a picture)"}, shown} {
		if i == 0 {
			a.messages = append(a.messages, nil)
		}
		a.messages[1] = second
		a.add("And now?").call(says("Noise."))
		b.seen(i + 1)
		sent = append(sent, a.sent)
	}
	log, err := b.person.Session.MaskedExport()
	rig.Must(t, err)
	export, err := json.Marshal(log)
	rig.Must(t, err)
	rig.Equal(t, bytes.Count(export, []byte(picture[1000:2000])), 1)
	imported, err := importer.Import(t.Context(), b.Engine, rig.Owner, importer.Bytes(export), nil)
	rig.Must(t, err)
	var kept []string
	b.Join(imported.SessionID).Session.Read(func(v engine.View) {
		for _, call := range recording.Calls(v.Session, v.Log) {
			body, err := call.Request()
			rig.Must(t, err)
			kept = append(kept, string(body))
		}
	})
	rig.Equal(t, kept, sent)
}
