package imagefile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"runtime"
	"slices"
	"testing"

	"glassbox/internal/base/fault"
)

// flag is white, with a black square in its top left corner.
func flag(width, height int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(img, image.Rect(0, 0, 16, 16), image.Black, image.Point{}, draw.Src)
	return img
}

func asPNG(img image.Image) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, img)
	return out.Bytes()
}

func prepare(t *testing.T, data []byte) (Picture, image.Image) {
	t.Helper()
	p, err := Prepare(data)
	if err != nil || !Is(data) {
		t.Fatal(err)
	}
	img, format, err := image.Decode(bytes.NewReader(p.Data))
	if err != nil || "image/"+format != p.MediaType || img.Bounds() != image.Rect(0, 0, p.Width, p.Height) {
		t.Fatalf("%s %v %v", format, img.Bounds(), err)
	}
	return p, img
}

func TestAPhotoIsTurnedUprightAndLosesItsMetadata(t *testing.T) {
	var plain bytes.Buffer
	_ = jpeg.Encode(&plain, flag(64, 32), nil)
	// Where the stored top left corner belongs, for each orientation in the Exif standard.
	corners := map[byte]image.Point{1: {4, 4}, 2: {60, 4}, 3: {60, 28}, 4: {4, 28}, 5: {4, 4}, 6: {28, 4}, 7: {28, 60}, 8: {4, 60}}
	for orientation, corner := range corners {
		exif := slices.Concat([]byte("Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"), []byte{orientation}, []byte("\x00\x00\x00\x00\x00\x00my street"))
		p, img := prepare(t, slices.Concat([]byte{0xff, 0xd8, 0xff, 0xe1, 0, byte(len(exif) + 2)}, exif, plain.Bytes()[2:]))
		if red, _, _, _ := img.At(corner.X, corner.Y).RGBA(); red > 0x2000 || (p.Width == 32) != (orientation >= 5) || bytes.Contains(p.Data, []byte("my street")) {
			t.Errorf("orientation %d: %d × %d with red %#x at %v", orientation, p.Width, p.Height, red, corner)
		}
	}
}

func TestALargePictureIsShrunkAndSaysSo(t *testing.T) {
	p, img := prepare(t, asPNG(image.NewRGBA(image.Rect(0, 0, 3136, 100))))
	if p.Width != 1568 || p.Height != 50 || p.Note == "" || color.RGBAModel.Convert(img.At(9, 9)) != (color.RGBA{255, 255, 255, 255}) {
		t.Fatalf("%d × %d, %q, %v", p.Width, p.Height, p.Note, img.At(9, 9))
	}
}

func TestShrinkingKeepsEveryEdgeAndTakesLittleMemory(t *testing.T) {
	for _, size := range []image.Point{{1569, 3}, {1, 1_000_000}, {5000, 7}, {301, 2001}} {
		black := image.NewGray(image.Rectangle{Min: image.Pt(5, 9), Max: size.Add(image.Pt(5, 9))})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		small := shrink(black)
		runtime.ReadMemStats(&after)
		if took := int(after.TotalAlloc - before.TotalAlloc); took > len(small.Pix)+1<<20 {
			t.Errorf("%v took %d bytes", size, took)
		}
		if !bytes.Equal(small.Pix, bytes.Repeat([]byte{0, 0, 0, 255}, len(small.Pix)/4)) {
			t.Errorf("%v is not black all over", size)
		}
	}
}

func TestAPNGOrWebPIsTurnedUprightToo(t *testing.T) {
	for _, name := range []string{"sideways.png", "sideways.webp"} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		if p, _ := prepare(t, data); p.Width != 32 || p.Height != 64 {
			t.Errorf("%s is %d × %d", name, p.Width, p.Height)
		}
	}
}

func TestABadPictureIsRefused(t *testing.T) {
	whole := asPNG(flag(64, 32))
	if _, err := Prepare(whole[:len(whole)/2]); !fault.Is(err, fault.UnreadableFile) {
		t.Errorf("half a file: %v", err)
	}
	binary.BigEndian.PutUint64(whole[16:], 50_000<<32|50_000)
	binary.BigEndian.PutUint32(whole[29:], crc32.ChecksumIEEE(whole[12:29]))
	if _, err := Prepare(whole); !fault.Is(err, fault.TooLarge) {
		t.Errorf("a huge one: %v", err)
	}
}

// FuzzPicture holds that any file is refused, or becomes a picture that providers take.
func FuzzPicture(f *testing.F) {
	for _, name := range []string{"sideways.png", "sideways.webp"} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, format := range []string{"jpeg", "png", "webp"} {
			orientation(exif(format, data))
		}
		if size := Describe(data); size.Width > 200 || size.Height > 200 {
			t.Skip("it would be slow")
		}
		if p, err := Prepare(data); err == nil {
			if _, err := Verify(p.Data); err != nil {
				t.Fatal(err)
			}
		}
	})
}
