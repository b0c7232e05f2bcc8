"""Calls repr() so that the program cannot tell.

A __repr__ is the program's code, and may count its calls, print, or use up an iterator. So it runs watched,
and is abandoned before it does anything but read. This keeps a trace honest. It confines nothing: the sandbox does.
"""

import collections
import dis
import functools
import gc
import sys
import types

FILE = "cell.py"
MOST_OBJECTS, MOST_LINES = 5000, 5000

ATOMS = {id(kind) for kind in (type(None), bool, int, float, complex, str, bytes, range)}
# The standard library's ways into writing a value. What they do on the way is trusted, and so is the alarm.
WRITERS = {"__repr__", "__str__", "__format__", "wrapper", "on_alarm"}
READING_FUNCTIONS = set(
    """abs all any ascii bin callable chr dir divmod format getattr hasattr hash hex id isinstance issubclass iter
    len max min next oct ord pow repr round sorted sum vars""".split()
)
READING_METHODS = set(
    """copy count difference get index intersection isoformat issubset issuperset items keys quantize strftime tolist
    total_seconds union values __contains__ __format__ __getattribute__ __getitem__ __iter__ __new__ __repr__""".split()
)
# A handler would run on, unwatched, after a refusal.
HANDLERS = {"PUSH_EXC_INFO", "SETUP_FINALLY", "SETUP_WITH"}
WRITES = {"STORE_GLOBAL", "STORE_SUBSCR", "STORE_SLICE", "DELETE_GLOBAL", "DELETE_SUBSCR", "DELETE_ATTR", "DELETE_DEREF", "IMPORT_NAME"}


# These read a class or an instance without going through any method that the program could have written.
def class_name(kind):
    return type.__dict__["__name__"].__get__(kind)


def class_attributes(kind):
    return type.__dict__["__dict__"].__get__(kind)


def ancestry(kind):
    return type.__dict__["__mro__"].__get__(kind)


def inherited(kind, name):
    for base in ancestry(kind):
        if name in class_attributes(base):
            return class_attributes(base)[name]


def is_own_class(kind):
    module = class_attributes(kind).get("__module__")
    return type(module) is str and module == "__main__"


def instance_dict(value):
    slot = inherited(type(value), "__dict__")
    if type(slot) is types.GetSetDescriptorType or type(slot) is types.MemberDescriptorType:
        return slot.__get__(value)
    return {}


@functools.lru_cache(None)
def changed_locals(code, own):
    """Names the locals whose objects code changes, as by x += y or x.a = y. It is None if code may change anything else."""
    names = set()
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    # A jump to itself starts no line, so it could not be counted.
    if any("JUMP" in step.opname and step.argval == step.offset for step in steps):
        return None
    for before, step, after in zip(steps, steps[1:], steps[2:]):
        if step.opname in WRITES or own and step.opname in HANDLERS or step.opname == "STORE_DEREF" and step.argval in code.co_freevars:
            return None
        if step.opname == "STORE_ATTR":
            if "LOAD_FAST" not in before.opname:
                return None
            # One instruction may stand for two, and then has two names.
            names.add(before.argval[-1] if type(before.argval) is tuple else before.argval)
        elif step.opname.startswith("INPLACE_") or step.opname == "BINARY_OP" and step.argrepr.endswith("="):
            names.add(after.argval[0] if type(after.argval) is tuple else after.argval)
    return names


class Refused(BaseException):
    pass


