package extract

import (
	"strings"
	"testing"

	"glassbox/internal/base/fault"
)

// Pandoc wrote both files from one source.
func TestEquationsInWordAndMathMLBecomeLaTeX(t *testing.T) {
	const want = `The mean is $\bar{x}=\frac{1}{n}∑_{i=1}^{n} x_{i}$, in H_2O at 10^-3 bar on the 2nd day, and not ~~twelve~~ nine.

$$(\begin{matrix} 1 & 2 \\ 3 & 4 \end{matrix})$$

$$∫_{0}^{∞} e^{−x^{2}} dx=\frac{\sqrt{π}}{2}$$

$$\sqrt[3]{a+b}≤|\hat{y}−\vec{v}|+\overline{AB}+\underline{c}$$

$$\lim_{h→0}\frac{\sin h}{h}=({n \atop k})∏_{j} a_{j}^{2}$$

$$f(x)=\{\begin{matrix} 1 & \text{if }x>0 \\ 0 & \text{otherwise} \end{matrix}$$

$$\begin{aligned} a&=\underset{d}{\underbrace{b+c}} \\ \mathbb{R}&∋[0,1) \end{aligned}$$`
	wantText(t, "maths.docx", fixture(t, "maths.docx"), Text{Content: want})
	// MathML has no operand for a sum, and no array but a table.
	asMathML := strings.NewReplacer("} x_", "}x_", "} e^", "}e^", " dx", "dx", "} a_", "}a_", "}x>0", "} x>0", "aligned", "matrix", "a&=", "a & =", `\mathbb{R}&`, "ℝ & ")
	wantText(t, "maths.html", fixture(t, "maths.html"), Text{Content: asMathML.Replace(want)})
}

// Word leaves out every property that has its default.
func TestOfficeMath(t *testing.T) {
	for markup, want := range map[string]string{
		`<nary><sub>{0}</sub><sup>{1}</sup><e>{x}</e></nary>`:                                `∫_{0}^{1} x`,
		`<nary><naryPr><chr val="∑"/><supHide/></naryPr><sub>{i}</sub><sup>{9}</sup></nary>`: `∑_{i}`,
		`<acc><e>{x}</e></acc><acc><accPr><chr val="&#x305;"/></accPr><e>{x}</e></acc>`:      `\hat{x}\bar{x}`,
		`<acc><accPr><chr val="*"/></accPr><e>{x}</e></acc><bar><e>{y}</e></bar>`:            `\overset{*}{x}\underline{y}`,
		`<sSup><e><d><e>{a}</e><e>{b}</e></d></e><sup>{2}</sup></sSup>`:                      `{(a|b)}^{2}`,
		`<sPre><sub>{6}</sub><sup>{14}</sup><e>{C}</e></sPre>`:                               `{}_{6}^{14}C`,
		`{2}<func><fName><sSub><e>{log}</e><sub>{2}</sub></sSub></fName><e>{n}</e></func>`:   `2 \log_{2}{n}`,
		`<limUpp><e><groupChr><e>{ab}</e></groupChr></e><lim>{n}</lim></limUpp>`:             `\overset{n}{\underbrace{ab}}`,
		`<borderBox><borderBoxPr><strikeBLTR/></borderBoxPr><e>{2}</e></borderBox>{50%}`:     `\cancel{2}50\%`,
		`{a}<phant><phantPr><show val="0"/></phantPr><e>{b}</e></phant>`:                     `a`,
		`<r><rPr><sty val="b"/></rPr><rPr><strike/></rPr><t>v</t></r>`:                       `\cancel{\mathbf{v}}`,
	} {
		wantText(t, markup, docx(t, "<p><oMath>"+markup+"</oMath></p>"), Text{Content: "$" + want + "$"})
	}
	wantText(t, "changed", docx(t, `<p><oMath>{x=}<del>{7}</del><r><del><t>8</t></del></r><ins>{9}</ins><r><footnoteReference id="2"/></r></oMath></p>`),
		Text{"$x=9$[^1]", "Tracked changes were read as if accepted."})
	wantText(t, "lines", docx(t, `<p>{So}<oMathPara><oMath>{a}</oMath><oMath>{b}</oMath></oMathPara></p>`), Text{Content: "So\n$$a$$\n$$b$$"})
	wantFault(t, "vast", docx(t, "<oMath>"+strings.Repeat("<e/>", maxMathNodes+1)+"</oMath>"), fault.UnreadableFile, "An equation")
	wantFault(t, "long", docx(t, "<oMath>{"+strings.Repeat("x", maxMathBytes+1)+"}</oMath>"), fault.UnreadableFile, "An equation")
	wantFault(t, "a.html", []byte("<math><mi>"+strings.Repeat("x", maxMathBytes+1)), fault.UnreadableFile, "An equation")
}

