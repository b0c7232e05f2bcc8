package runner

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"glassbox/internal/feature/cell/turtle"
)

func TestBothLanguagesDrawTheSamePictureStepByStep(t *testing.T) {
	t.Parallel()
	python := run(t, Python, `from turtle import *
color("dark blue", (1, 0.5, 0))
begin_fill()
fd(100)
left(90); forward(50)
end_fill()
pu(); goto((-20, 0))
write("<b>", align="center", font=("Arial", 12, "bold"))
pendown(); circle(10)
done()`, true)
	js := run(t, JavaScript, `const t = new Turtle();
t.color("dark blue", [1, 0.5, 0]);
t.beginFill();
t.fd(100);
t.left(90), t.forward(50);
t.end_fill();
t.penUp(), t.goTo([-20, 0]);
t.write("<b>", false, "center", ["Arial", 12, "bold"]);
t.penDown(), t.circle(10);
t.done();`, true)
	if !python.Success || !js.Success {
		t.Fatalf("got %+v and %+v", python.Error, js.Error)
	}
	var got []string
	for _, m := range python.Drawing.Marks {
		got = append(got, fmt.Sprint(m.Kind, " ", m.Color, " ", m.Points[:min(6, len(m.Points))], " after line ", python.Trace.Steps[m.From-2].Line, m.Text))
	}
	want := []string{
		"fill #ff8000 [0 0 100 0 100 50] after line 6", "line #00008b [0 0 100 0] after line 4", "line #00008b [100 0 100 50] after line 5",
		"text #00008b [-20 0] after line 8<b>", "line #00008b [-20 0 -21.15 4.65 -24.32 8.23] after line 9",
	}
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(python.Drawing.Marks, js.Drawing.Marks) || !python.Drawing.Sound() {
		t.Errorf("got %q\nand in JavaScript %+v", got, js.Drawing.Marks)
	}
	const described = "A drawing: 2 straight lines in dark blue; 1 circle in dark blue; 1 filled shape in #ff8000; the text “<b>”. It reaches from (-40, -10) to (100, 50). The turtle ends at (-20, 0), heading 90°."
	if python.Drawing.Description != described || len(python.Trace.Variables) != 0 {
		t.Errorf("got %s\nand the variables %v", python.Drawing.Description, python.Trace.Variables)
	}
}

func TestAModuleIsShownByItsNameAlone(t *testing.T) {
	t.Parallel()
	var got []string
	for _, v := range run(t, Python, "import turtle, random, sys", true).Trace.Variables {
		got = append(got, v.Value)
	}
	if want := []string{"<module 'turtle'>", "<module 'random'>", "<module 'sys'>"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

// The positions and headings are what Python's own turtle gives.
func TestPythonsTurtleAnswersAsTheRealOneDoes(t *testing.T) {
	t.Parallel()
	got := run(t, Python, `import turtle
wn = turtle.Screen()
wn.setup(width=400, height=300); wn.title("x"); wn.bgcolor("lightgreen"); wn.tracer(0)
class Pet(turtle.Turtle):
    def hop(self): self.forward(distance=30)
t, u = Pet(shape="turtle"), turtle.Pen()
t.speed("fastest"); t.rt(45); t.hop(); t.circle(-40, 100); t.bk(5)
print(t.pos(), t.heading(), round(t.towards(u), 3), round(t.distance(0, 0), 3), u.xcor(), t.speed(), t.shape())
u.goto(t.pos() * 2); u.seth(-90); u.circle(20, steps=3); c = u.clone(); u.home()
turtle.colormode(255); c.color(255, 0, 0); c.fillcolor("DarkOrange2")
print(c.position(), c.heading(), c.color(), u.pos(), u.isdown(), u.pensize(), wn.bgcolor())
try: t.color("blurple")
except turtle.TurtleGraphicsError: print("no such colour")
wn.exitonclick()`, true)
	const want = "(19.97,-79.40) 215.0 104.117 81.868 0.0 0 turtle\n(39.94,-158.79) 270.0 ((255, 0, 0), 'DarkOrange2') (0.00,0.00) True 1 lightgreen\nno such colour\n"
	if got.Output != want {
		t.Errorf("got %q, %+v", got.Output, got.Error)
	}
}

func TestATurtlesMistakesAreNamedAndItsDrawingIsKept(t *testing.T) {
	t.Parallel()
	r := patient(t)
	for _, c := range []struct {
		language   Language
		code, says string
	}{
		{Python, `turtle.forward("50")`, `"50" is text`},
		{Python, `turtle.onkey(print, "Up")`, "onkey() does not work in a cell"},
		{Python, `turtle.color(255, 0, 0)`, "colormode(255)"},
		{Python, `turtle.forward(1e9); print("went on")`, "from the middle"},
		{JavaScript, `turtle.color("url(#x)")`, "no colour called"},
		{JavaScript, `turtle.forward(0 / 0)`, "needs a number for distance"},
		{JavaScript, `turtle.forward()`, "needs a number for distance"},
		{JavaScript, `turtle.left(1, 2)`, "too many values"},
		{JavaScript, `for (;;) turtle.circle(500)`, "passed the limit"},
		{JavaScript, `for (;;) new Turtle()`, "passed the limit"},
	} {
		start := map[Language]string{Python: "import turtle; ", JavaScript: ""}[c.language]
		got := runOn(t, r, c.language, start+"turtle.forward(10)\n"+c.code, true)
		if e := got.Error; e == nil || e.Line != 2 || !strings.Contains(e.Message, c.says) || got.Output != "" || got.Drawing.Marks[0].Points[2] != 10 || !got.Drawing.Sound() {
			t.Errorf("%s gave %+v, %q", c.code, e, got.Output)
		}
	}
}

func TestWhatIsClearedStaysInEarlierStepsAndCostsNothingAfterTheTrace(t *testing.T) {
	t.Parallel()
	got := run(t, JavaScript, fmt.Sprintf("turtle.dot()\nfor (let i = 0; i < %d; i++) {\n  turtle.clear();\n  turtle.circle(500);\n}", turtle.MaxPoints/50), true)
	marks := got.Drawing.Marks
	if !got.Success || marks[0].From != 2 || marks[0].Until <= 2 || marks[len(marks)-1].From != MaxSteps+1 || !strings.Contains(got.Drawing.Description, "drawing: 1 circle in black.") {
		t.Errorf("got %+v, %+v and %s", got.Error, marks[0], got.Drawing.Description)
	}
}
