package extract

import (
	"cmp"
	"encoding/xml"
	"strings"
)

// readEquation reads an oMath element of Office Math (OMML). Whatever else
// stands in it, such as a footnote's number, is written after it.
func (r *docxReader) readEquation() error {
	outer, aside, nodes, size := r.layout, &layout{}, 0, 0
	var fill func(n *mathNode) error
	fill = func(n *mathNode) error {
		return r.children(func(e xml.StartElement) error {
			c := &mathNode{name: e.Name.Local}
			if nodes++; nodes > maxMathNodes {
				return errVastEquation
			}
			switch c.name {
			case "ins", "moveTo":
				r.tracked = true
			case "del", "moveFrom", "footnoteReference", "endnoteReference", "commentReference", "drawing", "object", "pict":
				n.children = append(n.children, c)
				return r.element(e)
			case "vanish":
				r.hidden = true
			case "sym":
				c.name, c.text, n.children = "t", r.symbol(e), append(n.children, c)
				return r.skip(e)
			case "t":
				r.source.allowed, n.children = MaxBytes+maxTag, append(n.children, c)
				err := r.tokens.DecodeElement(&c.text, &e)
				if size += len(c.text); size > maxMathBytes {
					return errVastEquation
				}
				return err
			}
			if val, found := attributeOf(e, "val"); found && len(val) < 20 { // a sign or a keyword
				c.attributes = map[string]string{"val": val}
			}
			n.children = append(n.children, c)
			return fill(c)
		})
	}
	whole := &mathNode{}
	r.layout = aside
	err := fill(whole)
	r.layout = outer
	latex := equation(omml(whole), r.display)
	if r.hasText = r.hasText || latex != ""; r.display {
		r.paragraphGap(1)
		defer r.paragraphGap(1)
	}
	r.write(latex + aside.String())
	return err
}

// option reads one of an element's properties, which has a default when it is absent.
func (n *mathNode) option(name, otherwise string) string {
	if found := n.child(n.name+"Pr", name); found.name != "" {
		return found.attributes["val"]
	}
	return otherwise
}

func (n *mathNode) isOn() bool { return n.name != "" && (&value{n.attributes["val"]}).on() }

func omml(n *mathNode) string {
	part := func(name string) string {
		return when(!n.child(n.name+"Pr", name+"Hide").isOn(), omml(n.child(name)))
	}
	// Word marks a structure's own deletion among its properties, and keeps what was inside it.
	if n.child(n.name+"Pr", "ctrlPr", "del").name != "" {
		return strings.Join(n.each("", omml), "")
	}
	switch n.name {
	case "r":
		return ommlRun(n)
	case "f":
		if n.option("type", "bar") == "noBar" {
			return stack(part("num"), part("den"))
		}
		return command(`\frac`, part("num"), part("den"))
	case "sSub", "sSup", "sSubSup":
		return scripted(part("e"), part("sub"), part("sup"))
	case "sPre":
		return scripted("", part("sub"), part("sup")) + part("e")
	case "rad":
		return root(part("deg"), part("e"))
	case "nary":
		return scripted(cmp.Or(n.option("chr", ""), "∫"), part("sub"), part("sup")) + " " + part("e") + " "
	case "acc":
		return over(part("e"), cmp.Or(n.option("chr", ""), "\u0302"))
	case "bar":
		if n.option("pos", "bot") == "top" {
			return over(part("e"), "¯")
		}
		return under(part("e"), "¯")
	case "groupChr":
		if n.option("pos", "bot") == "top" {
			return over(part("e"), n.option("chr", "⏞"))
		}
		return under(part("e"), n.option("chr", "⏟"))
	case "limUpp":
		return over(part("e"), part("lim"))
	case "limLow":
		return under(part("e"), part("lim"))
	case "func":
		return " " + part("fName") + command("", part("e"))
	case "d":
		sign := func(name, otherwise string) string { return mathEscapes.Replace(n.option(name, otherwise)) }
		return sign("begChr", "(") + strings.Join(n.each("e", omml), sign("sepChr", "|")) + sign("endChr", ")")
	case "m":
		return environment("matrix", n.each("mr", func(row *mathNode) string { return strings.Join(row.each("e", omml), " & ") }))
	case "eqArr":
		// In an array, & is where the lines align.
		return environment("aligned", n.each("e", func(row *mathNode) string { return strings.ReplaceAll(omml(row), `\&`, "&") }))
	case "borderBox":
		for _, line := range []string{"strikeH", "strikeV", "strikeBLTR", "strikeTLBR"} {
			if n.child("borderBoxPr", line).isOn() {
				return command(`\cancel`, part("e"))
			}
		}
		return command(`\boxed`, part("e"))
	case "phant":
		return when((&value{n.option("show", "1")}).on(), part("e"))
	}
	return strings.Join(n.each("", omml), "")
}

// ommlRun reads both of a run's sets of properties: the mathematical and the ordinary.
func ommlRun(n *mathNode) string {
	properties, text := &mathNode{}, &strings.Builder{}
	var gather func(*mathNode)
	gather = func(n *mathNode) {
		for _, c := range n.children {
			if text.WriteString(c.text); c.name == "rPr" {
				properties.children = append(properties.children, c.children...)
			} else {
				gather(c)
			}
		}
	}
	gather(n)
	weight := map[string]string{"b": "bold", "bi": "bold-italic"}[properties.child("sty").attributes["val"]]
	latex := mathText(text.String(), cmp.Or(properties.child("scr").attributes["val"], weight))
	if properties.child("nor").isOn() {
		latex = `\text{` + mathEscapes.Replace(text.String()) + "}"
	}
	if properties.child("strike").isOn() || properties.child("dstrike").isOn() {
		latex = command(`\cancel`, latex)
	}
	return when(!properties.child("vanish").isOn(), latex)
}
