// Whether anything has happened that could make the page look other than at the last look.

import { focused } from "./tree";
import { numbersFromWatcher } from "./work";

/** Whatever else may change a page, such as a style rule that a message handler adds, is seen after this long. */
const TRUSTED_MS = 1000;

let seen: { at: number; signs: string; controls: Element[]; focus: Element | null } | undefined;
const observer = new MutationObserver(forgetLook);

export function forgetLook(): void {
  seen = undefined;
  observer.disconnect();
}

/** What changes with no mutation of the DOM. */
function signs(controls: Element[]): string {
  const [callbacks, animations = 0] = numbersFromWatcher("stirring");
  const states = controls.map((element) => {
    const { value, checked, indeterminate, complete } = element as HTMLInputElement & HTMLImageElement;
    const options = element instanceof HTMLSelectElement ? Array.from(element.selectedOptions, (option) => option.index) : "";
    return `${value}\t${checked}${indeterminate}${complete}${options}${(element as Partial<HTMLInputElement>).validity?.valid}`;
  });
  return [animations > 0 ? Math.random() : callbacks, location.href, scrollX, scrollY, innerWidth, document.fonts.status, ...states].join("\n");
}

export function rememberLook(roots: Node[], controls: Element[]): void {
  forgetLook();
  for (const root of roots) observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  seen = { at: performance.now(), signs: signs(controls), controls, focus: focused() };
}

export function isAsLastSeen(): boolean {
  if (observer.takeRecords().length > 0) forgetLook();
  return !!seen && performance.now() - seen.at < TRUSTED_MS && focused() === seen.focus && signs(seen.controls) === seen.signs;
}

for (const type of ["scroll", "beforetoggle", "pointerover", "invalid"]) addEventListener(type, forgetLook, { capture: true, passive: true });
