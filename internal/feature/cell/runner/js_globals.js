// Puts Date on the virtual clock, adds structuredClone, and groups digits and sorts words as English does.
// The script's value is this function.
(now) => {
  const RealDate = Date;
  const { construct } = Reflect;
  RealDate.now = now;
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (_, args, target) => construct(RealDate, args.length > 0 ? args : [now()], target),
  });

  const clone = (value, copies) => {
    if (typeof value === "function" || typeof value === "symbol" || value instanceof Promise) {
      throw Object.assign(new Error(`${String(value)} could not be cloned.`), { name: "DataCloneError" });
    }
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    const keep = (copy) => copies.set(value, copy).get(value);
    if (value instanceof RealDate) return keep(new RealDate(value.getTime()));
    if (value instanceof RegExp) return keep(new RegExp(value));
    if (value instanceof ArrayBuffer) return keep(value.slice());
    if (value instanceof DataView) return keep(new DataView(clone(value.buffer, copies), value.byteOffset, value.byteLength));
    if (ArrayBuffer.isView(value)) return keep(value.slice());
    if (value instanceof Error) {
      const Class = globalThis[value.name]?.prototype instanceof Error ? globalThis[value.name] : Error;
      return keep(new Class(value.message));
    }
    if (value instanceof Map) {
      const copy = keep(new Map());
      for (const [key, item] of value) copy.set(clone(key, copies), clone(item, copies));
      return copy;
    }
    if (value instanceof Set) {
      const copy = keep(new Set());
      for (const item of value) copy.add(clone(item, copies));
      return copy;
    }
    const copy = keep(Array.isArray(value) ? new Array(value.length) : {});
    for (const key of Object.keys(value)) {
      Object.defineProperty(copy, key, { value: clone(value[key], copies), writable: true, enumerable: true, configurable: true });
    }
    return copy;
  };
  const structuredClone = (value) => clone(value, new Map());
  globalThis.structuredClone = structuredClone;

  Number.prototype.toLocaleString = function toLocaleString(_, options) {
    const value = Number.prototype.valueOf.call(this);
    if (!Number.isFinite(value)) return String(value).replace("Infinity", "∞");
    const least = options?.minimumFractionDigits ?? 0;
    const most = options?.maximumFractionDigits ?? Math.max(least, 3);
    // Rounding goes by the digits that are printed, so that 1.005 gives 1.01.
    const [mantissa, exponent] = Math.abs(value).toExponential().split("e");
    const all = mantissa.replace(".", "");
    const shift = Number(exponent) + 1 - all.length + most;
    const unit = 10n ** BigInt(Math.abs(shift));
    const digits = String(shift < 0 ? (BigInt(all) + unit / 2n) / unit : BigInt(all) * unit).padStart(most + 1, "0");
    const whole = digits.slice(0, digits.length - most).replace(/\B(?=(\d{3})+$)/g, ",");
    const fraction = digits.slice(digits.length - most).replace(/0+$/, "").padEnd(least, "0");
    return (value < 0 ? "-" : "") + whole + (fraction && `.${fraction}`);
  };

  String.prototype.localeCompare = function localeCompare(other) {
    const order = (x, y) => (x < y ? -1 : x > y ? 1 : 0);
    const [a, b] = [String(this).normalize("NFD"), String(other).normalize("NFD")];
    const [lowA, lowB] = [a.toLowerCase(), b.toLowerCase()];
    const accents = /[\u0300-\u036f]/g;
    // Letters decide first, then accents, and last small letters go before capitals.
    return order(lowA.replace(accents, ""), lowB.replace(accents, "")) || order(lowA, lowB) || order(b, a);
  };
};