func TestMathML(t *testing.T) {
	for markup, want := range map[string]string{
		`<math><munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><mfenced><mi>a</mi><mi>b</mi></mfenced></math>`:                                                        `$∑_{i}^{n}(a,b)$`,
		`<m:math><m:mmultiscripts><m:mi>C</m:mi><m:mprescripts/><m:none/><m:mn>14</m:mn></m:mmultiscripts></m:math>`:                                                         `${}^{14}C$`,
		`<math><mmultiscripts><mi>C</mi><mprescripts/></mmultiscripts><mfrac><mn>1</mn></mfrac><p>The rest`:                                                                  "${}C\\frac{1}{}$\n\nThe rest",
		`<math><semantics><mi>x</mi><annotation encoding="application/x-tex">\bar x % mean` + "\n" + `+1</annotation></semantics></math><span class="katex-html">x+1</span>`: `$\bar x +1$`,
		`a <script type="math/tex">x<2</script> b`: `a $x<2$ b`,
	} {
		wantText(t, "a.html", []byte(markup), Text{Content: want})
	}
}

func run(properties, text string) string {
	return "<r><rPr>" + properties + "</rPr><t>" + text + "</t></r>"
}

func TestWordKeepsWhatFormattingMeans(t *testing.T) {
	const up, down = `<vertAlign val="superscript"/>`, `<vertAlign val="subscript"/>`
	const under = `<u val="single"/>`
	for _, c := range []struct{ body, content, note string }{
		{"{2}" + run(up, "n") + run(up, "+1 ") + "{and x}" + run(down, "i") + "{j, x}" + run(up, "2") + "{3}", "2^{n+1} and x_{i}j, x^{2}3", ""},
		{"{10}" + run(`<position val="6"/>`, "3") + run(`<position val="1"/>`, " m"), "10^3 m", ""},
		{run("<strike/>", "do ") + run("<dstrike/>", "not") + run(`<strike val="0"/>`, " go"), "~~do not~~ go", ""},
		{"{5 }" + run(`<rFonts ascii="Symbol"/>`, "m") + `{g }<r><sym font="Symbol" char="F0B3"/><sym font="Wingdings" char="F0FC"/><sym font="Arial" char="00B1"/></r>`, "5 μg ≥✓±", ""},
		{`{a}<r><sym font="Webdings" char="F021"/></r>{&#xE123;}`, "a\ufffd\ufffd", unknownSymbols},
		{`<r><fldChar><ffData><checkBox><default val="0"/><checked/></checkBox></ffData></fldChar></r>{ Yes}`, "☒ Yes", ""},
		{`<r><fldChar/><instrText>EQ \f(1</instrText><instrText>,2)</instrText><fldChar/></r>`, `{EQ \f(1,2)}`, "Equations and symbols made with fields are shown as their codes, in braces."},
		{`{So }<r><object><OLEObject ProgID="Equation.DSMT4"/></object></r>`, "So [equation]", "Equations from MathType or the old Equation Editor were left out, and are shown as [equation]."},
		{`{See }<r><drawing><docPr descr="A frog"/><blip/></drawing><wsp/><chart/></r>`, "See [picture: A frog]", "Pictures were left out. Drawn shapes were left out. Charts, diagrams or embedded files were left out."},
		{"{x }" + run(under, "&lt;") + "{ 3}" + run(under, "+ ") + "{1 }" + run(`<u val="none"/>`, "&gt;"), "x ≤ 3± 1 >", signsRead},
		{run(under, "a ") + run(under, "+") + run(under, " b") + "{ 10}" + run(up, "3") + run(under, "5"), "a + b 10^{3}5", "Underlining of text was left out."},
		{"{3}" + run(under, " &lt; ") + "{5}", "3 < 5", "Underlining of text was left out."},
		{`<ruby><rt>{かえる}</rt><rubyBase>{蛙}</rubyBase></ruby>`, "蛙", "Pronunciation guides above words were left out."},
	} {
		wantText(t, c.body, docx(t, "<p>"+c.body+"</p>"), Text{c.content, c.note})
	}
	wantText(t, "styled", archive(t, map[string]string{
		"word/_rels/document.xml.rels": `<R><Relationship Type="x/styles" Target="styles.xml"/></R>`,
		"word/styles.xml":              `<styles><style styleId="a"><basedOn val="b"/></style><style styleId="b"><rPr>` + up + `</rPr></style></styles>`,
		"word/document.xml":            wordXML("<p>{m}" + run(`<rStyle val="a"/>`, "2") + "</p>"),
	}), Text{Content: "m^2"})
	wantFault(t, "described scan", docx(t, `<p><docPr descr="Text"/><blip/></p>`), fault.UnreadableFile, "only pictures")
}

