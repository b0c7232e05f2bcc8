package extract

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// A PDF has no superscripts, only glyphs that are smaller and higher than their
// neighbours. All distances here are in ems of the larger glyph.

// findScripts marks raised and lowered glyphs, and mends the lines that PDFium breaks at them.
func (t *textPage) findScripts() {
	// levels holds the last glyph on the line itself, and on each script that is open above it.
	var levels []*glyph
	lineStart := 0
	for i := range t.glyphs {
		g := &t.glyphs[i]
		t.formulas = t.formulas || strings.ContainsRune("∑∏∫√⎛⎡⎧", g.char)
		if i == 0 {
			levels = append(levels, g)
			t.readMathFont(g)
			continue
		}
		previous := &t.glyphs[i-1]
		if math.Abs(g.y-previous.y) < 0.01 && (len(levels) == 1 || !strings.Contains(g.gap, "\n")) {
			g.scripts, levels[len(levels)-1] = previous.scripts, g
			continue
		}
		t.readMathFont(g)
		depth, script := t.levelOf(g, levels)
		switch {
		case depth < 0:
			t.startLine(t.glyphs[lineStart:i], g)
			levels, lineStart = append(levels[:0], g), i
			continue
		case script != 0:
			// Two scripts on one base may as well be a small fraction.
			t.formulas = t.formulas || depth < len(levels)-1
			g.scripts, levels = append(slices.Clone(levels[depth].scripts), script), append(levels[:depth+1], g)
		default:
			g.scripts, levels = levels[depth].scripts, append(levels[:depth], g)
		}
		if len(g.scripts)+len(previous.scripts) > 0 {
			g.gap = when(strings.Contains(g.gap, " ") && strings.Contains(g.gap, "\n") || t.distance(previous, g) > 0.17, " ")
		}
	}
}

// rise is how far b's baseline is above a's.
func (t *textPage) rise(a, b *glyph) float64 {
	line := t.style(a)
	return ((b.y-a.y)*line.dx - (b.x-a.x)*line.dy) / max(line.size, t.style(b).size)
}

// distance is the room between two glyphs along their line, and negative if they overlap.
func (t *textPage) distance(a, b *glyph) float64 {
	aFrom, aTo := t.span(a)
	bFrom, bTo := t.span(b)
	return max(bFrom-aTo, aFrom-bTo) / max(t.style(a).size, t.style(b).size)
}

// levelOf finds the level that g goes on with or, if script is set, is a script of. It is -1 for a new line.
func (t *textPage) levelOf(g *glyph, levels []*glyph) (depth int, script mark) {
	for depth, base := range slices.Backward(levels) {
		if math.Abs(t.rise(base, g)) < 0.06 && (depth == 0 || t.style(g).size < 1.1*t.style(base).size) {
			return depth, 0
		}
	}
	for depth, base := range slices.Backward(levels[:min(len(levels), 4)]) {
		if script := t.scriptOf(base, g); script != 0 {
			return depth, script
		}
	}
	return -1, 0
}

// scriptOf lets a space come before a superscript, as in ¹⁴C, and never before a subscript.
func (t *textPage) scriptOf(base, g *glyph) mark {
	rise, ratio := t.rise(base, g), t.style(g).size/t.style(base).size
	switch {
	case !(0.45 < ratio && ratio < 0.9):
	case 0.2 < rise && rise < 0.8 && t.distance(base, g) < 0.5:
		return superscript
	case -0.5 < rise && rise < -0.06 && t.distance(base, g) < 0.15:
		return subscript
	}
	return 0
}

// startLine looks back at the line before g, which may be no line at all: a footnote's number, or part of a formula.
func (t *textPage) startLine(line []glyph, g *glyph) {
	previous := &line[len(line)-1]
	rise := math.Abs(t.rise(previous, g))
	if rise > 1.2 {
		return
	}
	if len(line) <= 3 && len(previous.scripts) == 0 && t.scriptOf(g, previous) == superscript {
		for i := range line {
			line[i].scripts = []mark{superscript}
		}
		g.gap = when(t.distance(previous, g) > 0.17, " ")
		return
	}
	if rise < 0.25 || unicode.IsMark(g.char) || 0x3000 <= g.char && g.char <= 0xffff {
		return // uneven text, or East Asian text that runs downwards
	}
	distance := t.distance(previous, g)
	t.formulas = t.formulas || -0.1 < distance && distance < 0.6 && rise < 0.9
	if g.gap == "" && distance < 0.6 && (rise > 0.5 || unicode.IsDigit(g.char) && unicode.IsDigit(previous.char)) {
		g.gap = " " // or ½ would be 12
	}
}

// texOperators are in TeX's font of large signs, at the codes of these letters.
var texOperators = map[rune]rune{'P': '∑', 'X': '∑', 'Q': '∏', 'Y': '∏', 'R': '∫', 'Z': '∫', 'H': '∮', 'I': '∮', 'S': '⋃', '[': '⋃', 'T': '⋂', '\\': '⋂', 'p': '√', 'q': '√', 'r': '√', 's': '√'}

// readMathFont is for a glyph that leaves the baseline, as every large sign does.
func (t *textPage) readMathFont(g *glyph) {
	font := t.font(g)
	if strings.HasPrefix(font, "cmex") || strings.Contains(font, "mathextension") {
		if sign := texOperators[g.char]; sign != 0 {
			g.char = sign
		} else if g.char < 0x7f && !strings.ContainsRune("(){}", g.char) {
			g.char = unknownSymbol
		}
		t.formulas = true
	}
	t.formulas = t.formulas || strings.Contains(font, "math") && !strings.HasPrefix(font, "lmmath")
}

// rule is a thin horizontal line.
type rule struct{ left, right, y float64 }

// findStruck marks the glyphs that a rule runs through. One that runs on past them belongs to a chart or a table.
func (t *textPage) findStruck(rules []rule) {
	for _, r := range rules {
		var crossed []*glyph
		for i := range t.glyphs {
			if g := &t.glyphs[i]; r.left-1 < g.x && g.x < r.right-1 && g.y < r.y && r.y < g.y+12 {
				if height := (r.y - g.y) / t.style(g).size; 0.15 < height && height < 0.45 {
					crossed = append(crossed, g)
				}
			}
		}
		if len(crossed) == 0 {
			continue
		}
		left, right, size := r.right, r.left, t.style(crossed[0]).size
		for _, g := range crossed {
			left, right = min(left, g.x), max(right, g.x)
		}
		for _, g := range crossed {
			g.struck = g.struck || left-r.left < size && r.right-right < 1.5*size
		}
	}
}
