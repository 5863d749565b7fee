// The last defence against a wrong click: a press that lands on anything but its target never reaches the page.

import { type Aim, GONE, lastAim, takesPressAt } from "./aim";
import { elementOf } from "./registry";

type Verdict = "unseen" | "reached" | "swallowed";

const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

const ACTS_ON_RELEASE = ":is(button, a[href], input[type=submit], input[type=checkbox]):not([aria-haspopup], [aria-expanded])";

let guarded: Element | undefined;
let verdict: Verdict = "unseen";
let scrolledAtPress = 0;
let pointer = { x: NaN, y: NaN };

function judge(event: Event): void {
  if (!guarded || !event.isTrusted) return;
  const { clientX, clientY } = event as PointerEvent;
  if (verdict === "unseen" && event.type === "pointerdown") {
    verdict = guarded.isConnected && takesPressAt(guarded, clientX, clientY) ? "reached" : "swallowed";
    scrolledAtPress = scrollY;
  } else if (event.type === "pointerup" && scrollY !== scrolledAtPress && guarded.isConnected && guarded.matches(ACTS_ON_RELEASE) && !takesPressAt(guarded, clientX, clientY)) {
    // The page has scrolled it away in mid-press, so it gets no click and may be pressed again.
    verdict = "swallowed";
  }
  if (verdict !== "swallowed") return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function follow(event: PointerEvent): void {
  pointer = { x: event.clientX, y: event.clientY };
}

/** Listening from the document's start puts the guard ahead of the page's listeners. document.open() undoes it. */
export function listen(): void {
  for (const type of PRESS_EVENTS) addEventListener(type, judge, true);
  addEventListener("pointermove", follow, true);
  // A pop-up's first page inherits these listeners, but Chromium skips its capture phase until one more is added.
  addEventListener("pointerup", () => undefined, { once: true, capture: true });
}

/** Whether the pointer has arrived in this frame, on the element. */
export function hasPointer(id: number): boolean {
  listen();
  const target = elementOf(id);
  return !!target && !Number.isNaN(pointer.x) && takesPressAt(target, pointer.x, pointer.y);
}

export function guard(id: number): Aim {
  listen();
  const point = lastAim();
  const target = elementOf(id);
  verdict = "unseen";
  guarded = undefined;
  if (!target) return { ...point, reason: GONE };
  if (target.closest(':disabled:not(fieldset), [aria-disabled="true"]')) return { ...point, reason: "is disabled" };
  if (!takesPressAt(target, point.x, point.y)) return { ...point, reason: "moved away from under the pointer" };
  guarded = target;
  return point;
}

export const guardVerdict = (): Verdict => verdict;

export function unguard(): Verdict {
  guarded = undefined;
  return verdict;
}
