// Sends what this program fetches from a provider to Glassbox's recorder. Each key of routes is an origin.
const { routes, providers } = SETTINGS;

const direct = globalThis.fetch;
globalThis.fetch = Object.assign((input, init) => {
  const url = URL.canParse(input.url ?? input) && new URL(input.url ?? input);
  if (!url || !routes[url.origin]) return direct(input, init);
  const to = routes[url.origin] + url.pathname + url.search;
  return direct(input.url ? new Request(to, input) : to, init);
}, direct);

// pi calls this when it loads the file as an extension.
export default function (pi) {
  for (const [name, baseUrl] of Object.entries(providers)) pi.registerProvider(name, { baseUrl });
}