func TestTheSymbolFontIsWhole(t *testing.T) {
	if got := strings.Map(symbolsOf("Symbol"), "!Aaz~\u00a1\u00b1\u00d6\u00e5\u00f2\u00fe"); got != "!Ααζ∼ϒ±√∑∫⎭" {
		t.Error(got)
	}
}

func TestHTMLKeepsWhatFormattingMeans(t *testing.T) {
	for source, want := range map[string]string{
		`e<sup>x<sup>2</sup> + <i>y</i></sup> CO<sub>2</sub> 1<sup>st</sup> so<sup><a>[1]</a></sup>`:                        "e^{x^2 + y} CO_2 1st so[1]",
		`<s>£20</s> £10 <del><p>a b<p>c</del><p>d`:                                                                          "~~£20~~ £10\n\n~~a b~~\n\n~~c~~\n\nd",
		`10<span style="vertical-align: super"><span>3</span>0</span> <span style="text-decoration:line-through">no</span>`: "10^30 ~~no~~",
		`<p>m<sup>2<p>next <input type=checkbox checked> done`:                                                              "m^2\n\nnext ☒ done",
	} {
		wantText(t, "a.html", []byte(source), Text{Content: want})
	}
	wantText(t, "a.html", []byte(`x <u>&gt;</u> 3 <span style="text-decoration: underline">+</span> 1 <u><p>a + b<p>c</u>`),
		Text{"x ≥ 3 ± 1\n\na + b\n\nc", signsRead + " Underlining of text was left out."})
	wantText(t, "a.html", []byte(`a<svg><path/></svg><iframe src=x></iframe>`), Text{"a", "Pictures were left out. Embedded pages, video or sound were left out."})
}

func TestPDFKeepsAccentsScriptsAndStrikes(t *testing.T) {
	wantText(t, "marks.pdf", fixture(t, "marks.pdf"), Text{
		"Café x̄ naïve m^2 CO_2 is ~~bad~~ fine. Small text^a, Small Caps Big\na b", "Pictures on page 1 were left out.",
	})
	wantText(t, "tex-bitmap.pdf", fixture(t, "tex-bitmap.pdf"), Text{
		"The office offered a fine, fluffy soufflé at the café to all of the people in the area,\nand it was \ufffdgood\ufffd in 2020\ufffd21 or so.",
		"Symbols on page 1 could not be identified, and are shown as \ufffd.",
	})
	got, err := Read(t.Context(), "", fixture(t, "tex.pdf"), "")
	for _, want := range []string{
		"The naïve café in Tromsø offered Erdős and Dvořák a fluffy soufflé, garçon.\nÉcole, niño, à, fête, Martín, Ångström.\n",
		"H_2O, e^x grows, 2^10 is large, x^2_i + y and a^{n+1}b on the 2nd day.^1 The\nmean is x̄, and ŷ ≠ 3 or v⃗.\n",
		"5 ˆ 2", "\n^1A note.", "∑", "1 2\n3 4", "Formulas on pages 1 and 2 may have lost their layout",
	} {
		if !strings.Contains(got.Content+got.Note, want) {
			t.Errorf("no %q in %q, %v", want, got, err)
		}
	}
}

// Default pdflatex wrote the file.
func TestPDFJoinsWhatTeXOverprints(t *testing.T) {
	wantText(t, "tex-overprints.pdf", fixture(t, "tex-overprints.pdf"), Text{
		"Łódź and Wrocław, a lza, ŁŁ Łuk był mały Lee.\nSo x ∉ A, g ↦ h, p ⟹ q, r ≅ s, 7 → 8, 1/2, a/b = c and +/-.\nṣiva ḵa 3 ± 1 and x ≤ 5, a + b.",
		"On page 1, a word that starts with ł may have lost its stroke. " + signsRead,
	})
}

func TestPDFLinesThatMeanNothingChangeNothing(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"underline and grid": {"BT/F 12 Tf 50 700 Td(Frog)Tj ET 50 698 26 .5 re f 10 703 400 .5 re f 40 600 100 200 re S", "Frog"},
		"hyphen":             {"BT/F 12 Tf 50 700 Td(a tad-)Tj 0 -14 Td(pole)Tj ET", "a tad-pole"},
		"code":               {"BT/F 12 Tf 50 700 Td(a^b ~c)Tj ET", "a^b ~c"},
		"sideways":           {"BT/F 12 Tf 0 1 -1 0 50 100 Tm(Frog pond)Tj ET", "Frog pond"},
	} {
		wantText(t, name, onePage(helvetica, c.content), Text{Content: c.want})
	}
}
