package imagefile

import (
	"bytes"
	"encoding/binary"
	"image"
)

const orientationTag = 0x0112

// exif finds a picture's Exif data, and gives the file from there on.
func exif(format string, data []byte) []byte {
	const label = "Exif\x00\x00"
	switch format {
	case "jpeg":
		_, tiff, _ := bytes.Cut(data[:min(len(data), 1<<17)], []byte(label))
		return tiff
	case "png":
		// A chunk is its length, its name, its data and a checksum.
		for at := uint64(8); at+8 <= uint64(len(data)); at += 12 + uint64(binary.BigEndian.Uint32(data[at:])) {
			if string(data[at+4:at+8]) == "eXIf" {
				return data[at+8:]
			}
		}
	case "webp":
		// A chunk is its name, its length and its data, padded to an even length.
		for at := uint64(12); at+8 <= uint64(len(data)); at += 8 + (uint64(binary.LittleEndian.Uint32(data[at+4:]))+1)&^1 {
			if string(data[at:at+4]) == "EXIF" {
				return bytes.TrimPrefix(data[at+8:], []byte(label))
			}
		}
	}
	return nil
}

// orientation reads how a camera was held: 1 to 8, or 0 if the Exif data does not say.
func orientation(tiff []byte) int {
	if len(tiff) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	start := uint64(order.Uint32(tiff[4:]))
	if start+2 > uint64(len(tiff)) {
		return 0
	}
	entries := tiff[start+2:]
	for n := order.Uint16(tiff[start:]); n > 0 && len(entries) >= 12; n, entries = n-1, entries[12:] {
		if order.Uint16(entries) == orientationTag {
			return int(order.Uint16(entries[8:]))
		}
	}
	return 0
}

// upright undoes an Exif orientation.
func upright(src *image.RGBA, orientation int) *image.RGBA {
	if orientation < 2 || orientation > 8 {
		return src
	}
	w, h := src.Rect.Dx(), src.Rect.Dy()
	transposed := orientation >= 5
	if transposed {
		w, h = h, w
	}
	mirrored := orientation%4 >= 2
	flipped := orientation == 3 || orientation == 4 || orientation >= 7
	dst := image.NewRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			fromX, fromY := x, y
			if mirrored {
				fromX = w - 1 - x
			}
			if flipped {
				fromY = h - 1 - y
			}
			if transposed {
				fromX, fromY = fromY, fromX
			}
			dst.SetRGBA(x, y, src.RGBAAt(fromX, fromY))
		}
	}
	return dst
}
