import type { Plugin } from "vite";

const writes = /\.(appendChild|insertBefore|removeChild)(?=\()|\.(textContent|nodeValue)(?= =\s)/g;

/** Sends React's changes to the page through src/lib/translation, so that they still work on a translated page. */
export function rerouteReact(): Plugin {
  const found = new Set<string>();
  return {
    name: "reroute-react",
    apply: "build",
    transform: {
      filter: { id: /react-dom-client\.\w+\.js$/ },
      handler: (code) =>
        code.replace(writes, (write) => {
          found.add(write);
          return `.react_${write.slice(1)}`;
        }),
    },
    buildEnd(error) {
      if (!error && found.size !== 5) this.error(`Of React's five writes, only these were found: ${[...found]}`);
    },
  };
}