class Guard:
    """Serves one step of a trace, during which the program stands still."""

    def __init__(self):
        # existing holds, by id, what the program already had. Anything else is a __repr__'s own to change.
        self.existing, self.classes, self.defaultdicts = {}, {}, []
        # The rest last for one call. inner is the code of functions made during it, whose closures are new.
        self.lines, self.trusted, self.inner, self.found_iterator = 0, set(), set(), False

    def call(self, read, value):
        """Returns read(value), or None if that cannot be had quickly and with nothing changed."""
        trace, profile, collecting = sys.gettrace(), sys.getprofile(), gc.isenabled()
        self.lines, self.trusted, self.inner, self.found_iterator = 0, set(), set(), False
        # A collection would run the program's finalizers under the watch.
        gc.disable()
        try:
            self.explore([value])
            return sys.call_tracing(self.watched, (read, value))
        except BaseException:
            return None
        finally:
            sys.setprofile(profile)
            sys.settrace(trace)
            # Reading a missing key adds it, with no call to refuse.
            for table, size in self.defaultdicts:
                while dict.__len__(table) > size:
                    dict.popitem(table)
            if collecting:
                gc.enable()

    def watched(self, read, value):
        self.trusted.add(sys._getframe())
        try:
            sys.settrace(self.on_call)
            sys.setprofile(self.on_builtin)
            return read(value)
        finally:
            sys.setprofile(None)
            sys.settrace(None)
            self.trusted.clear()

    def explore(self, values):
        """Notes all the data that values lead to."""
        found, size, iterator = {}, 0, False
        while values:
            value = values.pop()
            kind = type(value)
            size += 1 + (len(value) // 100 if kind is str or kind is bytes else 0)
            if size + len(values) > MOST_OBJECTS:
                raise Refused
            if id(kind) in ATOMS or id(value) in found or id(value) in self.existing:
                continue
            found[id(value)] = value
            if issubclass(kind, type):
                self.classes.update((id(base), base) for base in ancestry(value) if is_own_class(base))
            elif type(inherited(kind, "__next__")) is types.WrapperDescriptorType or inherited(kind, "cache_clear"):
                iterator = True
            elif kind is types.FunctionType:
                values += [value.__defaults__, value.__kwdefaults__, value.__dict__]
            elif not issubclass(kind, (types.ModuleType, types.FrameType)):
                if issubclass(kind, collections.defaultdict):
                    self.defaultdicts.append((value, dict.__len__(value)))
                if inherited(kind, "__dict__"):
                    values.append(instance_dict(value))
                values += gc.get_referents(value)
        # Reading an iterator or a cached function changes it, and that cannot be seen coming.
        if iterator:
            self.found_iterator = True
        else:
            self.existing.update(found)

    def count(self):
        self.lines += 1
        if self.lines > MOST_LINES:
            raise Refused

    def on_call(self, frame, event, _):
        code = frame.f_code
        own = code.co_filename == FILE
        self.count()
        if not own and (frame.f_back in self.trusted or code.co_name in WRITERS):
            self.trusted.add(frame)
            return None
        if changed_locals(code, own) is None:
            raise Refused
        if code not in self.inner:
            self.explore([frame.f_locals.get(name) for name in code.co_freevars])
        self.inner.update(constant for constant in code.co_consts if type(constant) is types.CodeType)
        self.explore([frame.f_globals.get(name) for name in code.co_names])
        self.explore([class_attributes(kind).get(name) for kind in self.classes.values() for name in (code.co_name, *code.co_names)])
        if self.found_iterator:
            raise Refused
        return self.on_line

    def on_line(self, frame, event, _):
        self.count()
        changed = changed_locals(frame.f_code, frame.f_code.co_filename == FILE)
        if any(id(frame.f_locals.get(name)) in self.existing for name in changed):
            raise Refused
        return self.on_line

    def on_builtin(self, frame, event, function):
        if event != "c_call" or frame in self.trusted:
            return
        owner, name = function.__self__, function.__name__
        if type(owner) is types.ModuleType:
            reads = owner.__name__ in ("math", "cmath") or owner.__name__ == "builtins" and name in READING_FUNCTIONS
        else:
            scratch = issubclass(type(owner), (list, set, collections.deque)) and id(owner) not in self.existing
            reads = scratch or name in READING_METHODS or issubclass(type(owner), (str, bytes, int, float, tuple))
        if not reads:
            raise Refused
