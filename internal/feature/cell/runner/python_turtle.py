"""The module turtle, whose every call is passed on to the Go package of that name."""

import math
import sys

PLAIN_TURTLE, SCREEN = 0, -1


class TurtleFinder:
    """Makes the module when it is first imported."""

    def find_spec(self, name, path=None, target=None):
        return type(sys.__spec__)(name, self) if name == "turtle" else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        names = turtle_names()
        for value in names.values():
            if isinstance(value, type):
                value.__module__, value.__qualname__ = "turtle", value.__name__
        vars(module).update(names, __all__=list(names))


def turtle_names():
    words = job["turtle"]

    class TurtleGraphicsError(Exception):
        pass

    class Terminator(Exception):
        pass

    class Vec2D(tuple):
        def __new__(cls, x, y):
            return tuple.__new__(cls, (x, y))

        def __add__(self, other):
            return Vec2D(self[0] + other[0], self[1] + other[1])

        def __sub__(self, other):
            return Vec2D(self[0] - other[0], self[1] - other[1])

        def __mul__(self, by):
            return self[0] * by[0] + self[1] * by[1] if isinstance(by, Vec2D) else Vec2D(self[0] * by, self[1] * by)

        __rmul__ = __mul__

        def __neg__(self):
            return self * -1

        def __abs__(self):
            return math.hypot(*self)

        def __repr__(self):
            return "(%.2f,%.2f)" % self

    def simple(value, depth=0):
        if isinstance(value, Turtle):
            return value.position()
        if isinstance(value, (tuple, list)) and depth < 2:
            return [simple(part, depth + 1) for part in value[:9]]
        if isinstance(value, str):
            return value[:4000]
        if value is None or isinstance(value, bool):
            return value
        return float(value) if hasattr(value, "__float__") and math.isfinite(value) else {}

    def frozen(value):
        return tuple(map(frozen, value)) if type(value) is list else value

    def call(to, name, args=(), named={}):
        args, frame = [simple(value) for value in args], sys._getframe()
        while frame and frame.f_code.co_filename != FILE:
            frame = frame.f_back
        waits = bool(named) or name not in words["moves"] or any(type(value) is not float for value in args)
        named = {key: simple(value) for key, value in named.items()}
        send(turtle={"to": to, "name": name, "args": args, "named": named, "line": frame and frame.f_lineno, "waits": waits})
        reply = decode(parent.readline().decode()) if waits else {}
        if "error" in reply:
            raise TurtleGraphicsError(reply["error"])
        return reply.get("value")

    def numbered(number):
        made = object.__new__(Turtle)
        made.__number__ = number
        return made

    forms = dict.fromkeys(("xcor", "ycor", "heading", "towards", "distance"), float)
    forms.update(dict.fromkeys(("pos", "position"), lambda pair: Vec2D(*map(float, pair))), clone=numbered, getshapes=list)

    def method(name):
        def passed_on(self, *args, **named):
            return forms.get(name, frozen)(call(self.__number__, name, args, named))

        passed_on.__name__ = passed_on.__qualname__ = name
        return passed_on

    class TurtleScreen:
        __number__ = SCREEN

        def textinput(self, title, prompt):
            try:
                return input(str(prompt).rstrip() + " ")
            except EOFError:
                return None

        def numinput(self, title, prompt, default=None, minval=None, maxval=None):
            while True:
                text = self.textinput(title, prompt)
                if text is None:
                    return None
                try:
                    number = float(text.strip() or default)
                except (TypeError, ValueError):
                    print("That is not a number.")
                    continue
                if minval is not None and number < minval:
                    print("The least is %s." % minval)
                elif maxval is not None and number > maxval:
                    print("The most is %s." % maxval)
                else:
                    return number

    screen = TurtleScreen()

    class Turtle:
        def __init__(self, shape="classic", undobuffersize=None, visible=True):
            self.__number__ = call(SCREEN, "Turtle")
            call(self.__number__, "shape", [shape])
            if not visible:
                call(self.__number__, "hideturtle")

        def write(self, arg, move=False, align="left", font=("Arial", 8, "normal")):
            call(self.__number__, "write", [str(arg), bool(move), align, font])

        def getscreen(self):
            return screen

        def getturtle(self):
            return self

        getpen = getturtle

    Turtle.screen = screen
    names = {}
    # Where both have a name, as with clear, the module's is the turtle's.
    for owner, listed in ((screen, words["screen"]), (numbered(PLAIN_TURTLE), words["turtle"])):
        kind = type(owner)
        for name in listed:
            if name not in vars(kind):
                setattr(kind, name, method(name))
        names.update((name, getattr(owner, name)) for name in vars(kind) if name[0] != "_" and name != "screen")
    names.update((kind.__name__, kind) for kind in (Turtle, TurtleScreen, Vec2D, TurtleGraphicsError, Terminator))
    return dict(names, Pen=Turtle, Screen=lambda: screen)


def without_turtle_names(pairs):
    """from turtle import * brings over a hundred, which would crowd out the program's own."""
    module = sys.modules.get("turtle")
    names = vars(module) if type(module) is type(sys) else {}
    return (pair for pair in pairs if names.get(pair[0], names) is not pair[1]) if names else pairs


