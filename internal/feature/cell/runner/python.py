"""The Python child. It reads a job and writes reports, as protocol.go describes them.

It runs as one module with the other Python files here, which come before it.
"""

import io
import json
import os
import resource
import signal
import sys
import time
import types

GENERATOR, COROUTINE = 0x20, 0x80 | 0x200

parent, decode = open(0, "rb", closefd=False), json.JSONDecoder().decode
job = json.loads(parent.readline())
reports = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
# The program shares these modules, and may replace what is in them.
encode, leave, clock, sleep = json.JSONEncoder(separators=(",", ":")).encode, os._exit, time.monotonic, time.sleep


def send(**report):
    line = encode(report).encode() + b"\n"
    # The alarm's handler sends too, and must not start in the middle of a line.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    reports.write(line)
    reports.flush()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    return len(line)


def finish(kind=None, message="", line=0, doing="", **more):
    signal.setitimer(signal.ITIMER_REAL, 0)
    send(done=True, error=kind and {"kind": kind, "message": message[:2000], "line": line or 0}, doing=doing, **more)
    leave(0)


class Output(io.TextIOBase):
    encoding = "utf-8"

    def write(self, text):
        if not isinstance(text, str):
            raise TypeError("write() argument must be str, not " + type(text).__name__)
        for start in range(0, len(text), 1 << 14):
            send(output=text[start : start + (1 << 14)])
        return len(text)


UNNUMBERED = (type(None), int, float, complex, str, bytes, range, type, types.FunctionType, types.ModuleType)


class Tracer:
    def __init__(self, top, program):
        self.top, self.top_names = top, program.co_names
        self.indexes = {"frames": {}, "scopes": {}, "variables": {}}
        self.unsent, self.numbers, self.values = {}, {}, Values()
        self.steps = self.bytes = self.seconds = 0
        self.cut = False
        # Python reports leaving a frame by a yield or an error as a return, and resuming as a call.
        self.raising = None

    def index(self, table, **entry):
        known, key = self.indexes[table], repr(entry)
        if key not in known:
            known[key] = len(known)
            self.unsent.setdefault(table, []).append(entry)
        return known[key]

    def variables(self, pairs, code_names):
        pairs = own_first(with_class_attributes(pairs), code_names)
        indexes = []
        for name, value in pairs[: job["variables"]]:
            entry = {"name": name, "value": self.values.text(value)}
            if not issubclass(type(value), UNNUMBERED):
                entry["object"] = self.numbers.setdefault(id(value), len(self.numbers) + 1)
            indexes.append(self.index("variables", **entry))
        if len(pairs) > len(indexes):
            indexes.append(self.index("variables", name="…", value="%d more" % (len(pairs) - len(indexes))))
        return indexes

    def own(self, frame, closure=False):
        if frame.f_locals is self.top:
            return []
        code = frame.f_code
        return self.variables((p for p in frame.f_locals.items() if (p[0] in code.co_freevars) == closure), code.co_names)

    def record(self, event, frame=None, note=""):
        if self.cut:
            return
        # Recording may take a quarter of the program's time.
        if self.steps == job["steps"] or self.bytes > job["bytes"] or self.seconds > job["timeMs"] / 4000:
            self.cut = True
            sys.settrace(None)
            send(cut=True)
            return
        step, scopes, calls = {"event": event, "note": note}, [], own_calls(frame)
        if frame:
            step["line"] = frame.f_lineno or 0
            outer = getattr(frame.f_code, "co_qualname", "").rpartition(".<locals>")[0].rpartition(".")[2]
            scopes = [("local", name_of(frame), self.own(frame)), ("closure", outer, self.own(frame, closure=True))]
        scopes.append(("global", "", self.variables(without_turtle_names(self.top.items()), self.top_names)))
        shown = calls[: job["frames"]]
        step["stack"] = [self.index("frames", name=name_of(f), line=f.f_lineno or 0, variables=self.own(f)) for f in shown]
        step["moreFrames"] = len(calls) - len(shown)
        step["scopes"] = [self.index("scopes", kind=k, name=n, variables=v) for k, n, v in scopes if v]
        self.steps += 1
        self.bytes += send(step=step, **self.unsent)
        self.unsent = {}

    def __call__(self, frame, event, arg):
        if self.cut or frame.f_code.co_filename != FILE:
            return None
        self.carefully(self.observe, frame, event, arg)
        return self

    def aside(self, event, frame, note=""):
        """Records a step from inside a built-in that the program has called."""
        if self.steps:
            self.carefully(self.record, event, frame, note)

    def carefully(self, record, *args):
        # Recording takes frames and must not be what overflows the stack.
        limit, began = sys.getrecursionlimit(), clock()
        sys.setrecursionlimit(limit + 200)
        try:
            record(*args)
        finally:
            self.values, self.seconds = Values(), self.seconds + clock() - began
            try:
                sys.setrecursionlimit(limit)
            except RecursionError:
                pass

    def observe(self, frame, event, arg):
        name, code, brief = name_of(frame), frame.f_code, self.values.brief
        top, raising, self.raising = name == "(program)", self.raising, None
        if event == "line":
            self.record("line", frame)
        elif event == "exception":
            self.raising = id(frame)
            if not issubclass(arg[0], (StopIteration, StopAsyncIteration, GeneratorExit)):
                self.record("throw", frame, "%s is raised in %s" % (brief(arg[1]), "the program" if top else name))
        elif top:
            pass
        elif event == "call" and code.co_flags & (GENERATOR | COROUTINE) and frame.f_lineno != code.co_firstlineno:
            self.record("resume", frame, name + " resumes")
        elif event == "call":
            self.record("call", frame, name + " starts")
        elif raising == id(frame):
            pass
        elif code.co_flags & (GENERATOR | COROUTINE) and not returning(frame):
            self.record("pause", frame, name + (" pauses and yields " + brief(arg) if code.co_flags & GENERATOR else " pauses"))
        else:
            self.record("return", frame, "%s returns %s" % (name, brief(arg)))


