/**
 * The secret that coding sessions need beside the cookie, which browsers also send to other ports of localhost.
 * Signing in hands it over in the address's fragment, which no server is sent.
 */
const name = "glassbox.key";
let key = "";

// This runs on import, before the router reads the address.
if (typeof location !== "undefined") {
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  if (given) history.replaceState(history.state, "", location.pathname + location.search);
  key = given ?? "";
  try {
    if (given) localStorage.setItem(name, given);
  } catch {
    // Without storage, the key lasts as long as this page.
  }
}

/** Another tab may have signed in since, so storage comes first. */
export function browserKey(): string {
  try {
    return localStorage.getItem(name) ?? key;
  } catch {
    return key;
  }
}
