// Copies of the document for the trace of a failed test. Passing tests pay for them too, so the browser writes the
// markup itself, and only what has changed is sent.

/** Go's dom.Copy describes these. */
export interface Copy {
  head: number;
  tail: number;
  markup: string;
  rules: [sheet: string, text: string][];
}

const MOST_ELEMENTS = 20_000;

let last = "";
/** How much has been sent since the last whole copy. Go must keep all of that. */
let sentSince = 0;
const sheets = new Map<string, { count: number; sent: WeakSet<CSSRule> }>();

/** The longest length, up to a limit, for which a test holds. It must hold for all shorter ones. */
function longest(limit: number, holdsBetween: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let stride = 1 << 14; stride > 0; stride >>= 2) {
    while (length + stride <= limit && holdsBetween(length, length + stride)) length += stride;
  }
  return length;
}

const isSecondHalf = (text: string, at: number): boolean => (text.charCodeAt(at) & 0xfc00) === 0xdc00;

function markupOf(roots: Node[]): string {
  const html = document.documentElement;
  const doctype = document.compatMode === "CSS1Compat" ? "<!doctype html>" : "";
  const shadowRoots = roots.filter((root) => root instanceof ShadowRoot);
  return doctype + (shadowRoots.length === 0 ? html.outerHTML : (html.cloneNode() as Element).outerHTML.replace(/<\/html>$/, "") + html.getHTML({ shadowRoots }));
}

/** Empties the script elements, which a trace never shows, and whose templates and data are most of some pages. */
function withoutScripts(markup: string): string {
  const opening = /<script[ >]/g;
  let kept = "";
  let done = 0;
  for (let found = opening.exec(markup); found; found = opening.exec(markup)) {
    const end = markup.indexOf("</script>", found.index);
    if (end < 0) break;
    kept += `${markup.slice(done, found.index)}<script>`;
    done = opening.lastIndex = end;
  }
  return kept + markup.slice(done);
}

/** The rules that scripts have added and that are in no markup, by the place of their sheet. */
function newRules(roots: Node[]): Copy["rules"] {
  const found: Copy["rules"] = [];
  const read = (name: string, list: readonly (CSSStyleSheet | null)[]): void => {
    const count = list.reduce((sum, sheet) => sum + (sheet?.cssRules.length ?? 0), 0);
    const known = sheets.get(name) ?? { count: 0, sent: new WeakSet() };
    if (count <= known.count) return;
    const fresh = list.flatMap((sheet) => [...(sheet?.cssRules ?? [])]).filter((rule) => !known.sent.has(rule));
    for (const rule of fresh) known.sent.add(rule);
    sheets.set(name, { count, sent: known.sent });
    found.push([name, fresh.map((rule) => rule.cssText).join("\n")]);
  };
  document.querySelectorAll<HTMLStyleElement>("style:empty").forEach((style, place) => read(`style ${place}`, [style.sheet]));
  for (const root of roots as (Document | ShadowRoot)[]) read(root instanceof ShadowRoot ? root.host.localName : "html", root.adoptedStyleSheets);
  return found;
}

/** The next copy is a whole one, since Go may have missed the last. */
export function forgetCopy(): void {
  last = "";
  sheets.clear();
}

/** The document as it differs from the last copy. A very large one is not copied. */
export function copyDocument(roots: Node[]): Copy | undefined {
  if (!document.documentElement || document.getElementsByTagName("*").length > MOST_ELEMENTS) return undefined;
  const now = withoutScripts(markupOf(roots));
  const was = sentSince > 2 * now.length ? "" : last;
  const shared = Math.min(was.length, now.length);
  let head = longest(shared, (from, to) => was.slice(from, to) === now.slice(from, to));
  let tail = longest(shared - head, (from, to) => was.slice(was.length - to, was.length - from) === now.slice(now.length - to, now.length - from));
  if (head > 0 && isSecondHalf(now, head)) head--;
  if (tail > 0 && isSecondHalf(now, now.length - tail)) tail--;
  sentSince = head + tail === 0 ? 0 : sentSince + now.length - head - tail;
  last = now;
  return { head, tail, markup: now.slice(head, now.length - tail).toWellFormed(), rules: newRules(roots) };
}
