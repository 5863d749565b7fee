// Finding a point at which an element really takes the pointer.

import { elementOf, shadowOf } from "./registry";
import { forgetLook } from "./stillness";
import { contentBoxes, elementAt, holds, parentOf } from "./tree";
import { hasChanged, nextFrame, timeLeft, watchForChange } from "./work";

export interface Aim {
  x: number;
  y: number;
  /** Why there is no such point. It completes a sentence about the element. */
  reason?: string;
  /** An animation is carrying the element. */
  carried?: boolean;
}

/** Shares of a box's width and height. */
type Spot = [number, number];

export const GONE = "has left the page";
const CONTROL = 'a[href], button, input, select, textarea, summary, [role="button"], [role="link"], [role="checkbox"], [role="switch"], [role="menuitem"]';
/** Shares of a box's width and height to try, the middle first. */
const SPOTS = [[0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.1, 0.5], [0.9, 0.5], [0.5, 0.2], [0.5, 0.8], [0.1, 0.15], [0.9, 0.85]] as const;
/** An element that moves without end counts as still once the point has stayed on it for this many frames. */
const RESTLESS_FRAMES = 20;

const refusal = (reason: string): Aim => ({ x: 0, y: 0, reason });

function boxesOf(element: Element): DOMRect[] {
  // A press on a list box is meant for what is chosen in it.
  const chosen = element instanceof HTMLSelectElement && element.selectedOptions.length === 1 ? element.selectedOptions[0]?.getBoundingClientRect() : undefined;
  if (chosen && chosen.height > 0) return [chosen];
  const own = [...element.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  return own.length > 0 ? own : contentBoxes(element, false);
}

/** Whether a press on hit is, to a person, a press on target. */
function reaches(target: Element, hit: Element | null): boolean {
  if (!hit) return false;
  if (holds(target, hit) || hit.closest("label")?.control === target) return true;
  if (target.closest("label")?.control === hit) return true;
  // Slotted text is reported as its host.
  if (shadowOf(hit) && holds(hit, target) && (target.localName === "slot" || target.querySelector("slot"))) return true;
  const passive = getComputedStyle(target).pointerEvents === "none";
  // A component may take the pointer for the control in it.
  if (passive && shadowOf(hit) === target.getRootNode() && getComputedStyle(hit).cursor === "pointer") return true;
  if (target.matches(CONTROL) && (passive || !target.matches("input, textarea, select"))) return false;
  // Text that lets the pointer through, or that lies under a part of its own widget, stands for that widget.
  if (holds(hit, target)) return (passive || (hit === parentOf(target) && hit.matches("td, li, [role], [tabindex]"))) && hit !== document.body && hit !== document.documentElement;
  let widget = parentOf(target);
  if (widget && !holds(widget, hit)) widget = parentOf(widget);
  if (!widget || widget === document.body || !holds(widget, hit) || getComputedStyle(hit).position === "fixed") return false;
  if (passive) return true;
  const [own, cover] = [target.getBoundingClientRect(), hit.getBoundingClientRect()];
  return !hit.closest(CONTROL) && cover.height <= own.height * 2 + 8;
}

/** Whether a press at a point is one on target. Once target has moved, what lies there may be a neighbour, and no part of its widget. */
export function takesPressAt(target: Element, x: number, y: number): boolean {
  const hit = elementAt(x, y);
  const covers = (box: DOMRect): boolean => x >= box.left - 1 && x <= box.right + 1 && y >= box.top - 1 && y <= box.bottom + 1;
  return !!hit && reaches(target, hit) && (holds(target, hit) || hit.closest("label")?.control === target || boxesOf(target).some(covers));
}

/** A row's Delete button must not get the click that is meant for the row. */
function onInnerControl(target: Element, hit: Element): boolean {
  const control = hit.closest(CONTROL);
  return !!control && control !== target && target.contains(control) && control.textContent.trim() !== target.textContent.trim();
}

function describe(element: Element): string {
  const text = (element instanceof HTMLElement ? element.innerText : element.textContent).replace(/\s+/g, " ").trim();
  const tag = `<${element.localName}${element.id ? `#${element.id}` : element.classList[0] ? `.${element.classList[0]}` : ""}>`;
  // A cut could leave half of a secret, which Go would not recognise.
  return text && text.length <= 80 ? `${tag} "${text}"` : tag;
}

function search(target: Element, spot: Spot | null, strictly: boolean): Aim {
  let reason = "is outside the part of the page that can be scrolled to";
  let fallback: Aim | undefined;
  for (const box of boxesOf(target)) {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    if (right - left < 1 || bottom - top < 1) continue;
    const wanted = spot && { x: box.left + box.width * spot[0], y: box.top + box.height * spot[1] };
    if (wanted && reaches(target, elementAt(wanted.x, wanted.y))) return wanted;
    if (wanted && strictly) return refusal("is not in reach at the place to press");
    for (const [across, down] of SPOTS) {
      const point = { x: left + (right - left) * across, y: top + (bottom - top) * down };
      const hit = elementAt(point.x, point.y);
      if (!hit) continue;
      if (!reaches(target, hit)) {
        if (across === 0.5 && down === 0.5) reason = holds(hit, target) ? "does not take the pointer" : `is covered by ${describe(hit)}`;
      } else if (onInnerControl(target, hit)) fallback ??= point;
      else return point;
    }
  }
  return fallback ?? refusal(reason);
}

let aimed: Aim = refusal(GONE);

export const lastAim = (): Aim => aimed;

/** Prefers the spot, if one is given, to the middle. */
export function aim(id: number, mayScroll: boolean, spot: Spot | null): Aim {
  const target = elementOf(id);
  if (!target) return refusal(GONE);
  if (boxesOf(target).length === 0) return refusal("has no size");
  aimed = search(target, spot, mayScroll);
  // Sticky bars cover one edge or the other.
  for (const block of ["center", "end", "start"] as const) {
    if (!aimed.reason || !mayScroll) break;
    forgetLook();
    target.scrollIntoView({ block, inline: block === "center" ? "nearest" : "center", behavior: "instant" });
    const found = search(target, spot, false);
    if (!found.reason || block === "center") aimed = found;
  }
  return { ...aimed, carried: carriers(target).some((each) => timeLeft(each) < 2000) };
}

/** Carries a point from a frame's viewport into this one. */
export function aimThroughFrame(id: number, x: number, y: number): Aim {
  const frame = elementOf(id);
  if (!(frame instanceof HTMLElement)) return refusal(GONE);
  const locate = (): Aim => {
    const box = frame.getBoundingClientRect();
    const style = getComputedStyle(frame);
    const scale = box.width / (frame.offsetWidth || 1);
    const point = {
      x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft) + x) * scale,
      y: box.top + (frame.clientTop + parseFloat(style.paddingTop) + y) * scale,
    };
    const hit = elementAt(point.x, point.y);
    return hit === frame ? point : { ...point, reason: hit ? `is covered by ${describe(hit)}` : "is in a frame that is out of view" };
  };
  forgetLook();
  if (locate().reason) frame.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  const found = locate();
  if (found.reason) scrollBy({ top: found.y - innerHeight / 2, behavior: "instant" });
  return found.reason ? locate() : found;
}

