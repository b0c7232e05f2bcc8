package local

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
)

const ggufMagic = "GGUF"

// The types of GGUF metadata that are told apart here.
const (
	ggufUint32 = 4
	ggufInt32  = 5
	ggufString = 8
	ggufArray  = 9
	ggufUint64 = 10
)

// ggufWidths gives the bytes of each type whose size is fixed.
var ggufWidths = map[uint64]int{0: 1, 1: 1, 2: 2, 3: 2, 4: 4, 5: 4, 6: 4, 7: 1, 10: 8, 11: 8, 12: 8}

var errGGUF = errors.New("malformed GGUF metadata")

// trainedWindow reads the model's own window from its file. It is needed
// before the start, since llama-server sets memory aside for all that it is
// asked for. Zero means unknown; judging a damaged file is left to llama-server.
func trainedWindow(path string) int {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	r := ggufReader{in: bufio.NewReader(file)}
	r.discard(16) // magic, version and tensor count
	var architecture string
	for left := r.number(8); left > 0 && r.err == nil; left-- {
		switch key, kind := r.text(), r.number(4); {
		case key == "general.architecture" && kind == ggufString:
			architecture = r.text()
		case key == architecture+".context_length" && (kind == ggufUint32 || kind == ggufInt32 || kind == ggufUint64):
			return int(min(r.number(ggufWidths[kind]), math.MaxInt32))
		default:
			r.skip(kind)
		}
	}
	return 0
}

// ggufReader keeps its first error, and reads zeros from then on.
type ggufReader struct {
	in  *bufio.Reader
	err error
}

func (r *ggufReader) read(into []byte) {
	if r.err == nil {
		_, r.err = io.ReadFull(r.in, into)
	}
	if r.err != nil {
		clear(into)
	}
}

func (r *ggufReader) discard(n uint64) {
	if r.err == nil {
		_, r.err = r.in.Discard(int(min(n, math.MaxInt32)))
	}
}

func (r *ggufReader) number(width int) uint64 {
	var raw [8]byte
	r.read(raw[:width])
	return binary.LittleEndian.Uint64(raw[:])
}

func (r *ggufReader) text() string {
	size := r.number(8)
	if size > math.MaxUint16 {
		r.err = errGGUF
		return ""
	}
	raw := make([]byte, size)
	r.read(raw)
	return string(raw)
}

func (r *ggufReader) skip(kind uint64) {
	count := uint64(1)
	if kind == ggufArray {
		kind, count = r.number(4), r.number(8)
	}
	for ; count > 0 && r.err == nil; count-- {
		if width, fixed := ggufWidths[kind]; fixed {
			r.discard(uint64(width))
		} else if kind == ggufString {
			r.discard(r.number(8))
		} else {
			r.err = errGGUF
		}
	}
}
