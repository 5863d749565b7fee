// Scrolling. Each function waits a frame, in which the page's scroll listeners are called.

import { GONE } from "./aim";
import { elementOf } from "./registry";
import { parentOf } from "./tree";
import { nextFrame } from "./work";

type Direction = "top" | "bottom" | "up" | "down";

const scrolls = (element: Element): boolean =>
  element.scrollHeight > element.clientHeight + 1 &&
  (element === document.scrollingElement || /auto|scroll/.test(getComputedStyle(element).overflowY));

function largestScroller(root: Element): Element | undefined {
  const area = (element: Element): number => element.clientWidth * element.clientHeight;
  return [...root.querySelectorAll("*")].filter(scrolls).toSorted((a, b) => area(b) - area(a))[0];
}

async function move(box: Element | null | undefined, direction: Direction): Promise<void> {
  if (!box) return;
  const screenful = box.clientHeight * 0.9;
  const places = { top: 0, bottom: box.scrollHeight, up: box.scrollTop - screenful, down: box.scrollTop + screenful };
  box.scrollTo({ top: places[direction], behavior: "instant" });
  await nextFrame();
  await nextFrame();
}

export function scrollPage(direction: Direction): Promise<void> {
  const page = document.scrollingElement;
  const modal = document.querySelector('dialog:modal, [aria-modal="true"]');
  const inModal = modal?.checkVisibility() ? (scrolls(modal) ? modal : largestScroller(modal)) : undefined;
  return move(inModal ?? (page && scrolls(page) ? page : largestScroller(document.documentElement)), direction);
}

export async function scrollBox(id: number, direction: Direction): Promise<string> {
  const element = elementOf(id);
  if (!element) return GONE;
  let box: Element | null = scrolls(element) ? element : (largestScroller(element) ?? element);
  while (box && !scrolls(box)) box = parentOf(box);
  await move(box, direction);
  return "";
}

export async function scrollTo(id: number): Promise<string> {
  const element = elementOf(id);
  if (!element) return GONE;
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  await nextFrame();
  await nextFrame();
  return "";
}

/** Moves the nearest box around an element that has more to show that way, by screenfuls. Lists that draw their own scroll bar hide their overflow. */
export async function scrollAround(id: number, across: number, down: number): Promise<boolean> {
  const hasMore = (box: Element): boolean =>
    (across === 0 ? box.scrollHeight > box.clientHeight + 1 : box.scrollWidth > box.clientWidth + 1) && box.clientHeight > 0 && getComputedStyle(box).overflow !== "visible";
  let box: Element | null | undefined = elementOf(id);
  while (box && !hasMore(box)) box = parentOf(box);
  if (!box || box === document.body || box === document.documentElement) return false;
  const [left, top] = [box.scrollLeft, box.scrollTop];
  box.scrollBy({ left: across * box.clientWidth, top: down * box.clientHeight, behavior: "instant" });
  const moved = box.scrollLeft !== left || box.scrollTop !== top;
  await nextFrame();
  await nextFrame();
  return moved;
}

/** Puts a scrolling box, or the window for the root element, at an offset. */
export async function scrollToOffset(id: number, top: number): Promise<string> {
  const element = elementOf(id);
  if (!element) return GONE;
  (element === document.documentElement ? document.scrollingElement : element)?.scrollTo({ top, behavior: "instant" });
  await nextFrame();
  await nextFrame();
  return "";
}
