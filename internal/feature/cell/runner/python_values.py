"""Writes a value as repr() does, on one line, reading no more of a large one than it must.

It differs from repr() in two ways.
Memory addresses and the paths of modules are left out, and an object with no __repr__ shows its attributes.
"""

import array
import collections
import itertools
import re
import sys
import types

LONGEST, LONGEST_NOTE, DEEPEST = 1000, 160, 30
NUMBERS = {id(int), id(float), id(bool)}
ADDRESS = re.compile(r" at 0x[0-9a-f]+(?=[>;])")
# What the standard library keeps in a class of the program's, as for an Enum, an ABC or a NamedTuple.
BOOKKEEPING = re.compile(r"_\w+_|_abc_impl|_fields|_field_defaults|_is_protocol|_is_runtime_protocol")


def is_shown(name):
    return type(name) is str and name.isidentifier() and not (name.startswith("__") and name.endswith("__"))


def with_class_attributes(pairs):
    """Gives the program's variables, and after each of its classes the data that the instances share."""
    for name, value in pairs:
        if not is_shown(name):
            continue
        yield name, value
        if issubclass(type(value), type) and is_own_class(value):
            for key, held in list(class_attributes(value).items()):
                if is_shown(key) and not BOOKKEEPING.fullmatch(key) and not inherited(type(held), "__get__"):
                    yield "%s.%s" % (name, key), held


def own_first(pairs, code_names):
    """Moves what was imported to the end. The names that a piece of code uses include those of the modules that it imports."""
    modules = [vars(m) for m in map(sys.modules.get, filter("__main__".__ne__, code_names)) if type(m) is types.ModuleType]

    def imported(pair):
        name, value = pair
        return issubclass(type(value), types.ModuleType) or any(name in m and m[name] is value for m in modules)

    return sorted(pairs, key=imported)


def attributes(value):
    for kind in reversed(ancestry(type(value))):
        for name, slot in class_attributes(kind).items() if "__slots__" in class_attributes(kind) else ():
            if type(slot) is types.MemberDescriptorType:
                try:
                    yield name, slot.__get__(value)
                except AttributeError:
                    pass  # The slot is not filled yet.
    yield from (pair for pair in dict.items(instance_dict(value)) if is_shown(pair[0]))


def shortened(text, most):
    return text if len(text) <= most else text[: most - 1] + "…"


