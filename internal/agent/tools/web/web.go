// Package web is the deferred tool web_fetch, which reads public pages and nothing
// on this computer or its network.
package web

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"
	"sync"
	"syscall"
	"time"

	"glassbox/internal/agent/sandbox/gate"
	"glassbox/internal/base/extract"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/textfile"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

//go:embed web_fetch.json
var description []byte

const (
	timeLimit    = 30 * time.Second
	maxRedirects = 5
)

var errPrivate = errors.New("it leads to a private address, and only public ones are fetched")

// New returns web_fetch. It follows a redirect only if mayFollow, which is given the URL that was asked for and the next one, has no objection.
func New(mayFollow func(asked, next *url.URL) error) tool.Tool {
	return newTool(func(to netip.AddrPort) bool { return gate.Public(to.Addr()) }, mayFollow)
}

// newTool asks allowed about each address as it is dialled, so neither a
// redirect nor a name that changes its answer gets past. For the same reason
// it uses no proxy, which would choose the address itself.
func newTool(allowed func(netip.AddrPort) bool, mayFollow func(asked, next *url.URL) error) tool.Tool {
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !allowed(to) {
			return errPrivate
		}
		return nil
	}}
	f := &fetcher{client: &http.Client{
		Timeout:   timeLimit,
		Transport: &http.Transport{DialContext: dialer.DialContext, ForceAttemptHTTP2: true, DisableKeepAlives: true, MaxResponseHeaderBytes: 256 << 10},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if len(via) > maxRedirects {
				return fmt.Errorf("it redirects more than %d times", maxRedirects)
			}
			next.Header.Del("Referer")
			return cmp.Or(checkURL(next.URL), mayFollow(via[0].URL, next.URL))
		},
	}}
	return tool.Typed(tool.Describe("web_fetch", description), f.run)
}

type fetcher struct {
	client *http.Client
	// The last page is kept, so that its later parts fit the first.
	mu                sync.Mutex
	lastURL, lastText string
}

type fetchArgs struct {
	URL    string `json:"url"`
	Offset int    `json:"offset"`
}

func (f *fetcher) run(ctx context.Context, args fetchArgs, _ *session.Facts) (string, error) {
	f.mu.Lock()
	lastURL, text := f.lastURL, f.lastText
	f.mu.Unlock()
	if args.Offset == 0 || args.URL != lastURL {
		var err error
		if text, err = f.fetch(ctx, strings.TrimSpace(args.URL)); err != nil {
			return "", fmt.Errorf("cannot fetch %.300q: %.1000s", args.URL, explain(err))
		}
		f.mu.Lock()
		f.lastURL, f.lastText = args.URL, text
		f.mu.Unlock()
	}
	return tool.Page(ctx, text, args.Offset)
}

func explain(err error) string {
	if errors.Is(err, errPrivate) {
		return errPrivate.Error()
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err
	}
	return strings.ToValidUTF8(err.Error(), "\ufffd")
}

func checkURL(u *url.URL) error {
	switch {
	case u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return errors.New("the URL must start with https:// or http://")
	case u.User != nil:
		return errors.New("the URL must not hold a user name or password")
	}
	return nil
}

func (f *fetcher) fetch(ctx context.Context, address string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err == nil {
		err = checkURL(request.URL)
	}
	if err != nil {
		return "", err
	}
	request.Header.Set("User-Agent", "Glassbox")
	request.Header.Set("Accept", "text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.5")
	response, err := f.client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return "", fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, extract.MaxBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > extract.MaxBytes {
		return "", fmt.Errorf("it is larger than %d MB", extract.MaxBytes>>20)
	}
	text, err := readPage(ctx, response, data)
	if err != nil {
		return "", err
	}
	if text.Note != "" {
		text.Content = "[" + text.Note + "]\n" + text.Content
	}
	if response.Request.Response != nil {
		text.Content = fmt.Sprintf("[Redirected to %.500s]\n%s", response.Request.URL, text.Content)
	}
	return text.Content, nil
}

// readPage lets the server's type decide between a page and source code, whatever the URL ends in.
func readPage(ctx context.Context, response *http.Response, data []byte) (extract.Text, error) {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	name := path.Base(response.Request.URL.Path)
	switch {
	case kind == "text/html" || kind == "application/xhtml+xml":
		name = "page.html"
	case strings.HasPrefix(kind, "text/") || strings.HasSuffix(kind, "json"):
		name = "page.txt"
	}
	encoding := extract.Declared(data, response.Header.Get("Content-Type"))
	text, err := extract.Read(ctx, name, data, encoding)
	if errors.Is(err, textfile.ErrEncoding) {
		// Nobody here can save the page again, so the rest of it is shown.
		rest, _ := textfile.DecodeAs(data, encoding)
		text, err = extract.Read(ctx, name, []byte(rest), "")
		text.Note = strings.TrimSpace(fmt.Sprintf("Each \ufffd stands for bytes that are not %s. %s", cmp.Or(encoding, "UTF-8"), text.Note))
	}
	if fault.Is(err, fault.UnreadableFile) {
		// The message that came with it is for someone who attached a file.
		err = fmt.Errorf("no text could be read from it (%.60s, %d bytes). It may be a picture or an archive, or need scripts", cmp.Or(kind, "no type"), len(data))
	}
	return text, err
}
