package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"glassbox/internal/base/fault"
)

// fruitlessTries is how many tries in a row may add nothing before giving up.
const fruitlessTries = 3

// transfer brings the partial file to its full size. A *fault.Error from a try
// is final; any other error is the network's, and worth another try.
func (f File) transfer(ctx context.Context, report Progress) error {
	if sizeOf(f.partial()) > f.Size {
		if err := os.Remove(f.partial()); err != nil {
			return f.cannotSave(err)
		}
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, f.URL, nil)
	if err != nil || req.URL.Host == "" || (req.URL.Scheme != "http" && req.URL.Scheme != "https") {
		return fault.New(fault.ModelNotReady, "The address for %s is not a web address. It must start with https://.", f.name())
	}
	for fruitless := 0; ; {
		have := sizeOf(f.partial())
		if have == f.Size {
			return nil
		}
		report(Fetching, have)
		err := f.try(req, have, report)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if _, final := errors.AsType[*fault.Error](err); err == nil || final {
			return err
		}
		if fruitless++; sizeOf(f.partial()) > have {
			fruitless = 0
		}
		if fruitless == fruitlessTries {
			return fault.New(fault.ModelNotReady,
				"%s could not be fetched from %s: %v. Check the connection and try again; the download resumes where it stopped.",
				f.name(), req.URL.Host, Reason(err)).Because(Reason(err))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(cmp.Or(f.Pause, time.Second)):
		}
	}
}

// try makes one request and appends what follows the first have bytes.
func (f File) try(req *http.Request, have int64, report Progress) error {
	stall := cmp.Or(f.Stall, 30*time.Second)
	ctx, cancel := context.WithCancelCause(req.Context())
	defer cancel(nil)
	silence := time.AfterFunc(stall, func() { cancel(fmt.Errorf("nothing arrived for %v", stall)) })
	defer silence.Stop()

	req = req.Clone(ctx)
	req.Header.Set("Accept-Encoding", "identity")
	if have > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer resp.Body.Close()
	at, err := f.startOf(resp, req.URL.Host, have)
	if err != nil {
		return err
	}

	out, err := os.OpenFile(f.partial(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return f.cannotSave(err)
	}
	defer out.Close()
	body, buffer := io.LimitReader(resp.Body, f.Size-at), make([]byte, 256<<10)
	for at < f.Size {
		n, readErr := body.Read(buffer)
		silence.Reset(stall)
		// A server that ignores Range repeats bytes that are already on disk.
		known := min(max(have-at, 0), int64(n))
		if _, err := out.Write(buffer[known:n]); err != nil {
			return f.cannotSave(err)
		}
		at += int64(n)
		report(Fetching, at)
		if readErr != nil && at < f.Size {
			return cmp.Or(context.Cause(ctx), errors.New("the connection broke"))
		}
	}
	if err := out.Close(); err != nil {
		return f.cannotSave(err)
	}
	return nil
}

// startOf says at which byte of the file a response's body starts.
func (f File) startOf(resp *http.Response, host string, have int64) (int64, error) {
	start, size := int64(0), resp.ContentLength
	switch status := resp.StatusCode; {
	case status == http.StatusPartialContent:
		var end int64
		_, err := fmt.Sscanf(resp.Header.Get("Content-Range"), "bytes %d-%d/%d", &start, &end, &size)
		if err != nil || start < 0 || start > have {
			return 0, errors.New("it sent the wrong part of the file")
		}
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		return 0, fmt.Errorf("it answered %d %s", status, http.StatusText(status))
	case status != http.StatusOK:
		return 0, fault.New(fault.ModelNotReady,
			"%s would not give %s: it answered %d %s. This network may block it; try again on another.",
			host, f.name(), status, http.StatusText(status))
	}
	if (size >= 0 && size != f.Size) || strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") {
		return 0, fault.New(fault.ModelNotReady,
			"%s sent something other than %s. If this network has a sign-in page, sign in and try again.", host, f.name())
	}
	return start, nil
}
