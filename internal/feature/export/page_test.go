package export

import (
	"bytes"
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

	page, _, err := Page(c.Session)
	rig.Must(t, err)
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
	page, err := render(c.Session, c.Session.Export(), len(r.Double.Last().Body)+500)
	rig.Must(t, err)
	rig.Equal(t, []int{bytes.Count(page, []byte("The exact request")), bytes.Count(page, []byte("request is left out"))}, []int{1, 1})
}
