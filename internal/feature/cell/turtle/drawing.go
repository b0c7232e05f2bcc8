// Package turtle is the turtle of every language that cells run. A program only names what it
// calls: the geometry, the names and the messages are here, and what comes out is plain data.
package turtle

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/clip"
)

// The limits of one drawing.
const (
	MaxMarks = 20_000
	// MaxPoints also counts each letter that is written, and each place at which a step shows a turtle.
	MaxPoints  = 100_000
	MaxTurtles = 200
	// MaxReach is how far from the middle a turtle may go.
	MaxReach = 10_000_000
)

// Drawing is what a program's turtles drew. As in school, y points up and angles go anticlockwise from the right.
// Steps are the trace's. What came after its last has a higher number.
type Drawing struct {
	// Marks are in the order of painting.
	Marks []DrawingMark `json:"marks"`
	// Poses are in the order of their steps. Each holds until its turtle's next.
	Poses []TurtlePose `json:"poses"`
	// Outlines are the shapes that Poses name: x and y by turns, facing right.
	Outlines map[string][]float64 `json:"outlines"`
	// View holds all that shows at any step: left, bottom, right and top.
	View []float64 `json:"view"`
	// Description says in words what the finished picture holds.
	Description string `json:"description"`
}

// The kinds of mark.
const (
	markLine  = "line"
	markFill  = "fill"
	markDot   = "dot"
	markText  = "text"
	markPaper = "paper"
)

// DrawingMark is one thing on the paper, or the paper's own colour.
type DrawingMark struct {
	Kind string `json:"kind" jsonschema:"enum=line,enum=fill,enum=dot,enum=text,enum=paper"`
	// Points are x and y by turns.
	Points []float64 `json:"points,omitempty"`
	// Color is always #rrggbb.
	Color string `json:"color"`
	// Size is a line's width, a dot's diameter or a text's height.
	Size   float64 `json:"size,omitempty"`
	Text   string  `json:"text,omitempty"`
	Align  string  `json:"align,omitempty" jsonschema:"enum=left,enum=center,enum=right"`
	Bold   bool    `json:"bold,omitempty"`
	Italic bool    `json:"italic,omitempty"`
	// From is the first step that shows it. Until, if set, is the first that no longer does.
	From  int `json:"from"`
	Until int `json:"until,omitempty"`
}

// TurtlePose is where a turtle is from one step on, and how it looks.
type TurtlePose struct {
	Step    int     `json:"step"`
	Turtle  int     `json:"turtle"`
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Heading float64 `json:"heading"`
	PenUp   bool    `json:"penUp,omitempty"`
	Hidden  bool    `json:"hidden,omitempty"`
	Shape   string  `json:"shape"`
	// Length and Width stretch the shape.
	Length float64 `json:"length"`
	Width  float64 `json:"width"`
	Pen    string  `json:"pen"`
	Fill   string  `json:"fill"`
}

// Drawing gives what has been drawn, or nil if the program has used no turtle.
func (c *Canvas) Drawing() *Drawing {
	marks := slices.Concat(c.erased, c.paper.marks)
	for _, t := range c.turtles {
		marks = append(marks, t.marks...)
	}
	if len(marks)+len(c.poses) == 0 {
		return nil
	}
	slices.SortFunc(marks, func(a, b *mark) int { return cmp.Compare(a.layer, b.layer) })
	d := &Drawing{Marks: []DrawingMark{}, Poses: append([]TurtlePose{}, c.poses...), Outlines: map[string][]float64{}, Description: c.describe(marks)}
	view := noBox()
	for _, m := range marks {
		d.Marks = append(d.Marks, m.DrawingMark)
		view.addMark(m.DrawingMark)
	}
	for _, p := range d.Poses {
		if d.Outlines[p.Shape] = outlines[p.Shape]; !p.Hidden {
			view.add(p.X, p.Y, 12*max(math.Abs(p.Length), math.Abs(p.Width)))
		}
	}
	d.View = view.framed()
	return d
}

type box struct{ left, bottom, right, top float64 }

func noBox() box { return box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)} }

func (b *box) add(x, y, around float64) {
	*b = box{min(b.left, x-around), min(b.bottom, y-around), max(b.right, x+around), max(b.top, y+around)}
}

func (b *box) addMark(m DrawingMark) {
	for i := 0; i < len(m.Points); i += 2 {
		b.add(m.Points[i], m.Points[i+1], m.Size/2)
	}
	if m.Kind == markText {
		width := textWidth(m.Text, m.Size)
		left := m.Points[0] - width*(1-rightShare[m.Align])
		b.add(left, m.Points[1], 0)
		b.add(left+width, m.Points[1]+m.Size*1.2*float64(strings.Count(m.Text, "\n")+1), 0)
	}
}

// rightShare is how much of a text stands to the right of the turtle.
var rightShare = map[string]float64{"left": 1, "center": 0.5, "right": 0}

// textWidth is a guess, since the page has the fonts.
func textWidth(text string, size float64) (widest float64) {
	for line := range strings.Lines(text) {
		// A letter of three or more bytes is mostly one of the wide scripts.
		widest = max(widest, size*max(0.6*float64(utf8.RuneCountInString(line)), 0.35*float64(len(line))))
	}
	return widest
}

