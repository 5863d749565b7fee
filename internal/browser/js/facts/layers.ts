// Which boxes lie on top, and which of them is a modal panel though no role says so.

import { idOf } from "../registry";
import { elementAt, holds, parentOf } from "../tree";
import type { Area } from "./clip";
import { Flag } from "./wire";

/** A visible box that is taken out of the flow, or that calls itself a dialog. */
export interface Layer {
  element: Element;
  box: Area;
  style: CSSStyleDeclaration;
  dialog: boolean;
}

const MOST_HIT_TESTS = 40;
const GRID = [0.5, 0.04, 0.15, 0.3, 0.7, 0.85, 0.96];

function fillsWindow(box: Area): boolean {
  return box.left <= 2 && box.top <= 2 && box.right >= innerWidth - 20 && box.bottom >= innerHeight - 20;
}

/** A backdrop dims the whole window. An app's shell fills it too, but is opaque or clear. */
function isBackdrop({ box, style }: Layer): boolean {
  if (!fillsWindow(box) || style.zIndex.startsWith("-")) return false;
  const alpha = Number(/^rgba\(.*, ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(style.backgroundColor)?.slice(1).join("") ?? 1) * Number(style.opacity);
  return (alpha > 0 && alpha < 1) || style.backdropFilter !== "none";
}

/** The panel that takes most of the window above the topmost backdrop. */
function panelAbove(backdrops: Element[]): Element | undefined {
  const root = backdrops[backdrops.length - 1]?.getRootNode() as Document | ShadowRoot;
  const backdrop = root.elementsFromPoint(innerWidth / 2, innerHeight / 2).find((element) => backdrops.includes(element));
  if (!backdrop) return undefined;
  const votes = new Map<Element, number>();
  for (const x of GRID) {
    for (const y of GRID) {
      let panel = elementAt(x * innerWidth, y * innerHeight);
      if (!panel || holds(panel, backdrop)) continue;
      for (let up = parentOf(panel); up && !holds(up, backdrop); up = parentOf(up)) panel = up;
      votes.set(panel, (votes.get(panel) ?? 0) + (x === 0.5 && y === 0.5 ? 4 : 1));
    }
  }
  const panel = [...votes].toSorted((a, b) => b[1] - a[1])[0]?.[0];
  // Content that sits straight in the backdrop has no panel of its own.
  return !panel || (parentOf(panel) === backdrop && backdrop.childElementCount > 1) ? backdrop : panel;
}

/** Records that mark the modal panel and the boxes that nothing covers. Hit tests are slow, so a page without dialogs gets none. */
export function layerRecords(layers: Layer[]): string[] {
  const backdrops = layers.filter(isBackdrop).map((layer) => layer.element);
  const dialogs = layers.filter((layer) => layer.dialog);
  if (backdrops.length === 0 && dialogs.length === 0) return [];
  const records: string[] = [];
  const panel = backdrops.length > 0 ? panelAbove(backdrops) : undefined;
  if (panel) records.push(`M\t${idOf(panel)}\t${Flag.modal | Flag.onTop}`);
  const others = layers.filter(({ box, dialog }) => !dialog && box.right - box.left >= 40 && box.bottom - box.top >= 16 && !fillsWindow(box));
  for (const { element, box } of [...dialogs, ...others.slice(-MOST_HIT_TESTS)]) {
    const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
    const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
    if (holds(element, elementAt(x, y))) records.push(`M\t${idOf(element)}\t${Flag.onTop}`);
  }
  return records;
}
