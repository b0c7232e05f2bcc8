// WebKitGTK's driver has no log, and cannot run a script before a page's own. This proxy puts one there.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { pipeline } from "node:stream";
import { text } from "node:stream/consumers";

const path = "/page-errors";

/** Runs in the page. */
function listen(path: string): void {
  const tell = (...what: unknown[]) => navigator.sendBeacon(path, what.join(" "));
  console.error = tell;
  addEventListener("error", (event) => tell(event.message ?? "A file did not load."), true);
  addEventListener("unhandledrejection", (event) => tell(event.reason));
  addEventListener("securitypolicyviolation", (event) => tell("CSP:", event.violatedDirective, event.blockedURI));
}

/** Adds the errors of the pages that pass through it to the list. */
export async function startErrorProxy(errors: string[]) {
  const proxy = createServer(async (incoming, outgoing) => {
    const { url = "", method, headers } = incoming;
    if (url.endsWith(path)) {
      if (method === "POST") errors.push(await text(incoming));
      return outgoing.setHeader("Content-Type", "text/javascript").end(`(${listen})("${path}")`);
    }
    const onward = request(url, { method, headers: { ...headers, "accept-encoding": "identity" } }, async (answer) => {
      const { "content-length": _, ...rest } = answer.headers;
      outgoing.writeHead(answer.statusCode ?? 502, rest);
      if (!rest["content-type"]?.startsWith("text/html")) return answer.pipe(outgoing);
      outgoing.end((await text(answer)).replace("<head>", `<head><script src="${path}"></script>`));
    });
    incoming.pipe(onward).on("error", () => outgoing.destroy());
  });
  // Closing an idle connection could lose a request that is just then sent on it.
  proxy.keepAliveTimeout = 0;
  proxy.on("upgrade", ({ url = "", headers }, client) => {
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    const { hostname, port } = new URL(url);
    const server = connect(Number(port), hostname);
    server.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    pipeline(client, server, client, () => {});
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  return `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
}
