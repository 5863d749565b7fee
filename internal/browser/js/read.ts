// Questions about the document that change nothing.

import { type Copy, copyDocument, forgetCopy } from "./copy";
import { gatherFacts } from "./facts";
import { Sieve } from "./facts/sieve";
import { elementOf, idOf, shadowOf } from "./registry";
import { forgetLook, isAsLastSeen } from "./stillness";
import { askWatcher, numbersFromWatcher, watchForChange } from "./work";

const MAX_ELEMENTS = 250_000;
const MAX_FACTS = 32 << 20;

let lastFacts = "";
let lastSieve = new Sieve([]);

interface Seen {
  facts: string;
  partial: boolean;
  closedRoots: number;
  copy?: Copy;
}

/** The facts are left empty when Go has them already. With words, rows of long lists that lack one may be left out. */
export function look(goHasLast: boolean, words: string[] | null, undisturbed: boolean, copies: boolean): Seen {
  if (document.getElementsByTagName("*").length > MAX_ELEMENTS) throw "the page has more than 250,000 elements, which is the limit";
  const { closedRoots } = askWatcher("status");
  if (goHasLast && undisturbed && !lastSieve.leftOut && isAsLastSeen()) return { facts: "", partial: false, closedRoots };
  const sieve = (lastSieve = new Sieve(closedRoots === 0 ? (words ?? []) : []));
  const roots: Node[] = [];
  const facts = gatherFacts(sieve, roots);
  if (facts.length > MAX_FACTS) throw "the page has more than 32 MB of text, which is the limit";
  if (!goHasLast) forgetCopy();
  const same = goHasLast && facts === lastFacts;
  lastFacts = facts;
  watchForChange();
  return { facts: same ? "" : facts, partial: sieve.leftOut, closedRoots, copy: copies && !same && !sieve.leftOut ? copyDocument(roots) : undefined };
}

/** The facts for someone other than the next look. */
export function factsNow(): string {
  const facts = gatherFacts(new Sieve([]));
  forgetLook();
  return facts;
}

/** A page with more elements than this may have lists that are worth leaving out. */
const LONG_PAGE = 2000;

export const isLong = (): boolean => document.getElementsByTagName("*").length > LONG_PAGE;

/** Whether the document's text may have all the lower-case words of one of the groups. It costs a tenth of a look. */
export function mayShow(groups: string[][]): boolean {
  const [, , shadowRoots = 0] = numbersFromWatcher("stirring");
  const text = document.body?.innerText.toLowerCase() ?? "";
  watchForChange();
  return shadowRoots > 0 || groups.some((words) => words.every((word) => text.includes(word)));
}

function selectCSS(root: Document | ShadowRoot, selector: string): Element[] {
  const inShadows = [...root.querySelectorAll("*")].flatMap((element) => {
    const shadow = shadowOf(element);
    return shadow ? selectCSS(shadow, selector) : [];
  });
  return [...root.querySelectorAll(selector), ...inShadows];
}

export function select(language: "css" | "xpath", selector: string): number[] {
  if (language === "css") return selectCSS(document, selector).map(idOf);
  const found = document.evaluate(selector, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i));
  return nodes.filter((node) => node instanceof Element).map(idOf);
}

export const attribute = (id: number, name: string): string | null => elementOf(id)?.getAttribute(name) ?? null;

export function viewport(): { x: number; y: number; width: number; height: number } {
  const { offsetLeft = 0, offsetTop = 0, width = innerWidth, height = innerHeight } = visualViewport ?? {};
  return { x: offsetLeft, y: offsetTop, width, height };
}

export function markup(): string {
  // In a document with no window, the copy's images and custom elements stay inert.
  const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
  for (const input of copy.querySelectorAll('input[type="hidden"], input[type="password"]')) input.removeAttribute("value");
  for (const meta of copy.querySelectorAll('meta[name*="token" i], meta[name*="csrf" i]')) meta.removeAttribute("content");
  return `<!doctype html>\n${copy.outerHTML}`;
}

export function highlight(id: number): void {
  const outline = { outline: "3px solid #e11d74", outlineOffset: "2px" };
  elementOf(id)?.animate([outline, outline], 1500);
}
