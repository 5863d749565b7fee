// The colours in which an element is painted. Go gives them their names.

import { elementOf, shadowOf } from "./registry";
import { holds, parentOf } from "./tree";
import { timeLeft } from "./work";

type RGB = [number, number, number];
type RGBA = [number, number, number, number];

/** A piece of text, or the element itself if it has none. It is dom.Patch. */
interface Patch {
  size: number;
  ink?: RGB;
  /** The colours behind it: several under a gradient, and none under a picture. */
  ground: RGB[];
  /** Whether that is the element's own box, and how high the box is. */
  own: boolean;
  groundHeight: number;
}

interface Paint {
  patches: Patch[];
  border?: RGB;
  filtered: boolean;
  changing: boolean;
}

const MAX_PATCHES = 500;
/** A box is still the element's own with this many more characters in it, such as the cross that closes it. */
const SPARE_CHARACTERS = 3;
/** It may also be higher by this much padding. */
const SPARE_HEIGHT = 100;

let brush: OffscreenCanvasRenderingContext2D | null | undefined;

/** A canvas knows every notation, such as oklch(). */
function parse(colour: string): RGBA {
  brush ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!brush) throw "colours cannot be read in this page";
  brush.clearRect(0, 0, 1, 1);
  brush.fillStyle = "transparent";
  brush.fillStyle = colour;
  brush.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = brush.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

function over([red, green, blue, alpha]: RGBA, below: RGB): RGB {
  const mix = (top: number, under: number): number => Math.round(top * alpha + under * (1 - alpha));
  return [mix(red, below[0]), mix(green, below[1]), mix(blue, below[2])];
}

function lineage(element: Element): Element[] {
  const parent = parentOf(element);
  return parent ? [element, ...lineage(parent)] : [element];
}

/** What shows behind an element's content, and the nearest box that has changed it. */
function groundOf(element: Element): { ground: RGB[]; box?: Element } {
  const { colorScheme } = getComputedStyle(document.documentElement);
  const dark = colorScheme.includes("dark") && (!colorScheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  let ground: RGB[] = [dark ? [18, 18, 18] : [255, 255, 255]];
  let box: Element | undefined;
  for (const each of lineage(element).toReversed()) {
    const { backgroundColor, backgroundImage, backgroundRepeat, backgroundSize } = getComputedStyle(each);
    const [fill, before] = [parse(backgroundColor), String(ground)];
    ground = fill[3] === 1 ? [over(fill, [0, 0, 0])] : ground.map((below) => over(fill, below));
    const [below] = ground;
    if (backgroundImage.includes("gradient(")) {
      const stops = backgroundImage.match(/\b(rgba?|color|(ok)?l(ab|ch))\([^()]*\)/g) ?? [];
      ground = below ? stops.map((colour) => over(parse(colour), below)) : [];
    } else if (backgroundImage !== "none" && (backgroundRepeat !== "no-repeat" || /cover|contain|100%/.test(backgroundSize))) {
      ground = []; // A picture that does not repeat or stretch is an icon.
    }
    if (String(ground) !== before) box = each;
  }
  return { ground, box };
}

/** The shown pieces of text in an element, each as the element that styles it and its length. */
function textsOf(element: Element): [Element, number][] {
  if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && getComputedStyle(element).display !== "contents") return [];
  if (element.matches("input, textarea, select")) {
    const { type, value } = element as HTMLInputElement;
    return value === "" || /^(checkbox|radio|range|color)$/.test(type) ? [] : [[element, value.length]];
  }
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes({ flatten: true }) : undefined;
  return (assigned ?? [...(shadowOf(element) ?? element).childNodes]).flatMap((node): [Element, number][] => {
    if (node instanceof Element) return textsOf(node);
    const length = node instanceof Text ? node.data.replaceAll(/\s/g, "").length : 0;
    // Text for screen readers stands in a box of one pixel.
    return length > 0 && element.getBoundingClientRect().width !== 1 ? [[element, length]] : [];
  });
}

const lengthOf = (element: Element): number => textsOf(element).reduce((sum, [, length]) => sum + length, 0);
const heightOf = (element: Element): number => element.getBoundingClientRect().height;

/** The element, and the boxes around it that hold nothing else to speak of. */
function ownBoxes(element: Element): Element[] {
  const length = lengthOf(element);
  const line = lineage(element);
  const holdsMore = (box: Element): boolean =>
    box.matches("body, html") || length === 0 || heightOf(box) > heightOf(element) + SPARE_HEIGHT || lengthOf(box) > length + SPARE_CHARACTERS;
  return line.slice(0, Math.max(1, line.findIndex(holdsMore)));
}

/** The ink of text, or that of a drawing's shape. */
function inkOf(element: Element): string | undefined {
  const { fill, stroke, webkitTextFillColor } = getComputedStyle(element);
  return element instanceof SVGElement ? [fill, stroke].find((each) => !/^(none|url)/.test(each)) : webkitTextFillColor;
}

function borderOf(box: Element): RGBA | undefined {
  const style = getComputedStyle(box);
  const sides = ["left", "bottom", "top", "right"].filter((side) => parseFloat(style.getPropertyValue(`border-${side}-width`)) > 0);
  return sides.map((side) => parse(style.getPropertyValue(`border-${side}-color`))).find((colour) => colour[3] > 0);
}

export function paint(id: number): Paint | null {
  const element = elementOf(id);
  if (!element) return null;
  const boxes = ownBoxes(element);
  const patchOf = (holder: Element, size: number, inked: boolean): Patch => {
    const { ground, box } = groundOf(holder);
    const ink = parse((inked ? inkOf(holder) : undefined) ?? "transparent");
    const own = !!box && (boxes.includes(box) || holds(element, box));
    return { size, ink: ink[3] > 0 ? over(ink, ground[0] ?? [128, 128, 128]) : undefined, ground, own, groundHeight: box ? heightOf(box) : 0 };
  };
  const texts = textsOf(element);
  const inked = texts.length > 0 ? texts : [...element.querySelectorAll("path, circle, ellipse, rect, line, polyline, polygon, use")].map((shape) => [shape, 1] as const);
  const patches = inked.slice(0, MAX_PATCHES).map(([holder, size]) => patchOf(holder, size, true));
  const border = boxes.map(borderOf).find(Boolean);
  const line = lineage(element);
  return {
    patches: patches.length > 0 ? patches : [patchOf(element, 1, false)],
    border: border && over(border, groundOf(element).ground[0] ?? [128, 128, 128]),
    filtered: line.some((each) => /grayscale|invert|hue-rotate|sepia|saturate|url/.test(getComputedStyle(each).filter)),
    changing: line.flatMap((each) => each.getAnimations({ subtree: each === element })).some((each) => each instanceof CSSTransition && timeLeft(each) > 0),
  };
}
