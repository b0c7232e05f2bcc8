// Stands in for the polyfill that the Markdown parser brings (see vite.config.ts), which no supported browser needs.
export default (value: unknown) => structuredClone(value);
