"""The keyboard, and the chance and clock that bring a program back to its question. input.go says how."""

import builtins
import io
import os
import sys
import time


class Builtin:
    """Stands in for a built-in function, which unlike a def does not become a method when a class holds it."""

    def __init__(self, real, instead):
        self.__name__, self.real, self.instead = real.__name__, real, instead

    def __call__(self, *args, **named):
        return self.instead(*args, **named)

    def __repr__(self):
        return repr(self.real)


class Tape:
    """The microseconds since the program first began. See tape in input.go."""

    def __init__(self, readings):
        self.readings, self.at, self.used, self.zero = readings, 0, 0, clock()

    def replaying(self):
        return self.at < len(self.readings)

    def read(self):
        readings = self.readings
        if self.replaying():
            value, self.used = readings[self.at], self.used + 1
            if self.used >= readings[self.at + 1]:
                self.at, self.used = self.at + 2, 0
            return value
        now = int((clock() - self.zero) * 1e6)
        if readings and now - readings[-2] <= len(readings) // 2000 * 1000:
            readings[-1] += 1
        else:
            readings += now, 1
            self.at = len(readings)
        return readings[-2]

    def go_on_from(self, micros):
        self.zero = clock() - micros / 1e6


def record_clocks(tape):
    for name, start in (("time", job["startMs"] * 1000), ("monotonic", 0), ("perf_counter", 0)):
        setattr(time, name, Builtin(getattr(time, name), lambda start=start: (start + tape.read()) / 1e6))
        setattr(time, name + "_ns", Builtin(getattr(time, name + "_ns"), lambda start=start: (start + tape.read()) * 1000))
    now, localtime, strftime, asctime = time.time, time.localtime, time.strftime, time.asctime
    for real in (localtime, time.gmtime, time.ctime):
        setattr(time, real.__name__, Builtin(real, lambda at=None, real=real: real(now() if at is None else at)))
    time.strftime = Builtin(strftime, lambda form, at=None: strftime(form, localtime(now()) if at is None else at))
    time.asctime = Builtin(asctime, lambda at=None: asctime(localtime(now()) if at is None else at))
    # datetime then uses its Python version, which asks the time module.
    sys.modules["_datetime"] = sys.modules["_zoneinfo"] = None


def seed_chance():
    import random

    source, seed = random.Random(job["seed"]), random.Random.seed
    os.urandom = random._urandom = Builtin(os.urandom, source.randbytes)
    random.Random.seed = lambda self, a=None, version=2: seed(self, source.getrandbits(128) if a is None else a, version)
    random.seed = random._inst.seed
    random.seed()


class Keyboard(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, tape):
        self.tape, self.tracer, self.taken, self.rest, self.real_input = tape, None, 0, "", builtins.input

    def readable(self):
        return True

    def take(self, question="", to_the_end=False):
        """Returns the next line with its newline, or nothing at the end. If there is none yet, the program ends here."""
        if self.rest:
            line, self.rest = self.rest, ""
            return line
        send(question=question[: 1 << 17])
        asked, frame = self.tape.read(), next(iter(own_calls(sys._getframe())), None)
        line, note = "", "input() finds that the input has ended"
        if self.taken < len(job["input"]):
            line = job["input"][self.taken] + "\n"
            note = "input() reads " + shortened(repr(line[:-1]), LONGEST_NOTE)
        elif not job["ended"] and not (to_the_end and job["piped"]):
            self.tracer.aside("end", frame)
            finish("input", line=frame and frame.f_lineno, clock=self.tape.readings)
        else:
            job["ended"] = True
        self.tracer.aside("input", frame, note)
        send(read=True)
        self.tape.go_on_from(asked + 1000 * sum(job["waitsMs"][self.taken : self.taken + 1]))
        self.taken += 1
        return line

    def input(self, prompt=""):
        if sys.stdin is not self:
            return self.real_input(prompt)
        line = self.take(str(prompt))
        if not line:
            raise EOFError("EOF when reading a line")
        return line[:-1]

    def readline(self, size=-1):
        line = self.take()
        if size is not None and size >= 0:
            line, self.rest = line[:size], line[size:]
        return line

    def __next__(self):
        line = self.take(to_the_end=True)
        if not line:
            raise StopIteration
        return line

    def read(self, size=-1):
        return "".join(self) if size is None or size < 0 else self.readline(size)


