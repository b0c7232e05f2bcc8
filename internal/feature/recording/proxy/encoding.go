package proxy

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// MaxBody is the size, once decompressed, past which a request or a reply is passed on unread.
const MaxBody = 64 << 20

var errTooLarge = fmt.Errorf("it is larger than %d MB", MaxBody>>20)

// encodingOf is empty for a plain body.
func encodingOf(header http.Header) string {
	return strings.TrimSuffix(strings.ToLower(strings.Join(header["Content-Encoding"], ", ")), "identity")
}

// decompress reads from r only within its own calls and the reader's, and only when it has nothing left to give.
func decompress(encoding string, r io.Reader) (io.Reader, error) {
	switch encoding {
	case "":
		return r, nil
	case "gzip", "x-gzip":
		return gzip.NewReader(r)
	case "deflate":
		// The standard means zlib, and some servers leave out its header.
		buffered := bufio.NewReader(r)
		if head, _ := buffered.Peek(1); len(head) == 1 && head[0]&0x0f != 8 {
			return flate.NewReader(buffered), nil
		}
		return zlib.NewReader(buffered)
	case "br":
		return brotli.NewReader(r), nil
	case "zstd":
		// With a concurrency of one it starts no goroutine, and needs no closing.
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(2*MaxBody))
	}
	return nil, fmt.Errorf("its Content-Encoding, %.40q, is not gzip, deflate, zstd or br", encoding)
}

// readAll expects about size bytes. With an error it gives what it had read.
func readAll(r io.Reader, size int64) ([]byte, error) {
	all := bytes.NewBuffer(make([]byte, 0, min(max(size, 0), MaxBody)+bytes.MinRead))
	_, err := all.ReadFrom(io.LimitReader(r, MaxBody+1))
	if err == nil && all.Len() > MaxBody {
		err = errTooLarge
	}
	return all.Bytes(), err
}

func decompressed(encoding string, body []byte) ([]byte, error) {
	if encoding == "" {
		return body, nil
	}
	r, err := decompress(encoding, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	return readAll(r, 4*int64(len(body)))
}
