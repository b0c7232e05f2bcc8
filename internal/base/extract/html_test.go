package extract

import (
	"strings"
	"testing"

	"glassbox/internal/base/fault"
)

func TestHTML(t *testing.T) {
	for source, want := range map[string]string{
		`<title>Pond</title><style>p{}</style><script>"<p>no"</script><h2>Fr<b>og</b>s</h2><p>a &amp;  b<br>c<p>&lt;d&gt;`: "Pond\n\n## Frogs\n\na & b\nc\n\n<d>",
		`<ol start=3><li>a<ul><li><p>b</p><li>c</ul><li>d</ol>e`:                                                           "3. a\n  - b\n  - c\n4. d\n\ne",
		`a<table><tr><th>b<th>c<tr><td><td><p>d</p><p>e|f</p><tr><td>g<td></table>h`:                                       "a\n\n| b | c |\n| | d e\\|f |\n| g | |\n\nh",
		`<table><tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td>d<td>e<td>f</table>`:                                        "| a | b | | c |\n| | d | e | f |",
		"<p>a<pre>\nif x:\n    <i>y</i></pre>10<sup>3</sup>":                                                               "a\n\nif x:\n    y\n\n10^3",
		`<div hidden><div>a</div>b</div>c<script src="x"/>d`:                                                               "cd",
		strings.Repeat("<div><b>", 50_000) + "deep":                                                                        "deep",
	} {
		wantText(t, "a.html", []byte(source), Text{Content: want})
	}
	wantText(t, "download", []byte(`<!DOCTYPE html>a <img alt="A frog">`), Text{"a [picture: A frog]", "Pictures were left out."})
	wantFault(t, "a.html", []byte(`<div id=app></div><script>run()</script>`), fault.UnreadableFile, "print it to PDF")
}

func TestHTMLCharset(t *testing.T) {
	const page = `<meta charset="shift_jis"><p>東京`
	wantText(t, "a.html", encodeAs(t, "shift_jis", page), Text{Content: "東京"})
	wantText(t, "converted.html", []byte(page), Text{Content: "東京"})
	for _, undeclared := range []string{"<meta charset=utf-8>caf\xe9", "<p>caf\xe9"} {
		wantFault(t, "a.html", []byte(undeclared), fault.UnreadableFile, "not in UTF-8: line 1")
	}
}

func TestHTMLInTheMannerOfWord(t *testing.T) {
	page := strings.ReplaceAll(`<html xmlns:o="urn:schemas-microsoft-com:office:office"><head>
<meta http-equiv=Content-Type content="text/html; charset=windows-1252">
<!--[if gte mso 9]><xml><o:Author>Someone</o:Author></xml><![endif]--><xml><w:View>Print</w:View></xml>
<style><!-- p.MsoNormal {margin:0} --></style></head><body>
<p class=MsoNormal>The <span class=SpellE>caf</span>é’s
frogs<o:p></o:p></p><p class=MsoNormal><o:p>&nbsp;</o:p></p>
<p class=MsoListParagraph><![if !supportLists]><span>1.<span>&nbsp;&nbsp; </span></span><![endif]>Net</p>
<table><tr>
<td><p class=MsoNormal>Frog</p></td>
<td><p class=MsoNormal>12</p></td>
</tr><tr><td><p>Newt</p></td><td><p>7</p></td></tr></table></body></html>`, "\n", "\r\n")
	for _, name := range []string{"a.htm", "a.doc"} {
		wantText(t, name, encodeAs(t, "windows-1252", page), Text{Content: "The café’s frogs\n\n1. Net\n\n| Frog | 12 |\n| Newt | 7 |"})
	}
}
