package turtle

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
)

// does makes a method that takes nothing and gives nothing.
func does(names string, act func(*turtle)) method {
	return method{names, "", func(t *turtle, a *args) (any, error) { return a.then(func() { act(t) }) }}
}

func tells(names string, read func(*turtle) any) method {
	return method{names, "", func(t *turtle, _ *args) (any, error) { return read(t), nil }}
}

// takes makes a method of one number.
func takes(names, param string, act func(*turtle, float64) error) method {
	return method{names, param, func(t *turtle, a *args) (any, error) {
		n := a.number(0)
		return a.then(func() { a.err = act(t, n) })
	}}
}

func atPoint(names string, act func(t *turtle, x, y float64) (any, error)) method {
	return method{names, "x y", func(t *turtle, a *args) (any, error) {
		if x, y := a.point(); a.err == nil {
			return act(t, x, y)
		}
		return nil, a.err
	}}
}

// ignored is about the window or the speed of drawing, neither of which a cell has.
func ignored(names string) method {
	return method{names, "*", func(*turtle, *args) (any, error) { return nil, nil }}
}

func unsupported(names, why string) method {
	return method{names, "*", func(_ *turtle, a *args) (any, error) {
		return nil, errorf("%s() does not work in a cell. %s", a.method, why)
	}}
}

const (
	noEvents = "The picture is shown once it is drawn, so it hears no keys, clicks or timers. To steer the turtle, ask for a line of input"
	noShapes = "Here a turtle has the usual shapes, and can move, turn, fill, stamp and write"
)

var turtleMethods = sync.OnceValue(func() map[string]method {
	return byName([]method{
		takes("forward fd", "distance", func(t *turtle, n float64) error { return t.advance(n, nounLine) }),
		takes("back bk backward", "distance", func(t *turtle, n float64) error { return t.advance(-n, nounLine) }),
		takes("left lt", "angle", func(t *turtle, n float64) error { t.turn(t.degrees(n)); return nil }),
		takes("right rt", "angle", func(t *turtle, n float64) error { t.turn(-t.degrees(n)); return nil }),
		takes("setheading seth", "to_angle", func(t *turtle, n float64) error { t.turn(t.degrees(n) - t.heading); return nil }),
		takes("setx", "x", func(t *turtle, n float64) error { return t.moveTo(n, t.y, nounLine) }),
		takes("sety", "y", func(t *turtle, n float64) error { return t.moveTo(t.x, n, nounLine) }),
		atPoint("goto setpos setposition", func(t *turtle, x, y float64) (any, error) { return nil, t.moveTo(x, y, nounLine) }),
		atPoint("distance", func(t *turtle, x, y float64) (any, error) { return round(math.Hypot(x-t.x, y-t.y), 10), nil }),
		atPoint("towards", func(t *turtle, x, y float64) (any, error) {
			return t.angle(math.Atan2(round(y-t.y, 10), round(x-t.x, 10)) * 180 / math.Pi), nil
		}),
		does("home", func(t *turtle) { _, t.heading = t.moveTo(0, 0, nounLine), 0 }),
		does("penup pu up", func(t *turtle) { t.up = true }),
		does("pendown pd down", func(t *turtle) { t.up = false }),
		does("hideturtle ht", func(t *turtle) { t.hidden = true }),
		does("showturtle st", func(t *turtle) { t.hidden = false }),
		does("radians", func(t *turtle) { t.fullCircle = 2 * math.Pi }),
		does("begin_fill", (*turtle).beginFill),
		does("end_fill", (*turtle).endFill),
		does("stamp", (*turtle).stamp),
		does("clear", (*turtle).erase),
		does("reset", (*turtle).reset),
		tells("position pos", func(t *turtle) any { return []float64{round(t.x, 10), round(t.y, 10)} }),
		tells("xcor", func(t *turtle) any { return round(t.x, 10) }),
		tells("ycor", func(t *turtle) any { return round(t.y, 10) }),
		tells("heading", func(t *turtle) any { return t.angle(t.heading) }),
		tells("isdown", func(t *turtle) any { return !t.up }),
		tells("isvisible", func(t *turtle) any { return !t.hidden }),
		tells("filling", func(t *turtle) any { return t.filling != nil }),
		tells("clone", func(t *turtle) any { return t.hatch(t.look).number }),
		{"teleport", "x y fill_gap", teleport},
		{"degrees", "fullcircle", degrees},
		{"circle", "radius extent steps", circle},
		{"dot", "size color green blue", dot},
		{"write", "arg move align font", write},
		{"pensize width", "width", penSize},
		{"speed", "speed", speed},
		{"shape", "name", shape},
		{"shapesize turtlesize", "stretch_wid stretch_len outline", shapeSize},
		{"color", "*", bothColors},
		{"pencolor", "*", func(t *turtle, a *args) (any, error) { return t.recolor(a.values, &t.pen) }},
		{"fillcolor", "*", func(t *turtle, a *args) (any, error) { return t.recolor(a.values, &t.fill) }},
		ignored("resizemode setundobuffer"),
		unsupported("onclick ondrag onrelease", noEvents),
		unsupported("undo clearstamp clearstamps", "To take marks away, use clear()"),
		unsupported("pen", "Use penup(), pensize() and color()"),
		unsupported("tilt tiltangle settiltangle shearfactor shapetransform begin_poly end_poly get_poly get_shapepoly", noShapes),
	})
})