class Values:
    """Serves one step of a trace, in which a value can stand in many frames."""

    def __init__(self):
        self.guard, self.texts, self.open, self.room = Guard(), {}, [], 0

    def text(self, value):
        if id(value) not in self.texts:
            self.room = LONGEST
            try:
                text = self.write(value)
            except Exception:
                text, self.open = "<%s object>" % class_name(type(value)), []
            self.texts[id(value)] = shortened(text.replace("\n", " "), LONGEST)
        return self.texts[id(value)]

    def brief(self, value):
        return shortened(self.text(value), LONGEST_NOTE)

    def write(self, value):
        room = self.room
        text = self.whole(value) or self.in_parts(value)
        self.room = room - len(text)
        return text

    def whole(self, value):
        """Writes a value that is not taken apart, and returns None for one that is."""
        kind = type(value)
        if kind is str or kind is bytes or kind is bytearray or kind is array.array:
            return repr(value[:LONGEST])
        if kind is int and value.bit_length() > 14000:
            return "<an int of about %d digits>" % (value.bit_length() * 0.30103)
        if id(kind) in ATOMS or kind is type:
            return repr(value)
        if kind is types.ModuleType:
            return re.sub(r" (from |\().*>", ">", repr(value))
        if kind is types.FunctionType:
            return "<function %s>" % value.__qualname__
        if id(inherited(kind, "__repr__")) in TAKEN_APART:
            return None
        text = self.guard.call(plain_repr, value)
        return text and (text if is_own_class(kind) else ADDRESS.sub("", text))

    def in_parts(self, value):
        kind = type(value)
        again = any(value is outer for outer in self.open)
        if not again and len(self.open) >= DEEPEST:
            return "…"
        self.open.append(value)
        try:
            for base, write in CONTAINERS:
                if issubclass(kind, base):
                    return write(self, value, class_name(kind), again)
            return self.instance(value, class_name(kind), again)
        finally:
            self.open.pop()

    def joined(self, parts):
        """Stops once the line is full. The text is then longer than LONGEST, and is cut."""
        shown = []
        for part in parts:
            shown.append(part)
            self.room -= 2
            if self.room < -2:
                break
        return ", ".join(shown)

    def items(self, values):
        values = list(itertools.islice(values, max(self.room, 0) // 3 + 2))
        kinds = set(map(id, map(type, values)))
        if kinds == {id(str)} and max(map(len, values)) < 100 or kinds <= NUMBERS and all(-1e99 < n < 1e99 for n in values):
            return repr(values)[1:-1]
        return self.joined(map(self.write, values))

    def pairs(self, pairs, form="%s: %s"):
        return self.joined(form % (self.write(key), self.write(value)) for key, value in pairs)

    def list(self, value, name, again):
        return "[...]" if again else "[%s]" % self.items(list.__iter__(value))

    def tuple(self, value, name, again):
        return "(...)" if again else "(%s%s)" % (self.items(tuple.__iter__(value)), "," * (tuple.__len__(value) == 1))

    def dict(self, value, name, again):
        return "{...}" if again else "{%s}" % self.pairs(dict.items(value))

    def set(self, value, name, again):
        text = "" if again else self.items((set if issubclass(type(value), set) else frozenset).__iter__(value))
        return "{%s}" % text if text and type(value) is set else "%s(%s)" % (name, "..." if again else text and "{%s}" % text)

    def deque(self, value, name, again):
        most = collections.deque.maxlen.__get__(value)
        limit = "" if most is None else ", maxlen=%d" % most
        return "[...]" if again else "%s([%s]%s)" % (name, self.items(collections.deque.__iter__(value)), limit)

    def defaultdict(self, value, name, again):
        factory = self.write(collections.defaultdict.default_factory.__get__(value))
        return "%s(%s, %s)" % (name, factory, self.dict(value, name, again))

    def ordered_dict(self, value, name, again):
        if again or not dict.__len__(value):
            return "..." if again else name + "()"
        # Its order is kept apart from the dict's, and following it hashes each key.
        if all(id(type(key)) in ATOMS for key in dict.keys(value)):
            pairs = first_pairs(value)
        else:
            pairs = self.guard.call(first_pairs, value)
        if sys.version_info < (3, 12):
            return "%s([%s])" % (name, self.pairs(pairs, "(%s, %s)"))
        return "%s({%s})" % (name, self.pairs(pairs))

    def counter(self, value, name, again):
        pairs = dict.items(value)
        if all(type(count) is int or type(count) is float for count in dict.values(value)):
            pairs = sorted(pairs, key=lambda pair: -pair[1])
        return "%s(%s)" % (name, "..." if again else "{%s}" % self.pairs(pairs) if pairs else "")

    def view(self, value, name, again):
        return "..." if again else "%s([%s])" % (name, self.items(iter(value)))

    def error(self, value, name, again):
        return "%s(%s)" % (name, "..." if again else self.items(iter(BaseException.args.__get__(value))))

    def instance(self, value, name, again):
        if again:
            return name + "(...)"
        text = self.joined("%s=%s" % (key, self.write(held)) for key, held in attributes(value))
        return "%s(%s)" % (name, text) if text else ADDRESS.sub("", object.__repr__(value))


def plain_repr(value):
    return str.__str__(repr(value))


def first_pairs(table):
    return [(key, dict.__getitem__(table, key)) for key in itertools.islice(collections.OrderedDict.__iter__(table), LONGEST // 6)]


# A subclass comes before its base.
CONTAINERS = (
    (list, Values.list),
    (tuple, Values.tuple),
    (collections.defaultdict, Values.defaultdict),
    (collections.OrderedDict, Values.ordered_dict),
    (collections.Counter, Values.counter),
    (dict, Values.dict),
    (set, Values.set),
    (frozenset, Values.set),
    (collections.deque, Values.deque),
    (BaseException, Values.error),
    *((type(view), Values.view) for view in ({}.keys(), {}.values(), {}.items())),
)
TAKEN_APART = {id(inherited(kind, "__repr__")) for kind in (object, *(base for base, _ in CONTAINERS))}