function middle(element: Element): [number, number] {
  const box = element.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2];
}

/** The animations that may carry the element along. */
function carriers(target: Element): Animation[] {
  const moves = /^(transform|translate|scale|top|left|right|bottom|inset|margin|(max|min)?-?(width|height))/i;
  return document.getAnimations().filter((animation) => {
    const effect = animation.effect;
    if (!(effect instanceof KeyframeEffect) || effect.pseudoElement || !effect.target || !holds(effect.target, target)) return false;
    // A control that lifts or swells under the pointer stays under it.
    if (effect.target === target && animation instanceof CSSTransition && target.matches(":hover")) return false;
    return timeLeft(animation) > 0 && effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => moves.test(name)));
  });
}

/** Watches whether the point that aim chose stays on the element. */
export async function holdsStill(id: number): Promise<Aim> {
  const target = elementOf(id);
  if (!target) return refusal(GONE);
  const point = aimed;
  let [x, y] = middle(target);
  let calmFrames = 0;
  watchForChange();
  for (let frame = 0; frame < RESTLESS_FRAMES; frame++) {
    await nextFrame();
    if (!target.isConnected) return refusal(GONE);
    const hit = elementAt(point.x, point.y);
    const [nowX, nowY] = middle(target);
    const moved = Math.hypot(nowX - x, nowY - y) > 0.5;
    if (!takesPressAt(target, point.x, point.y)) return refusal(moved || !hit ? "is moving" : `is covered by ${describe(hit)}`);
    [x, y] = [nowX, nowY];
    calmFrames = moved || carriers(target).some((each) => timeLeft(each) < 2000) ? 0 : calmFrames + 1;
    // A script that moves things by a timer may skip a frame.
    if (calmFrames >= (hasChanged() && frame > 0 ? 2 : 1)) break;
  }
  return point;
}
