// How an element is painted, as far as that tells a person of its state.

import { Flag } from "./wire";

/** Below this opacity a control looks greyed out. */
const FADED = 0.66;

const isClear = (colour: string): boolean => (colour.startsWith("rgba") && colour.endsWith(", 0)")) || colour.endsWith("/ 0)");

/** Whether the element has a background or a border of its own. */
export function boxFlags(style: CSSStyleDeclaration): number {
  const bordered = style.borderBottomStyle !== "none" && !isClear(style.borderBottomColor) && style.borderBottomWidth !== "0px";
  return (isClear(style.backgroundColor) ? 0 : Flag.filled) | (bordered ? Flag.bordered : 0);
}

export const fadedFlag = (opacity: number): number => (opacity < FADED ? Flag.faded : 0);

/** The elements that an endless animation moves, as it does a spinner or a skeleton. */
export function endlesslyAnimated(): Set<Element> {
  const targets = new Set<Element>();
  for (const { effect, playState } of document.getAnimations()) {
    if (playState === "running" && effect instanceof KeyframeEffect && effect.target && effect.getTiming().iterations === Infinity) targets.add(effect.target);
  }
  return targets;
}

/** How far a box has been scrolled, its content's height and its own, if it scrolls at all. */
export function scrollExtent(box: Element): string | undefined {
  const { scrollHeight, clientHeight } = box;
  return scrollHeight > clientHeight + 1 ? `${Math.round(box.scrollTop)} ${scrollHeight} ${clientHeight}` : undefined;
}