// framed adds a margin, and keeps a small drawing from being blown up.
func (b box) framed() []float64 {
	if b.left > b.right {
		b = box{}
	}
	const least = 200
	margin := 0.04 * max(b.right-b.left, b.top-b.bottom)
	dx, dy := max(margin, (least-b.right+b.left)/2), max(margin, (least-b.top+b.bottom)/2)
	return []float64{math.Floor(b.left - dx), math.Floor(b.bottom - dy), math.Ceil(b.right + dx), math.Ceil(b.top + dy)}
}

// describe is the text alternative, which a model reads too.
func (c *Canvas) describe(marks []*mark) string {
	var parts, texts []string
	extent, paper := noBox(), ""
	counts, colors := map[string]int{}, map[string][]string{}
	for _, m := range marks {
		if m.Until > 0 {
			continue
		}
		for i := 0; i < len(m.Points); i += 2 {
			extent.add(m.Points[i], m.Points[i+1], 0)
		}
		switch m.Kind {
		case markPaper:
			paper = " on " + m.colorName
		case markText:
			texts = append(texts, fmt.Sprintf("“%s”", clip.Bytes(m.Text, 80)))
		}
		for noun, n := range m.counts {
			if counts[noun] += n; len(colors[noun]) <= mostNamed && !slices.Contains(colors[noun], m.colorName) {
				colors[noun] = append(colors[noun], m.colorName)
			}
		}
	}
	for _, noun := range nouns {
		if n := counts[noun]; n == 1 {
			parts = append(parts, fmt.Sprintf("1 %s in %s", noun, listed(colors[noun])))
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%d %ss in %s", n, noun, listed(colors[noun])))
		}
	}
	if len(texts) > 0 {
		parts = append(parts, "the text "+listed(texts))
	}
	said := "Nothing is drawn" + paper + "."
	if len(parts) > 0 {
		said = fmt.Sprintf("A drawing%s: %s. It reaches from (%g, %g) to (%g, %g).", paper, strings.Join(parts, "; "),
			round(extent.left, 0), round(extent.bottom, 0), round(extent.right, 0), round(extent.top, 0))
	}
	if len(c.turtles) == 1 {
		t := c.turtles[0]
		said += fmt.Sprintf(" The turtle ends at (%g, %g), heading %g°.", round(t.x, 1), round(t.y, 1), round(t.heading, 1))
	}
	return said
}

// What a description counts.
const (
	nounLine   = "straight line"
	nounCircle = "circle"
	nounArc    = "arc"
	nounFill   = "filled shape"
	nounDot    = "dot"
	nounStamp  = "stamp"
)

var nouns = []string{nounLine, nounCircle, nounArc, nounFill, nounDot, nounStamp}

const mostNamed = 5

func listed(items []string) string {
	if len(items) > mostNamed {
		return strings.Join(items[:mostNamed], ", ") + " and others"
	}
	return strings.Join(items, ", ")
}

// round never gives -0.
func round(n float64, digits int) float64 {
	unit := math.Pow10(digits)
	if n = math.Round(n*unit) / unit; n == 0 {
		return 0
	}
	return n
}

// outlines are the shapes of a turtle that stands at 0, 0 and faces right.
var outlines = map[string][]float64{
	"classic":  {0, 0, -9, 5, -7, 0, -9, -5},
	"arrow":    {10, 0, 0, 10, 0, -10},
	"triangle": {11.5, 0, -5.8, 10, -5.8, -10},
	"square":   {10, 10, -10, 10, -10, -10, 10, -10},
	"circle":   ring(24, 10),
	"turtle":   mirrored(15, 0, 13, 2.5, 9, 2, 7, 4.5, 9, 8, 6.5, 9.5, 4, 6.5, 0, 7, -3, 6, -6, 9, -8.5, 7, -6, 4, -7.5, 1, -11, 0),
	"blank":    {},
}

func ring(corners int, radius float64) (points []float64) {
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
		points = append(points, round(radius*cos, 2), round(radius*sin, 2))
	}
	return points
}

// mirrored completes a shape from its left half.
func mirrored(half ...float64) []float64 {
	for i := len(half) - 4; i > 0; i -= 2 {
		half = append(half, half[i], -half[i+1])
	}
	return half
}

// Sound reports whether a drawing from outside is one that a program could have made, as far as a page relies on it.
func (d *Drawing) Sound() bool {
	isColor := hexColor().MatchString
	points := len(d.Poses)
	for _, m := range d.Marks {
		if points += len(m.Points)/2 + len(m.Text); !isColor(m.Color) {
			return false
		}
	}
	for _, outline := range d.Outlines {
		if len(outline) > 100 {
			return false
		}
	}
	// The call that passed a limit is kept.
	return d.Marks != nil && d.Poses != nil && d.Outlines != nil && len(d.View) == 4 && len(d.Marks) <= 2*MaxMarks && points <= 3*MaxPoints &&
		!slices.ContainsFunc(d.Poses, func(p TurtlePose) bool {
			return !isColor(p.Pen) || !isColor(p.Fill) || p.Turtle < 1 || p.Turtle > MaxTurtles+1
		})
}
