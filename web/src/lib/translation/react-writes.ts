// The build renames React's five ways of changing the page to these (web/scripts/reroute-react.ts). The DOM's own
// methods stay as they are, so React is told from a translator even when that runs as a script of the page.
import { write } from "./originals";

/** Code, and whatever is set in its typeface, is never translated unless it says translate="yes". */
const exact = ":is(pre, code, kbd, .font-data):not([translate])";

function marked(child: Node): Node {
  if (child instanceof Element && child.matches(exact)) child.setAttribute("translate", "no");
  return child;
}

Object.defineProperties(
  Node.prototype,
  Object.getOwnPropertyDescriptors({
    react_appendChild(child: Node) {
      return write(this, (parent) => parent.appendChild(marked(child)));
    },
    react_insertBefore(child: Node, before: Node | null) {
      return write(this, (parent) => parent.insertBefore(marked(child), before));
    },
    react_removeChild(child: Node) {
      return write(this, (parent) => parent.removeChild(child));
    },
    set react_textContent(text: string) {
      write(this, (parent) => {
        parent.textContent = text;
      });
    },
    set react_nodeValue(text: string) {
      write(this, (parent) => {
        // React finds an element's only text by looking, and so may have found the translator's.
        if (this.parentNode === parent || this === parent) this.nodeValue = text;
        else parent.textContent = text;
      });
    },
  } as ThisType<Node>),
);
