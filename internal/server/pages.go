package server

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
)

const joinPage = "/join"

// ownersPages send anyone else home. Pages hold no data, so this guards nothing; the routes do.
var ownersPages = []string{"/setup", "/classes", researchPage + "/review"}

//go:embed notice.html
var noticeHTML string

var noticePage = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(noticeHTML)) })

// notice is a page that works without the web bundle.
type notice struct {
	Title, Text, Example string
	// Join offers the page that takes a code.
	Join bool
}

func (n notice) send(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = noticePage().Execute(w, n) // only a visitor who has left can make this fail
}

// servePage serves the bundle's files to anyone, since they hold no data, and
// the app at every other path to those who are signed in.
func (s *Server) servePage(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		s.fail(w, r, fault.New(fault.NotFound, "There is no route %s %s.", r.Method, r.URL.EscapedPath()))
		return
	}
	if name := strings.TrimPrefix(r.URL.Path, "/"); path.Ext(name) != "" && name != "index.html" {
		if _, err := fs.Stat(s.Web, name); err == nil && strings.HasPrefix(name, "assets/") {
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable") // their names hold a hash
		}
		http.ServeFileFS(w, r, s.Web, name)
		return
	}

	var err error
	switch query := r.URL.Query(); {
	case query.Has("token") || query.Has("launch"):
		err = s.signIn(w, r)
	case query.Has("join"):
		err = s.join(w, r)
	case query.Has("resume"):
		err = s.resume(w, r)
	case query.Has("share") && strings.HasPrefix(r.URL.Path, sessionPage):
		err = s.openShare(w, r, strings.TrimPrefix(r.URL.Path, sessionPage))
	default:
		err = s.openPage(w, r)
	}
	switch {
	case errors.Is(err, class.ErrRevoked):
		notice{Title: "Ask for a new class link", Text: class.ErrRevoked.Message, Join: true}.send(w, http.StatusUnauthorized)
	case fault.Is(err, fault.Unauthorized) && s.Allowlist != nil:
		http.Redirect(w, r, joinPage, http.StatusSeeOther)
	case fault.Is(err, fault.Unauthorized) && r.URL.Query().Get("launch") != "":
		notice{
			Title: "This link has been used, or is too old",
			Text:  "It works once, within five minutes. In glassbox code, type /lab for another. With glassbox serve, open the link that it printed.",
		}.send(w, http.StatusUnauthorized)
	case fault.Is(err, fault.Unauthorized) && (forLearners(r) || !onLoopback(r)):
		notice{
			Join:  true,
			Title: "Open your link",
			Text: "There are no accounts here. Students: open the class link from your teacher, or your own resume link. " +
				"Teachers: Glassbox printed a link in the terminal where it was started, and that link signs you in.",
		}.send(w, http.StatusUnauthorized)
	case fault.Is(err, fault.Unauthorized):
		notice{
			Title:   "Open your sign-in link",
			Text:    "Glassbox has no accounts. It printed a link in the terminal where it was started, and that link signs you in. It looks like this:",
			Example: "http://" + r.Host + "/?token=…",
		}.send(w, http.StatusUnauthorized)
	case err != nil:
		f := s.explain(r, err)
		notice{Title: "Glassbox could not open this page", Text: f.Message}.send(w, statusOf(f.Code))
	}
}

func forLearners(r *http.Request) bool {
	return strings.TrimSuffix(r.URL.Path, "/") == researchPage
}

func (s *Server) openPage(w http.ResponseWriter, r *http.Request) error {
	page := strings.TrimSuffix(r.URL.Path, "/")
	v, err := s.identify(r)
	// These pages hold no data, and a parent should read them before anyone has a link.
	if page == researchPage+"/guide" || page == "/safeguarding" || page == joinPage {
		if err != nil {
			v = visitor{}
		}
		s.serveApp(w, v)
		return nil
	} else if err != nil {
		return err
	}
	opens := v.isOwner() || v.has(wire.SurfaceLessons) && !slices.Contains(ownersPages, page)
	home := entrance(v.Class)
	if id, inSession := strings.CutPrefix(page, sessionPage); page == researchPage {
		opens = v.has(wire.SurfaceResearch) || !v.inClass()
	} else if !opens && (inSession || !v.inClass()) {
		if !inSession {
			id = ""
		}
		grant, err := s.grant(r.Context(), v, id)
		switch {
		case err != nil:
			return err
		case grant.Access != "":
			opens, home = inSession, sessionPage+grant.SessionID
		case inSession && !v.inClass():
			return errBadShareLink
		}
	}
	if opens {
		s.serveApp(w, v)
	} else {
		http.Redirect(w, r, home, http.StatusSeeOther)
	}
	return nil
}

// serveApp marks the page of anyone but the owner, which spares the owner's a request.
func (s *Server) serveApp(w http.ResponseWriter, v visitor) {
	index, err := fs.ReadFile(s.Web, "index.html")
	if err != nil {
		notice{
			Title:   "This binary has no web interface",
			Text:    "It was built without the web bundle. The API works; for the lab, build it again with:",
			Example: "make build",
		}.send(w, http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if v.isSeated() {
		marks := fmt.Sprintf(`<html data-role="%s" data-surfaces="%s" data-visitor="%s"`,
			v.role(), strings.Join(v.Class.Surfaces, " "), v.mark())
		index = bytes.Replace(index, []byte("<html"), []byte(marks), 1)
	} else if v.name == "" {
		index = bytes.Replace(index, []byte("<html"), []byte("<html data-signed-out"), 1)
	}
	_, _ = w.Write(index)
}
