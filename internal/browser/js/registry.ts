// Numbers for elements, so that Go can name them while the page's DOM stays unchanged.

const ids = new WeakMap<Element, number>();
const elements: WeakRef<Element>[] = [];
const closedRoots = new WeakMap<Element, ShadowRoot>();
const overlooked = new WeakSet<ShadowRoot>();
const drafts = new WeakSet<Element>();

/** The element's number, from 1. It lasts as long as the document. */
export function idOf(element: Element): number {
  let id = ids.get(element);
  if (id === undefined) {
    id = elements.push(new WeakRef(element));
    ids.set(element, id);
  }
  return id;
}

/** The element with this number, unless it has left the document. */
export function elementOf(id: number): Element | undefined {
  const element = elements[id - 1]?.deref();
  return element?.isConnected ? element : undefined;
}

/** Takes in a closed shadow root, which only the protocol can find. */
export function adoptRoot(root: ShadowRoot): void {
  if (!overlooked.has(root)) closedRoots.set(root.host, root);
}

/** Keeps a root of plainstep's own out of the facts. */
export function overlook(root: ShadowRoot): void {
  overlooked.add(root);
}

/** The element's shadow root, open or closed. */
export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** Notes that a step types into a field, whose text is from then on the test's and not the app's. */
export function markDraft(field: Element): void {
  drafts.add(field);
}

export const isDraft = (element: Element): boolean => drafts.has(element);
