// Adds prompt, confirm and alert, and the turtle, whose every call is passed on to the package turtle.
// The script's value is this function.
(ask, draw, vocabulary) => {
  const { parse, stringify } = JSON;
  const { log } = console;
  const prompt = (message = "", otherwise = "") => {
    const line = ask(String(message).replace(/\S$/, "$& "));
    return line === undefined ? null : line || String(otherwise);
  };
  const confirm = (message = "") => /^\s*(y|ok)/i.test(prompt(`${String(message)} (y/n)`) ?? "");
  const alert = (message = "") => log(String(message));

  const [plain, screen] = [0, -1];
  const numbers = new WeakMap();
  const simple = (value, depth = 0) => {
    if (numbers.has(value)) return value.position();
    if (Array.isArray(value) && depth < 2) return value.slice(0, 9).map((part) => simple(part, depth + 1));
    const known = Number.isFinite(value) || typeof value === "string" || typeof value === "boolean";
    return known || value === undefined || value === null ? value : {};
  };
  const call = (to, name, args, moves = false) => {
    const waits = !moves || !args.every(Number.isFinite);
    const reply = draw(stringify({ to, name, args: args.map((value) => simple(value)) }), waits);
    const { value, error } = waits ? parse(reply) : {};
    if (error) throw Object.assign(new Error(error), { name: "TurtleGraphicsError" });
    return value ?? undefined;
  };

  class Turtle {
    constructor() {
      numbers.set(this, call(screen, "Turtle", []));
    }
  }
  const numbered = (number) => {
    const made = Object.create(Turtle.prototype);
    numbers.set(made, number);
    return made;
  };

  // Python's begin_fill and penup are beginFill and penUp too. A turtle also has the screen's methods.
  const keyOf = (name) => name.replaceAll("_", "").toLowerCase();
  let methods;
  const learn = () => {
    const words = parse(vocabulary);
    methods = new Map(words.screen.map((name) => [keyOf(name), (...args) => call(screen, name, args)]));
    for (const name of words.turtle) {
      const moves = words.moves.includes(name);
      methods.set(keyOf(name), function (...args) {
        if (name === "write") args[0] = String(args[0]);
        const value = call(numbers.get(this) ?? plain, name, args, moves);
        return name === "clone" ? numbered(value) : value;
      });
    }
    return methods;
  };
  const get = (base, key, self) =>
    (typeof key === "string" && (methods ?? learn()).get(keyOf(key))) || Reflect.get(base, key, self);
  Object.setPrototypeOf(Turtle.prototype, new Proxy({}, { get }));

  for (const [name, value] of Object.entries({ prompt, confirm, alert, Turtle, turtle: numbered(plain) })) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
};
