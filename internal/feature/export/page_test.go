package export

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/importer"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"

	"golang.org/x/net/html"
)

func TestAPageHoldsEverythingAsTextAndLoadsNothing(t *testing.T) {
	r := rig.New(t, rig.Options{})
	r.Engine.Extend(experiment.New(r.Engine).Feature().Extension)
	file, err := os.ReadFile("../importer/testdata/exports/1.export")
	rig.Must(t, err)
	imported, err := importer.Import(t.Context(), r.Engine, rig.Owner, importer.Bytes(file), nil)
	id := imported.SessionID
	rig.Must(t, err)
	c := r.Join(id)
	const markup = `</title></pre><script>alert(1)</script> <img src=x> ![a](http://127.0.0.1/a) [b](javascript:b)`
	c.Do(engine.SessionRename{Name: markup})
	c.Say(markup)
	r.Double.Queue(double.Reply{Text: "**Bold** " + markup})
	c.Step()

	page := pageOf(t, c.Session, roomForRequests)
	root, err := html.Parse(bytes.NewReader(page))
	rig.Must(t, err)
	var texts, links, pictures []string
	ids := map[string]int{}
	for node := range root.Descendants() {
		if node.Type == html.TextNode {
			texts = append(texts, node.Data)
		}
		rig.Equal(t, node.Type == html.ElementNode && node.Data == "script", false)
		for _, a := range node.Attr {
			switch {
			case a.Key == "id":
				ids["#"+a.Val]++
			case a.Key == "href" && node.Data == "a":
				links = append(links, a.Val)
			case a.Key == "src":
				pictures = append(pictures, a.Val[:min(len(a.Val), 22)])
			}
		}
	}
	for _, link := range links {
		rig.Equal(t, []any{link, ids[link]}, []any{link, 1})
	}
	rig.Equal(t, pictures, []string{"data:image/png;base64,"})
	all := strings.Join(texts, "")
	for _, words := range []string{"Bold " + markup, "First <take> & 日本語.", "Second take.", "On the fork.", "Fed", "one card edited", "undone by a restore", "imported from a file"} {
		rig.Holds(t, all, words, true)
	}
	rig.Equal(t, slices.Contains(texts, string(r.Double.Last().Body)), true)
}

func TestALongSessionsPageSaysWhichRequestsItLeavesOut(t *testing.T) {
	r := rig.New(t, rig.Options{})
	c := r.NewSession()
	r.Double.Queue(double.Reply{Text: "One."}, double.Reply{Text: "Two."})
	c.Say("Hello")
	c.Step()
	c.Retry()
	page := pageOf(t, c.Session, len(r.Double.Last().Body)+500)
	rig.Equal(t, []int{bytes.Count(page, []byte("The exact request")), bytes.Count(page, []byte("request is left out"))}, []int{1, 1})
}

func pageOf(t *testing.T, s *engine.Session, room int) []byte {
	log, err := s.MaskedExport()
	rig.Must(t, err)
	var page bytes.Buffer
	rig.Must(t, render(&page, s, log, room))
	return page.Bytes()
}

func TestABranchAddsToThePageOnlyWhatIsItsOwn(t *testing.T) {
	c := rig.New(t, rig.Options{}).NewSession()
	c.Do(engine.InstructionsUpdate{Instructions: new(strings.Repeat("Be brief. ", 2000))})
	for n := range 100 {
		c.Say(fmt.Sprint("Card ", n))
	}
	all, alone := c.State.ContextIDs, len(pageOf(t, c.Session, 0))
	for n := range 20 {
		c.Do(engine.BranchCreate{Name: fmt.Sprint("Less ", n)})
		c.Arrange(slices.Delete(slices.Clone(all), 30+n, 31+n)...)
	}
	page := pageOf(t, c.Session, 0)
	if each := (len(page) - alone) / 20; each > 3000 {
		t.Errorf("a branch adds %d bytes", each)
	}
	rig.Holds(t, string(page), "28 more cards, as in", true)
}
