// Runs of text, with the gaps that a reader sees between them.

import { type Area, areaOf, showsIn } from "./clip";
import { isPale } from "./looks";
import { Run, field } from "./wire";

/** How the text of one element is painted. */
export interface Paint {
  style: CSSStyleDeclaration;
  area: Area;
  /** False under a transparent or invisible element. */
  painted: boolean;
  depth: number;
}

const TOUCHING = 1.5;
const WORD_GAP = 3;
const iconFont = /icon|material symbols|awesome|glyph/i;
const transforms = new Map([["uppercase", Run.upper], ["lowercase", Run.lower], ["capitalize", Run.capitalized]]);

function colourFlags(colour: string): number {
  if ((colour.startsWith("rgba") && colour.endsWith(", 0)")) || colour.endsWith("/ 0)")) return Run.hidden;
  if (isPale(colour)) return Run.pale;
  const [red = 0, green = 0, blue = 0] = colour.startsWith("rgb(") ? colour.slice(4, -1).split(",").map(Number) : [];
  if (red > 80 && red > 1.7 * green && red > 1.5 * blue) return Run.red;
  return green > 60 && green > 1.4 * red && green > 1.15 * blue ? Run.green : 0;
}

/** Writes a frame's text in reading order. */
export class TextWriter {
  private readonly range = document.createRange();
  private last: Area | undefined;
  private readonly colours = new Map<string, number>();
  private edge = 0;
  private space = false;

  constructor(private readonly lines: string[]) {}

  /** Notes that a box that is not inline began or ended. */
  crossEdge(display: string): void {
    if (display === "table-cell") this.space = true;
    else this.edge |= display.startsWith("inline") ? Run.afterSpace : Run.afterBreak;
  }

  writeNode(node: Text, paint: Paint): void {
    const text = node.data.replace(/\s+/g, " ");
    if (text === " " || text === "") {
      this.space ||= text === " ";
      return;
    }
    let flags = this.inkFlags(paint, text);
    this.range.selectNodeContents(node);
    const rects: Area[] = [];
    const list = this.range.getClientRects();
    for (let i = 0, count = list.length; i < count; i++) rects.push(areaOf(list.item(i) as DOMRect));
    const shown = rects.findLastIndex((rect) => showsIn(rect, paint.area)) + 1;
    if (shown === 0) flags |= Run.hidden;
    const first = rects[0];
    if (first && first.bottom - first.top >= 24) flags |= Run.prominent;
    if (first && /\d/.test(text)) flags |= this.figureFlags(first, paint.style);
    const cut = shown > 0 && (rects[rects.length - 1] as Area).top >= paint.area.bottom - 0.5;
    this.write(cut ? this.linesAbove(node, paint.area.bottom) : text, flags, paint.depth, first, rects[shown - 1]);
  }

  /** Writes text that has no node of its own, such as generated content or the caption of an input button. */
  writeString(text: string, paint: Paint): void {
    text = text.replace(/\s+/g, " ");
    if (text.trim() === "") this.space ||= text !== "";
    else this.write(text, this.inkFlags(paint, text) | (paint.style.fontSize === "0px" ? Run.hidden : 0), paint.depth);
  }

  private inkFlags({ style, painted }: Paint, text: string): number {
    const colour = style.webkitTextFillColor;
    let flags = this.colours.get(colour);
    if (flags === undefined) this.colours.set(colour, (flags = colourFlags(colour)));
    if (flags === Run.hidden && style.backgroundClip.includes("text")) flags = 0;
    if (!painted) flags |= Run.hidden;
    if (Number(style.fontWeight) >= 600) flags |= Run.prominent;
    if (/^ ?([a-z][a-z_\d]*|\S) ?$/.test(text) && iconFont.test(style.fontFamily.split(",", 1)[0] ?? "")) flags |= Run.hidden | Run.ligature;
    return flags | (transforms.get(style.textTransform) ?? 0);
  }

  /** Prices raise their cents, and strike out what they were before. */
  private figureFlags(box: Area, style: CSSStyleDeclaration): number {
    const { last } = this;
    const touches = last && Math.abs(box.left - last.right) < 2 * WORD_GAP && box.top < last.bottom && box.bottom > last.top;
    const raised = touches && (box.bottom < last.bottom - 2 || box.bottom - box.top < 0.85 * (last.bottom - last.top));
    return (raised ? Run.raised : 0) | (style.textDecorationLine.includes("line-through") ? Run.struck : 0);
  }

  /** The words of a paragraph whose last lines are cut off. */
  private linesAbove(node: Text, bottom: number): string {
    let low = 0;
    for (let high = node.length; low < high; ) {
      const middle = (low + high + 1) >> 1;
      this.range.setEnd(node, middle);
      const rects = this.range.getClientRects();
      if ((rects[rects.length - 1]?.top ?? -Infinity) < bottom - 0.5) low = middle;
      else high = middle - 1;
    }
    return node.data.slice(0, low).replace(/\s+/g, " ") + " ";
  }

  private write(text: string, flags: number, depth: number, first?: Area, last?: Area): void {
    if (!(flags & Run.hidden)) {
      flags |= this.gapBefore(first, this.space || text.startsWith(" "));
      this.last = last;
      this.edge = 0;
      this.space = text.endsWith(" ");
    }
    this.lines.push(`T\t${depth}\t${flags}\t${field(text.trim())}`);
  }

  /** Markup misleads both ways: flex items may touch to form one word, and a margin may part inline elements. */
  private gapBefore(next: Area | undefined, spaced: boolean): number {
    const { last, edge } = this;
    if (spaced) return edge | Run.afterSpace;
    if (!last || !next || next.top >= last.bottom - 2 || next.bottom <= last.top + 2) return edge;
    const gap = Math.max(next.left - last.right, last.left - next.right);
    if (Math.abs(gap) < TOUCHING) return 0;
    return gap > WORD_GAP ? edge | Run.afterSpace : edge;
  }
}

/** The text of a computed `content` value, without its images, counters and alternative text. */
export function generatedText(content: string): string {
  let text = "";
  for (const [token, quoted] of content.matchAll(/[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|"((?:[^"\\]|\\.)*)"|\//gs)) {
    if (token === "/") break;
    text += (quoted ?? "").replace(/\\([\da-f]{1,6}) ?|\\(.)/gis, (_, hex?: string, plain?: string) => (hex ? String.fromCodePoint(parseInt(hex, 16)) : (plain ?? "")));
  }
  return text;
}
