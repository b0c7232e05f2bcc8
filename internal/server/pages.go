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
	"strings"
	"sync"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
)

const (
	// JoinPage takes a code, and SessionPage is followed by a session's id.
	JoinPage    = "/join"
	SessionPage = "/session/"
)

// ErrBadShareLink refuses the page of a session that no link of the visitor's opens.
var ErrBadShareLink = fault.New(fault.Forbidden, "This link does not open the session. It may have been turned off, or copied only in part. Ask whoever sent it for a new one.")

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

	switch err := s.follow(w, r); {
	case errors.Is(err, ErrRevoked):
		notice{Title: "Ask for a new class link", Text: ErrRevoked.Message, Join: true}.send(w, http.StatusUnauthorized)
	case fault.Is(err, fault.Unauthorized) && s.Cloudflare != nil:
		http.Redirect(w, r, JoinPage, http.StatusSeeOther)
	case fault.Is(err, fault.Unauthorized) && r.URL.Query().Get("launch") != "":
		notice{
			Title: "This link has been used, or is too old",
			Text:  "It works once, within five minutes. In glassbox code, type /lab for another. With glassbox serve, open the link that it printed.",
		}.send(w, http.StatusUnauthorized)
	case fault.Is(err, fault.Unauthorized) && (s.pageAudience(r) == wire.Researchers || !onLoopback(r)):
		notice{
			Join:  true,
			Title: "Open your link",
			Text: "There are no accounts here. Students: open the class link from your teacher, or your own resume link. " +
				"Teachers: open your invitation. For the owner, Glassbox printed a link in the terminal where it was started.",
		}.send(w, http.StatusUnauthorized)
	case fault.Is(err, fault.Unauthorized):
		notice{
			Title:   "Open your sign-in link",
			Text:    "Glassbox has no accounts. It printed a link in the terminal where it was started, and that link signs its owner in. An invited teacher opens their invitation instead. The owner's link looks like this:",
			Example: "http://" + r.Host + "/?token=…",
		}.send(w, http.StatusUnauthorized)
	case err != nil:
		f := s.explain(r, err)
		notice{Title: "Glassbox could not open this page", Text: f.Message}.send(w, StatusOf(f.Code))
	}
}

// follow signs the visitor in if the page's address holds a link, and otherwise opens the page.
func (s *Server) follow(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	if query.Has("token") || query.Has("launch") {
		return s.signIn(w, r)
	}
	for _, link := range s.links {
		if query.Has(link.Parameter) && strings.HasPrefix(r.URL.Path, link.Under) {
			return link.Follow(&Call{Request: r, Writer: w, Server: s})
		}
	}
	return s.openPage(w, r)
}

func (s *Server) pageAudience(r *http.Request) wire.Audience {
	if who, listed := s.pages[strings.TrimSuffix(r.URL.Path, "/")]; listed {
		return who
	}
	return wire.LessonUsers
}

// openPage sends anyone who is not in the page's audience home.
func (s *Server) openPage(w http.ResponseWriter, r *http.Request) error {
	who := s.pageAudience(r)
	v, err := s.identify(r)
	if who == wire.Everyone {
		if err != nil {
			v = Visitor{}
		}
		s.serveApp(w, v)
		return nil
	} else if err != nil {
		return err
	}
	opens, home := v.refusal(who) == nil, v.Home
	if id, inSession := strings.CutPrefix(strings.TrimSuffix(r.URL.Path, "/"), SessionPage); !opens && !v.IsStaff() && (inSession || !v.InClass()) {
		if !inSession {
			id = ""
		}
		grant, err := s.sharing.Grant(r.Context(), v.Name, id)
		switch {
		case err != nil:
			return err
		case grant.Access != "":
			opens, home = inSession, SessionPage+grant.SessionID
		case inSession && !v.InClass():
			return ErrBadShareLink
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
func (s *Server) serveApp(w http.ResponseWriter, v Visitor) {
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
	if v.Mark() != "" {
		marks := fmt.Sprintf(`<html data-role="%s" data-surfaces="%s" data-visitor="%s"`,
			v.Role(), strings.Join(v.Surfaces, " "), v.Mark())
		index = bytes.Replace(index, []byte("<html"), []byte(marks), 1)
	} else if v.Name == "" {
		index = bytes.Replace(index, []byte("<html"), []byte("<html data-signed-out"), 1)
	}
	_, _ = w.Write(index)
}