// The window that a program may ask about. The picture is fitted to whatever is drawn.
const windowWidth, windowHeight = 800, 600

var screenMethods = sync.OnceValue(func() map[string]method {
	resetAll := func(paper *turtle) {
		for _, t := range paper.turtles {
			t.reset()
			t.pose()
		}
	}
	return byName([]method{
		{"bgcolor", "*", paperColor},
		{"colormode", "cmode", colorMode},
		{"mode", "mode", func(_ *turtle, a *args) (any, error) {
			if a.has(0) && a.at(0) != "standard" {
				return nil, errorf("a cell has only the standard mode, in which the turtle starts facing right. Use left(90) to face up")
			}
			return "standard", nil
		}},
		does("reset resetscreen", resetAll),
		does("clear clearscreen", func(paper *turtle) { resetAll(paper); paper.erase() }),
		tells("window_width", func(*turtle) any { return windowWidth }),
		tells("window_height", func(*turtle) any { return windowHeight }),
		tells("getshapes", func(*turtle) any { return slices.Sorted(maps.Keys(outlines)) }),
		ignored("done mainloop exitonclick bye setup screensize title tracer update delay"),
		unsupported("listen onkey onkeypress onkeyrelease onclick onscreenclick ontimer", noEvents),
		unsupported("bgpic register_shape addshape getcanvas", noShapes),
		unsupported("setworldcoordinates", "The picture is fitted to whatever is drawn, so leave it out"),
	})
})

func teleport(t *turtle, a *args) (any, error) {
	x, y, up := a.numberOr(0, t.x), a.numberOr(1, t.y), t.up
	return a.then(func() {
		t.up = true
		a.err = t.moveTo(x, y, "")
		t.up = up
	})
}

func degrees(t *turtle, a *args) (any, error) {
	whole := a.numberOr(0, 360)
	if a.err == nil && whole < 1e-3 {
		return nil, errorf("degrees() needs a number above 0")
	}
	return a.then(func() { t.fullCircle = whole })
}

func circle(t *turtle, a *args) (any, error) {
	radius, turns := a.number(0), a.numberOr(1, t.fullCircle)/t.fullCircle
	// As many sides as Python's own turtle takes, so that the same points are passed.
	sides, noun := a.numberOr(2, 1+math.Floor(min(11+math.Abs(radius)/6, 59)*math.Abs(turns))), nounCircle
	switch {
	case a.err == nil && (sides < 1 || sides > MaxPoints):
		return nil, errorf("circle() can take from 1 to %d steps", MaxPoints)
	case a.has(2):
		noun = nounLine
	case math.Abs(turns) < 1:
		noun = nounArc
	}
	return a.then(func() { a.err = t.arc(radius, turns*360, int(sides), noun) })
}

func dot(t *turtle, a *args) (any, error) {
	size, in, colors := t.size+max(t.size, 4), t.pen, a.values
	if _, sized := a.at(0).(float64); sized || len(colors) > 1 || !a.has(0) {
		size, colors = a.size(0, size), colors[min(1, len(colors)):]
	}
	if a.err == nil && len(colors) > 0 {
		in, a.err = t.color(colors...)
	}
	return a.then(func() { t.draw(DrawingMark{Kind: markDot, Points: t.here(), Size: size}, in, nounDot) })
}

