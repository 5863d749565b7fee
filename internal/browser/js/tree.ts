// The tree as it is drawn, through slots and shadow roots.

import { shadowOf } from "./registry";

export function parentOf(element: Element): Element | null {
  const parent = element.parentElement;
  const slots = parent && shadowOf(parent)?.querySelectorAll("slot");
  const slot = slots && [...slots].find((each) => each.assignedElements().includes(element));
  return slot ?? parent ?? (element.parentNode instanceof ShadowRoot ? element.parentNode.host : null);
}

export function holds(outer: Element, inner: Element | null): boolean {
  for (let at = inner; at; at = parentOf(at)) if (at === outer) return true;
  return false;
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (let inner = hit; inner; ) {
    hit = inner;
    const deeper: Element | null | undefined = shadowOf(inner)?.elementFromPoint(x, y);
    inner = deeper && deeper !== inner && deeper.getRootNode() === shadowOf(inner) ? deeper : null;
  }
  return hit;
}

export function focused(): Element | null {
  let active = document.activeElement;
  for (let inner = active; inner; inner = shadowOf(inner)?.activeElement ?? null) active = inner;
  return active;
}

/** The boxes of what an element without a box of its own shows, such as a slot. */
export function contentBoxes(element: Element, textOnly: boolean): DOMRect[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes({ flatten: true }) : [...element.childNodes];
  const range = document.createRange();
  return assigned.flatMap((node) => {
    if (textOnly && node.nodeType !== Node.TEXT_NODE) return [];
    range.selectNode(node);
    return [...range.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  });
}
