package packet

import (
	"strings"
	"testing"

	"glassbox/internal/feature/research/api"
	"glassbox/internal/testkit/rig"
)

func TestTextStaysTextInMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"Is 3 < 4 & 5 > 2 (really)? [name] said so.": "Is 3 < 4 & 5 > 2 (really)? [name] said so.",
		"https://example.org/a_b_c?x=1&y=2":          "https://example.org/a_b_c?x=1&y=2",
		"![x](http://example.org/p.png)":             `![x]\(http://example.org/p.png)`,
		"[x]: http://example.org":                    `[x]\: http://example.org`,
		"<img src=x> &lt;":                           "&lt;img src=x> &amp;lt;",
		"a\n\n## Observer\r- # b\n---":               "a  \n>  \n> \\## Observer  \n> - \\# b  \n> \\---",
		"```*a* __b__ c|d\\":                         "\\`\\`\\`\\*a\\* \\_\\_b\\_\\_ c\\|d\\\\",
		"\x1b[2J":                                    "\ufffd[2J",
	} {
		rig.Holds(t, Markdown(api.ReviewPacket{Worksheet: api.Worksheet{Intent: text}}), "words**\n\n> "+want+"\n\n**", true)
	}
}

func TestTextStaysTextInThePage(t *testing.T) {
	var page strings.Builder
	rig.Must(t, HTML(&page, api.ReviewPacket{SourceCards: []api.SourceCard{{Title: "<script>x</script>", URL: "javascript:x"}}}))
	for part, want := range map[string]bool{"&lt;script&gt;x": true, "<script": false, `"javascript:`: false} {
		rig.Holds(t, page.String(), part, want)
	}
}