def returning(frame):
    import opcode

    return opcode.opname[frame.f_code.co_code[frame.f_lasti]] in ("RETURN_VALUE", "RETURN_CONST")


def name_of(frame):
    return "(program)" if frame.f_code.co_name == "<module>" else frame.f_code.co_name


class Sleep:
    """Stands in for time.sleep, to count how long the program has spent in it."""

    __name__, seconds, since = "sleep", 0, None

    def __call__(self, seconds):
        if tape.replaying():
            seconds = min(seconds, 0)
        self.since = clock()
        try:
            sleep(seconds)
        finally:
            self.seconds, self.since = self.total(), None

    def __repr__(self):
        return repr(sleep)

    def total(self):
        return self.seconds + (clock() - self.since if self.since else 0)


tape = Tape(job["clock"])
counted_sleep, cpu_time = Sleep(), time.process_time
cpu_at_start = cpu_time()


def own_calls(frame):
    """Lists the program's calls on the stack, innermost first."""
    calls = []
    while frame:
        if frame.f_code.co_filename == FILE:
            calls.append(frame)
        frame = frame.f_back
    return calls


def on_alarm(_, frame):
    calls, module = own_calls(frame), frame.f_globals.get("__name__")
    doing = ""
    if counted_sleep.total() > job["timeMs"] / 2000:
        doing = "sleeping"
    elif module == "selectors":
        doing = "awaiting"
    # A wait inside a built-in has no frame, but uses under a hundredth of the time.
    elif module in ("threading", "queue") or cpu_time() - cpu_at_start < job["timeMs"] / 100000:
        doing = "blocked"
    elif module == "re":
        doing = "matching"
    elif len(calls) > len({call.f_code for call in calls}):
        doing = "recursing"
    finish("time", line=calls and calls[0].f_lineno, doing=doing)


def exit_with(status, line):
    if status is None or isinstance(status, int) and status == 0:
        return ()
    if isinstance(status, int):
        return "exit", "The program exited with status %d." % status, line
    return "exit", "The program exited with the message: %s" % (status,), line


def exit_at_once(status):
    calls = own_calls(sys._getframe())
    finish(*exit_with(status, calls and calls[0].f_lineno))


def refuse_processes(event, _):
    if event in ("os.fork", "os.forkpty", "os.exec", "os.system", "os.posix_spawn", "subprocess.Popen"):
        raise PermissionError("a cell cannot start other programs")


def confine():
    try:
        with open("/proc/self/statm") as sizes:
            most = int(sizes.read().split()[0]) * resource.getpagesize() + job["heap"]
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
    except OSError:
        pass  # Only Linux has both the file and a limit that holds.
    seconds = 4 * job["timeMs"] // 1000 + 1
    for limit, most in ((resource.RLIMIT_CPU, seconds), (resource.RLIMIT_FSIZE, 1 << 20), (resource.RLIMIT_NPROC, 0), (resource.RLIMIT_CORE, 0)):
        resource.setrlimit(limit, (most, most))
    os.environ.clear()
    sys.addaudithook(refuse_processes)
    signal.signal(signal.SIGALRM, on_alarm)
    signal.setitimer(signal.ITIMER_REAL, job["timeMs"] / 1000)


def failure(error):
    line, step = 0, error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == FILE:
            line = step.tb_lineno
        step = step.tb_next
    if isinstance(error, SystemExit):
        return exit_with(error.code, line)
    if isinstance(error, MemoryError):
        return "memory", "", line
    if isinstance(error, RecursionError):
        return "recursion", "RecursionError: maximum recursion depth exceeded", line
    return "exception", ": ".join(filter(None, (type(error).__name__, str(error)))), line


def main():
    confine()
    keyboard = Keyboard(tape)
    sys.stdin, sys.stdout, sys.stderr = keyboard, Output(), Output()
    sys.path[:] = filter(None, sys.path)
    sys.argv = [FILE]
    try:
        program = compile(job["code"], FILE, "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        finish("syntax", "%s: %s" % (type(error).__name__, getattr(error, "msg", error)), getattr(error, "lineno", 0))

    # Python's site module, which is not loaded, would have added these two.
    __builtins__.exit = __builtins__.quit = sys.exit
    time.sleep, os._exit = counted_sleep, exit_at_once
    builtins.input, sys.__stdin__ = Builtin(input, keyboard.input), keyboard
    sys.meta_path.insert(0, TurtleFinder())
    if job["mayAsk"]:
        seed_chance()
        record_clocks(tape)
    sys.modules["__cell__"], sys.modules["__main__"] = sys.modules["__main__"], types.ModuleType("__main__")
    top = vars(sys.modules["__main__"])
    tracer, outcome, spare = Tracer(top, program), (), bytearray(2 << 20)
    keyboard.tracer = tracer
    try:
        sys.settrace(tracer if job["trace"] else None)
        exec(program, top)
        sys.settrace(None)
    except BaseException as error:
        sys.settrace(None)
        del spare  # Makes room to report a full heap.
        outcome = failure(error)
    if tracer.steps:
        tracer.record("end")
    finish(*outcome)


main()