func write(t *turtle, a *args) (any, error) {
	const longest, pixelsPerPoint = 2000, 4.0 / 3
	text, _ := a.at(0).(string)
	align, _ := a.at(2).(string)
	align = strings.ToLower(cmp.Or(align, "left"))
	font, _ := a.at(3).([]any)
	parts := &args{method: a.method, params: []string{"", "the font's size"}, values: font}
	style, _ := parts.at(2).(string)
	size := round(parts.size(1, 8)*pixelsPerPoint, 2)
	if _, ok := rightShare[align]; !ok {
		return nil, errorf(`write() can align "left", "center" or "right"`)
	} else if len(text) > longest {
		return nil, errorf("write() takes at most %d bytes of text at a time", longest)
	}
	return parts.then(func() {
		t.draw(DrawingMark{
			Kind: markText, Points: t.here(), Size: size, Text: text, Align: align,
			Bold: strings.Contains(style, "bold"), Italic: strings.Contains(style, "italic"),
		}, t.pen, "")
		if a.at(1) == true {
			parts.err = t.moveTo(t.x+textWidth(text, size)*rightShare[align], t.y, nounLine)
		}
	})
}

func penSize(t *turtle, a *args) (any, error) {
	if !a.has(0) {
		return t.size, nil
	}
	size := a.size(0, 0)
	return a.then(func() { t.size = size })
}

var speeds = map[string]float64{"fastest": 0, "fast": 10, "normal": 6, "slow": 3, "slowest": 1}

// speed is only remembered: the trace's slider sets the pace.
func speed(t *turtle, a *args) (any, error) {
	if !a.has(0) {
		return t.speed, nil
	}
	name, _ := a.at(0).(string)
	n, named := speeds[name]
	if !named {
		if n = math.Round(a.number(0)); n < 1 || n > 10 {
			n = 0
		}
	}
	return a.then(func() { t.speed = n })
}

func shape(t *turtle, a *args) (any, error) {
	if !a.has(0) {
		return t.shape, nil
	}
	name, _ := a.at(0).(string)
	if _, ok := outlines[name]; !ok {
		return nil, errorf("there is no shape called %.40q. The shapes are %s", name, strings.Join(slices.Sorted(maps.Keys(outlines)), ", "))
	}
	t.shape = name
	return nil, nil
}

func shapeSize(t *turtle, a *args) (any, error) {
	if len(a.values) == 0 {
		return []float64{t.width, t.length, 1}, nil
	}
	width, length := a.size(0, t.width), t.length
	if a.has(0) {
		length = width
	}
	length = a.size(1, length)
	return a.then(func() { t.width, t.length = width, length })
}

// recolor sets colours, or with no values tells the first.
func (t *turtle) recolor(values []any, which ...*color) (any, error) {
	if len(values) == 0 {
		return t.told(*which[0]), nil
	}
	in, err := t.color(values...)
	if err != nil {
		return nil, err
	}
	for _, one := range which {
		*one = in
	}
	return nil, nil
}

func bothColors(t *turtle, a *args) (any, error) {
	switch len(a.values) {
	case 0:
		return []any{t.told(t.pen), t.told(t.fill)}, nil
	case 2:
		if _, err := t.recolor(a.values[:1], &t.pen); err != nil {
			return nil, err
		}
		return t.recolor(a.values[1:], &t.fill)
	}
	return t.recolor(a.values, &t.pen, &t.fill)
}

func paperColor(paper *turtle, a *args) (any, error) {
	if len(paper.marks) == 0 {
		paper.fill = color{hex: "#ffffff", name: "white"}
	}
	told, err := paper.recolor(a.values, &paper.fill)
	if err == nil && told == nil {
		paper.erase()
		paper.draw(DrawingMark{Kind: markPaper}, paper.fill, "")
	}
	return told, err
}

func colorMode(paper *turtle, a *args) (any, error) {
	if !a.has(0) {
		return paper.colorMode(), nil
	}
	mode := a.number(0)
	if mode != 1 && mode != 255 {
		return nil, errorf("colormode() takes 1 or 255")
	}
	paper.bytes = mode == 255
	return nil, nil
}
