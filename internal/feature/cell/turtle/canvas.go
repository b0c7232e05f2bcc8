package turtle

import (
	"errors"
	"math"
	"slices"
)

// ErrFull ends a program that draws past MaxMarks, MaxPoints or MaxTurtles.
var ErrFull = errors.New("the drawing is full")

// Canvas is one run's paper and turtles. The zero value is blank.
type Canvas struct {
	turtles []*turtle
	// plain is the turtle that a program uses without making one.
	plain *turtle
	// paper holds the marks of the paper's colour.
	paper turtle
	// erased are the marks that some step showed before they were cleared.
	erased []*mark
	poses  []TurtlePose
	// bytes is set while the parts of a colour go up to 255 and not 1.
	bytes bool
	// step is the first that will show what is drawn now.
	step                  int
	layers, marks, points int
}

type mark struct {
	DrawingMark
	layer     int
	colorName string
	// counts says what it adds to a description, by noun.
	counts map[string]int
}

func (m *mark) cost() int { return len(m.Points)/2 + len(m.Text) }

type turtle struct {
	*Canvas
	number int
	look
	marks []*mark
	// filling is the way since begin_fill, and fillLayer lies under the lines that are drawn along it.
	filling   []float64
	fillLayer int
	// posed counts the canvas's poses up to this turtle's latest.
	posed int
}

// look is what a clone takes over.
type look struct {
	// heading is in degrees, whatever fullCircle the program counts in.
	x, y, heading, fullCircle float64
	up, hidden                bool
	size, speed               float64
	pen, fill                 color
	shape                     string
	width, length             float64
}

var fresh = look{fullCircle: 360, size: 1, speed: 3, pen: black, fill: black, shape: "classic", width: 1, length: 1}

func (c *Canvas) hatch(l look) *turtle {
	t := &turtle{Canvas: c, number: len(c.turtles) + 1, look: l}
	c.turtles = append(c.turtles, t)
	t.pose()
	return t
}

func (c *Canvas) full() bool {
	return c.marks > MaxMarks || c.points > MaxPoints || len(c.turtles) > MaxTurtles
}

// pose notes where the turtle is now. A step keeps only the last.
func (t *turtle) pose() {
	p := TurtlePose{
		Step: t.step, Turtle: t.number, X: round(t.x, 2), Y: round(t.y, 2), Heading: math.Mod(round(t.heading, 2), 360), PenUp: t.up, Hidden: t.hidden,
		Shape: t.shape, Length: t.length, Width: t.width, Pen: t.pen.hex, Fill: t.fill.hex,
	}
	if t.posed > 0 && t.poses[t.posed-1].Step == t.step {
		t.poses[t.posed-1] = p
		return
	}
	t.poses = append(t.poses, p)
	t.posed, t.points = len(t.poses), t.points+1
}

func (t *turtle) draw(m DrawingMark, in color, noun string) *mark {
	t.layers++
	m.Color, m.From = in.hex, t.step
	drawn := &mark{m, t.layers, in.name, map[string]int{}}
	drawn.count(noun)
	t.marks, t.Canvas.marks, t.points = append(t.marks, drawn), t.Canvas.marks+1, t.points+drawn.cost()
	return drawn
}

func (m *mark) count(noun string) {
	if noun != "" {
		m.counts[noun]++
	}
}

func (t *turtle) here() []float64 { return []float64{round(t.x, 2), round(t.y, 2)} }

func (t *turtle) moveTo(x, y float64, noun string) error {
	if !(math.Abs(x) <= MaxReach && math.Abs(y) <= MaxReach) {
		return errorf("the turtle cannot go more than %d steps from the middle. Look for a distance that keeps growing", MaxReach)
	}
	from := t.here()
	t.x, t.y = x, y
	to := t.here()
	if t.filling != nil {
		t.filling, t.points = append(t.filling, to...), t.points+1
	}
	if t.up {
		return nil
	}
	if n := len(t.marks); n > 0 {
		// One stroke of the pen is one mark, for as long as no step comes between.
		last := t.marks[n-1]
		if last.Kind == markLine && last.layer == t.layers && last.From == t.step && last.Color == t.pen.hex && last.Size == t.size && slices.Equal(last.Points[len(last.Points)-2:], from) {
			last.Points, t.points = append(last.Points, to...), t.points+1
			last.count(noun)
			return nil
		}
	}
	t.draw(DrawingMark{Kind: markLine, Points: append(from, to...), Size: t.size}, t.pen, noun)
	return nil
}

func (t *turtle) advance(distance float64, noun string) error {
	sin, cos := math.Sincos(t.heading * math.Pi / 180)
	return t.moveTo(t.x+distance*cos, t.y+distance*sin, noun)
}

func (t *turtle) degrees(angle float64) float64 {
	return math.Mod(angle, t.fullCircle) * 360 / t.fullCircle
}

func (t *turtle) turn(degrees float64) {
	t.heading = math.Mod(math.Mod(t.heading+degrees, 360)+360, 360)
}

// angle gives degrees as the program counts them.
func (t *turtle) angle(degrees float64) float64 {
	return math.Mod(round(degrees, 10)+360, 360) * t.fullCircle / 360
}

// arc walks along a polygon whose centre is radius to the turtle's left.
func (t *turtle) arc(radius, degrees float64, sides int, noun string) error {
	turn := degrees / float64(sides)
	side := 2 * radius * math.Sin(turn*math.Pi/360)
	if radius < 0 {
		side, turn = -side, -turn
	}
	for range sides {
		t.turn(turn / 2)
		if err := t.advance(side, noun); err != nil || t.full() {
			return err
		}
		if t.turn(turn / 2); noun != nounLine {
			noun = ""
		}
	}
	return nil
}

func (t *turtle) beginFill() {
	if t.filling == nil {
		t.layers++
		t.fillLayer = t.layers
	}
	t.dropFill()
	t.filling, t.points = t.here(), t.points+1
}

func (t *turtle) dropFill() { t.points, t.filling = t.points-len(t.filling)/2, nil }

func (t *turtle) endFill() {
	if len(t.filling) > 4 {
		t.draw(DrawingMark{Kind: markFill, Points: t.filling}, t.fill, nounFill).layer = t.fillLayer
	}
	t.dropFill()
}

func (t *turtle) stamp() {
	outline := outlines[t.shape]
	if len(outline) == 0 {
		return
	}
	sin, cos := math.Sincos(t.heading * math.Pi / 180)
	var points []float64
	for i := 0; i < len(outline); i += 2 {
		ahead, left := outline[i]*t.length, outline[i+1]*t.width
		points = append(points, round(t.x+ahead*cos-left*sin, 2), round(t.y+ahead*sin+left*cos, 2))
	}
	t.draw(DrawingMark{Kind: markFill, Points: points}, t.fill, nounStamp)
	t.draw(DrawingMark{Kind: markLine, Points: slices.Concat(points, points[:2]), Size: 1}, t.pen, "")
}

// erase takes the turtle's marks away. Those that no step has shown cost nothing any more.
func (t *turtle) erase() {
	for _, m := range t.marks {
		if m.From < t.step {
			m.Until, t.erased = t.step, append(t.erased, m)
		} else {
			t.Canvas.marks, t.points = t.Canvas.marks-1, t.points-m.cost()
		}
	}
	t.marks = nil
	t.dropFill()
}

func (t *turtle) reset() {
	t.erase()
	was := t.look
	t.look = fresh
	t.shape, t.fullCircle = was.shape, was.fullCircle
}
