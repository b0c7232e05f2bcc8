// Remembers what a translator changed, so that a sentence can be put back as React wrote it.
//
// Chrome and Edge swap text nodes for <font> elements, Safari swaps them for new text nodes, and Firefox overwrites
// them. All of them merge neighbours and move words and inline elements about within a sentence. So nothing here asks
// which translator it was: any change that React did not make is noted, and a sentence is undone as a whole.

/** The elements whose children React writes. An editor or a formula fills its own, and is left alone. */
const written = new WeakSet<Node>();

/** React's parent of a node that a translator may have moved or thrown away. */
const homes = new WeakMap<Node, Node>();

/** By the block that holds a sentence: the children or the text that its changed nodes had. */
const originals = new WeakMap<Node, Map<Node, Node[] | string>>();

const inline = /^(A|ABBR|B|BDI|CODE|DEL|EM|I|INS|KBD|MARK|OUTPUT|Q|S|SMALL|SPAN|STRONG|SUB|SUP|TIME|U|VAR|#text)$/;

const homeOf = (node: Node) => homes.get(node) ?? node.parentNode;

function blockOf(node: Node): Node {
  const home = inline.test(node.nodeName) && homeOf(node);
  return home ? blockOf(home) : node;
}

/** The children from before these changes, found by undoing them from the last to the first. */
function childrenBefore(parent: Node, changes: MutationRecord[]): Node[] {
  let children: Node[] = [...parent.childNodes];
  for (const { addedNodes, removedNodes, previousSibling } of changes.toReversed()) {
    const added = new Set(addedNodes);
    children = children.filter((child) => !added.has(child));
    children.splice(previousSibling ? children.indexOf(previousSibling) + 1 : 0, 0, ...removedNodes);
  }
  return children;
}

function note(changes: MutationRecord[]): void {
  if (changes.length === 0) return;
  const byNode = new Map<Node, MutationRecord[]>();
  for (const change of changes) byNode.get(change.target)?.push(change) ?? byNode.set(change.target, [change]);

  const found = new Map<Node, Node[] | string>();
  for (const [node, own] of byNode) {
    if (node instanceof Text) found.set(node, own[0]?.oldValue ?? "");
    // The body is shared with the browser's extensions and the translator's own bubbles.
    if (!written.has(node) || node === document.body || originals.get(blockOf(node))?.has(node)) continue;
    const children = childrenBefore(node, own);
    for (const child of children) homes.set(child, node);
    found.set(node, children);
  }
  // A node's block is certain only now that every home is known.
  for (const [node, original] of found) {
    if (node instanceof Text && !written.has(homeOf(node) ?? node)) continue;
    const block = blockOf(node);
    const sentence = originals.get(block) ?? new Map();
    if (!sentence.has(node)) originals.set(block, sentence.set(node, original));
  }
}

/** Moves no child that is in its place, since that would cost it its focus and its scroll. */
function setChildren(parent: Node, children: Node[]): void {
  const kept = new Set(children);
  for (const child of [...parent.childNodes]) if (!kept.has(child)) child.remove();
  let place = parent.firstChild;
  for (const child of children) {
    if (child === place) place = place.nextSibling;
    else parent.insertBefore(child, place);
    homes.delete(child);
  }
}

function putBack(block: Node): void {
  const sentence = originals.get(block);
  if (!sentence) return;
  originals.delete(block);
  // A translator may have put an element inside its own child, so the strays are all taken out first.
  for (const [node, original] of sentence)
    if (typeof original !== "string")
      for (const child of original) if (child.parentNode !== node) child.parentNode?.removeChild(child);
  for (const [node, original] of sentence) {
    if (typeof original === "string") node.nodeValue = original;
    else setChildren(node, original);
  }
}

const observer = new MutationObserver(note);
observer.observe(document.body, { subtree: true, childList: true, characterDataOldValue: true });

/**
 * Lets React change an element's children, or a text, in a sentence that is as it left it. The translator then meets a
 * new sentence, and translates that.
 */
export function write<T>(node: Node, change: (parent: Node) => T): T {
  note(observer.takeRecords());
  const parent = (node instanceof Text && homeOf(node)) || node;
  written.add(parent);
  putBack(blockOf(parent));
  try {
    return change(parent);
  } finally {
    observer.takeRecords();
  }
}
