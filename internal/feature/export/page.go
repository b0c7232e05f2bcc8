// Package export writes a session as one read-only HTML file. It has no script and
// loads nothing, so it can be handed in, mailed or printed.
package export

import (
	"bufio"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// roomForRequests bounds the part of a page that would grow with the square of the session's length.
const roomForRequests = 8 << 20

//go:embed page.html
var layout string

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"plural": english.Plural, "markdown": markdown}).Parse(layout))
})

type view struct {
	*session.Session
	Began      string
	Cost       string
	MaskedKeys int
	// Describe is called for each branch as the page reaches it.
	Describe func(*session.Branch) (branch, error)
}

type branch struct {
	*session.Branch
	Parent            *session.Branch
	Active            bool
	Context, Offstage []card
	Steps             []step
	Snapshots         []session.Snapshot
	// Shared counts the first steps, which are left to earlier branches. SameSetup shows its instructions and tools, if set.
	Shared    int
	SameSetup *session.Branch
}

type step struct {
	Number int
	Undone bool
	Takes  []take
}

type take struct {
	*session.Take
	Headline string
	// Label tells it from the step's other takes.
	Label   string
	Changed string
	// Earlier is set when another branch has shown it in full.
	Earlier  bool
	Cards    []card
	Facts    string
	Findings []finding
	// Saw and Request are empty for a take that sent nothing, or when Omitted.
	Saw     []card
	Request string
	Omitted bool
}

type card struct {
	*session.Card
	Label, Detail, Preview string
	// Whole is set where the card is shown in full. Elsewhere it is a link to there.
	Whole   bool
	Picture template.URL
	// Run, if set, stands in for the rest.
	Run *run
}

type builder struct {
	s    *session.Session
	room int
	// placed are the cards, and shown the takes, that have their place in the page.
	placed   map[string]bool
	shown    map[*session.Take]bool
	findings map[int64][]finding
	// listed and setups give the branch that shows each.
	listed map[neighbours]*session.Branch
	setups map[string]*session.Branch
}

// Page writes the page for a session's export. It works on that copy, so steps go on meanwhile.
func Page(to io.Writer, live *engine.Session, log engine.Export) error {
	return render(to, live, log, roomForRequests)
}

func render(to io.Writer, live *engine.Session, log engine.Export, room int) error {
	s, err := session.Fold(live.ID(), log.Events)
	if err != nil {
		return fmt.Errorf("replay for a page: %w", err)
	}
	live.Read(func(v engine.View) { s.Imported = v.Session.Imported })
	w := &builder{
		s: s, room: room, placed: map[string]bool{}, shown: map[*session.Take]bool{}, findings: findings(s),
		listed: map[neighbours]*session.Branch{}, setups: map[string]*session.Branch{},
	}
	v := view{Session: s, Describe: w.branch, MaskedKeys: log.MaskedKeys, Began: time.UnixMilli(s.CreatedAt).UTC().Format("2 January 2006, 15:04 UTC"), Cost: totalCost(s.Totals)}
	out := bufio.NewWriterSize(to, 64<<10)
	if err := page().Execute(out, v); err != nil {
		return err
	}
	return out.Flush()
}

func (w *builder) branch(b *session.Branch) (branch, error) {
	v := branch{Branch: b, Parent: w.s.Branch(b.ParentID), Active: b == w.s.Active, Shared: w.sharedSteps(b), SameSetup: w.sameSetup(b)}
	for _, st := range b.Steps[v.Shared:] {
		one := step{Number: st.Number, Undone: st.UndoneAt != 0}
		for i := range st.Takes {
			t, err := w.take(st, i)
			if err != nil {
				return v, err
			}
			one.Takes = append(one.Takes, t)
		}
		v.Steps = append(v.Steps, one)
	}
	inContext := map[string]bool{}
	for _, id := range b.Context {
		inContext[id] = true
	}
	v.Context = w.list(b, b.Context)
	v.Offstage = w.list(b, slices.DeleteFunc(slices.Clone(b.CardIDs), func(id string) bool { return inContext[id] }))
	v.Snapshots = slices.DeleteFunc(slices.Clone(w.s.Snapshots), func(n session.Snapshot) bool { return n.BranchID != b.ID })
	return v, nil
}

func (w *builder) take(st *session.Step, i int) (take, error) {
	t := st.Takes[i]
	v := take{Take: t, Headline: headline(st.Kind, t, w.s.Lookup(t.CardIDs)), Earlier: w.shown[t], Cards: w.cards(t.CardIDs, true), Facts: facts(t), Findings: w.findings[t.Seq]}
	if w.shown[t] = true; len(st.Takes) > 1 {
		if v.Label = fmt.Sprintf("take %d of %d", t.Number, len(st.Takes)); t.Number == st.Selected {
			v.Label += ", in use"
		}
	}
	if i > 0 {
		if v.Changed = strings.Join(t.Changed, ", "); v.Changed == "" {
			v.Changed = "nothing"
		}
	}
	if v.Earlier || t.Received == nil {
		return v, nil
	}
	if v.Omitted = w.room <= 0; v.Omitted {
		return v, nil
	}
	request, err := w.s.Request(t.Seq)
	const perLink = 300
	if w.room -= len(request.Body) + len(t.Input.Setup.Instructions) + perLink*len(t.Input.Context); w.room < 0 {
		v.Omitted = true
	} else if v.Request = string(request.Body); st.Kind == session.ModelStep {
		v.Saw = w.cards(t.Input.Context, false)
	}
	return v, err
}

// cards gives each card its one full place, at the first chance, if it may.
func (w *builder) cards(ids []string, mayPlace bool) []card {
	views := make([]card, len(ids))
	for i, c := range w.s.Lookup(ids) {
		v := card{Card: c, Label: labels[c.Type], Detail: detail(c), Preview: preview(c.Content), Whole: mayPlace && !w.placed[c.ID]}
		if w.placed[c.ID] = w.placed[c.ID] || mayPlace; v.Whole && c.Metadata.Image != nil {
			// The type is PNG or JPEG, as an attachment and an import both see to, and the rest is base64.
			v.Picture = template.URL("data:" + c.Metadata.Image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(c.Picture))
		}
		views[i] = v
	}
	return views
}
