// Brings a page up to date in place. Only what differs between the server's last markup and its new one is touched,
// so whatever the reader has opened, typed, focused or selected stays so.

/** Each node of the page as the server last sent it. A node that a script has added is not here. */
const served = new WeakMap<Node, Node>();

/** Notes that a part of the page is just as the server sent it. */
export function adopt(shown: Node, sent: Node = shown.cloneNode(true)): void {
  served.set(shown, sent);
  shown.childNodes.forEach((child, i) => adopt(child, sent.childNodes[i]));
}

/** What a node is known by among its siblings. The class of an item of a list is its state, which changes. */
function keyOf(node: Node): string {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${node.id || node.getAttribute("data-api") || (node.matches("li") ? "" : node.classList[0])}`;
}

export function patch(shown: Node, sent: Node): void {
  const before = served.get(shown);
  if (before?.isEqualNode(sent)) return;
  served.set(shown, sent);
  if (shown instanceof Element) {
    patchAttributes(shown, before as Element, sent as Element);
    patchChildren(shown, sent);
  } else {
    shown.nodeValue = sent.nodeValue;
  }
}

function patchAttributes(shown: Element, before: Element, sent: Element): void {
  for (const { name, value } of sent.attributes) if (before.getAttribute(name) !== value) shown.setAttribute(name, value);
  // What is open may be being read.
  for (const { name } of before.attributes) if (!sent.hasAttribute(name) && name !== "open") shown.removeAttribute(name);
}

function patchChildren(parent: Element, sent: Node): void {
  const unused = Map.groupBy([...parent.childNodes].filter((child) => served.has(child)), (child) => keyOf(served.get(child) as Node));
  const children = [...sent.childNodes].map((child) => {
    const kept = unused.get(keyOf(child))?.shift();
    if (kept) {
      patch(kept, child);
      return kept;
    }
    const added = document.importNode(child, true);
    adopt(added, child);
    return added;
  });
  for (const gone of [...unused.values()].flat()) gone.remove();
  // Moving an element would take its focus and reload its frames, so text is put in its place around the elements.
  const elements = children.filter((child) => child instanceof Element);
  for (const group of [elements, children]) {
    let next: Node | null = null;
    for (const child of group.toReversed()) {
      const inOrder = child.parentNode === parent && (!next || child.compareDocumentPosition(next) & Node.DOCUMENT_POSITION_FOLLOWING);
      if (!inOrder || (!(child instanceof Element) && child.nextSibling !== next)) parent.insertBefore(child, next);
      next = child;
    }
  }
}
