// How an element is painted, as far as that tells a person of its state.

import { Flag } from "./wire";

/** Below this opacity a control looks greyed out. */
const FADED = 0.66;

const isClear = (colour: string): boolean => (colour.startsWith("rgba") && colour.endsWith(", 0)")) || colour.endsWith("/ 0)");

/** Whether a colour is the faint grey of a placeholder or an unlit star, on a light page or a dark one. */
export function isPale(colour: string): boolean {
  const [red = 0, green = 0, blue = 0, alpha = 1] = colour.startsWith("rgb") ? (colour.match(/[\d.]+/g) ?? []).map(Number) : [];
  const [least, most] = [Math.min(red, green, blue), Math.max(red, green, blue)];
  return alpha < 0.56 || (most - least < 45 && most > 112 && least < 226);
}

/** Whether the element has a background, a border or a ring of its own. */
export function boxFlags(style: CSSStyleDeclaration): number {
  const bordered = style.borderBottomStyle !== "none" && !isClear(style.borderBottomColor) && style.borderBottomWidth !== "0px";
  return (isClear(style.backgroundColor) ? 0 : Flag.filled) | (bordered ? Flag.bordered : 0) | (style.boxShadow === "none" ? 0 : Flag.outlined);
}

const tints = new Map<string, string>();
/** The hue at which each colour ends. */
const hues: [number, string][] = [[18, "red"], [40, "orange"], [68, "yellow"], [172, "green"], [255, "blue"], [335, "purple"], [360, "red"]];

function hueOf(colour: string): string {
  const [red = 0, green = 0, blue = 0, alpha = 1] = colour.startsWith("rgb") ? (colour.match(/[\d.]+/g) ?? []).map(Number) : [];
  const [least, most] = [Math.min(red, green, blue), Math.max(red, green, blue)];
  // A pale wash has little colour in all, but much for its lightness.
  if (alpha < 0.05 || most - least < 10 || (most - least) / (255 - Math.abs(most + least - 255)) < 0.25 || most < 60) return "";
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  return hues.find(([end]) => hue <= end)?.[1] ?? "";
}

/** The colour that a person would call a box, by its background or else its border. */
export function tintOf(style: CSSStyleDeclaration, flags: number): string {
  const named = (colour: string): string => tints.get(colour) ?? tints.set(colour, hueOf(colour)).get(colour) ?? "";
  return (flags & Flag.filled ? named(style.backgroundColor) : "") || (flags & Flag.bordered ? named(style.borderBottomColor) : "");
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

/** How far a box has been scrolled sideways, its content's width and its own, if it scrolls that way. */
export function sidewaysExtent(box: Element): string | undefined {
  const { scrollWidth, clientWidth } = box;
  return scrollWidth > clientWidth + 1 ? `${Math.round(box.scrollLeft)} ${scrollWidth} ${clientWidth}` : undefined;
}

/** How far a box has been scrolled, its content's height and its own, if it scrolls at all. */
export function scrollExtent(box: Element): string | undefined {
  const { scrollHeight, clientHeight } = box;
  return scrollHeight > clientHeight + 1 ? `${Math.round(box.scrollTop)} ${scrollHeight} ${clientHeight}` : undefined;
}
