/// <reference lib="es2024.string" />
// Walks the tree that a person sees, and writes down the facts from which Go decides.

import { idOf, isDraft, shadowOf } from "../registry";
import { rememberLook } from "../stillness";
import { contentBoxes, focused } from "../tree";
import { type Area, NOWHERE, areaOf, contentArea, cutByClip, holdsPositioned, pageArea, showsIn, viewport, windowScroller } from "./clip";
import { mayGenerate } from "./generated";
import { IconReader, backgroundName } from "./icon";
import { type Layer, layerRecords } from "./layers";
import { boxFlags, endlesslyAnimated, fadedFlag, isPale, scrollExtent, sidewaysExtent, tintOf } from "./looks";
import type { Sieve } from "./sieve";
import { attributesOf, captionOf, liveState } from "./state";
import { type Paint, TextWriter, generatedText } from "./text";
import { Flag, VERSION, field, pair } from "./wire";

/** What an element hands down to its children. */
interface Scope extends Paint {
  parent: Scope | undefined;
  transparent: boolean;
  pointer: boolean;
  unpressable: boolean;
  inert: boolean;
  inComponent: boolean;
  /** How many of its children have been shapes of a drawing. */
  shapes: number;
  kin: Kin;
}

/** Elements with the same tags and classes all the way up, such as the cells of a long table. */
interface Kin {
  children: Map<string, Kin>;
  /** How many had no generated content, or -1 once one had. */
  plain: number;
  /** The background and border of the last one, which the rest of a long run are taken to share. */
  box: number;
  tint?: string;
}

/** Asking for generated content costs more than all else, so it stops after this many of one kin had none. */
const PLAIN_KIN = 50;
const LARGEST_ICON = 72;
const WORKED_UNSEEN = "input[type=checkbox],input[type=radio],input[type=file],select";
const GRABBING = new Set(["grab", "grabbing", "move", "all-scroll"]);
const SHAPES = new Set(["line", "path", "rect", "circle", "polyline", "polygon"]);
const skipped = new Set(["head", "script", "style", "template", "noscript", "defs", "symbol", "title", "desc", "clipPath", "mask", "datalist"]);
const leaves = new Set(["input", "select", "textarea", "img", "iframe", "frame", "canvas", "video", "audio", "progress", "meter", "hr"]);

function focusedElement(): Element | null {
  const active = focused();
  return active === document.body && !document.body?.isContentEditable ? null : active;
}

class Walk {
  readonly lines: string[] = [];
  readonly layers: Layer[] = [];
  /** The trees that were read, and the elements with a state that no attribute tells. */
  readonly roots: Node[] = [document];
  readonly controls: Element[] = [];
  private readonly mayGenerate = mayGenerate();
  private readonly text = new TextWriter(this.lines);
  private readonly icons = new IconReader();
  private readonly focused = focusedElement();
  private readonly scroller = windowScroller();
  private readonly page = pageArea();
  private readonly animated = endlesslyAnimated();
  private readonly labelled = new Map<Node, Set<Element | null>>();

  constructor(private readonly sieve: Sieve) {}

  start(root: Element): void {
    const kin = { children: new Map(), plain: 0, box: 0 };
    this.visit(root, { parent: undefined, style: getComputedStyle(root), area: this.page, painted: true, depth: -1, transparent: false, pointer: false, unpressable: false, inert: false, inComponent: false, shapes: 0, kin });
  }

  private visit(element: Element, outer: Scope): void {
    const tag = element.localName;
    if (skipped.has(tag) || (SHAPES.has(tag) && this.isOneShapeOfMany(element, outer))) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none") return this.visitUndisplayed(element, outer.depth + 1);
    if (tag === "br") return this.text.crossEdge("block");
    // A slot is only the way by which content comes into a component.
    if (display === "contents" && element instanceof HTMLSlotElement) {
      const assigned = element.assignedNodes();
      for (const child of assigned.length > 0 ? assigned : element.childNodes) this.visitNode(child, { ...outer, style });
      return;
    }

    const { position } = style;
    const floating = position === "absolute" || position === "fixed";
    const box = areaOf((display === "contents" && contentBoxes(element, true)[0]) || element.getBoundingClientRect());
    const longest = Math.max(box.right - box.left, box.bottom - box.top);
    const area = cutByClip(floating ? this.areaOfPositioned(element, position === "fixed", outer) : outer.area, box, style, floating);
    const opacity = Number(style.opacity);
    const transparent = outer.transparent || opacity < 0.02;
    const { cursor } = style;
    const shown = style.visibility === "visible";
    const inline = display === "inline" || display === "contents";
    const clips = (!inline || tag === "svg") && style.overflow !== "visible" && element !== this.scroller && tag !== "html";
    const kinName = tag + (element.getAttribute("class") ?? "");
    let kin = outer.kin.children.get(kinName);
    if (!kin) outer.kin.children.set(kinName, (kin = { children: new Map(), plain: 0, box: 0 }));
    const scope: Scope = {
      parent: outer,
      style,
      area: clips && display !== "contents" ? contentArea(area, box, element, style) : area,
      painted: shown && !transparent,
      depth: outer.depth + 1,
      transparent,
      pointer: cursor === "pointer",
      unpressable: cursor === "not-allowed" || style.pointerEvents === "none",
      inert: outer.inert || element.hasAttribute("inert"),
      inComponent: outer.inComponent,
      shapes: 0,
      kin,
    };

    let flags = (floating ? Flag.floating : 0) | (inline ? Flag.inline : 0) | (scope.inert ? Flag.inert : 0);
    const inSight = shown && showsIn(box, area) && longest > 1.5;
    if (inSight) flags |= transparent ? Flag.transparent : Flag.visible;
    if (scope.pointer && !outer.pointer) flags |= Flag.pointer;
    if (GRABBING.has(cursor) && cursor !== outer.style.cursor) flags |= Flag.grab;
    if (element === this.focused) flags |= Flag.focused;
    if (scope.unpressable && !outer.unpressable) flags |= Flag.unpressable;
    if (inSight && (kin.plain < PLAIN_KIN || element.hasAttribute("style"))) {
      kin.box = boxFlags(style);
      kin.tint = tintOf(style, kin.box);
    }
    flags |= kin.box | fadedFlag(opacity) | (this.animated.has(element) ? Flag.animated : 0) | (isDraft(element) ? Flag.draft : 0);
    let pairs = attributesOf(element);
    if (inSight && kin.tint) pairs += pair(":tint", kin.tint);
    const scroll = tag === "html" ? scrollExtent(document.scrollingElement ?? element) : clips && /auto|scroll/.test(style.overflowY) && scrollExtent(element);
    if (scroll) pairs += pair(":scroll", scroll);
    const sideways = clips && /auto|scroll/.test(style.overflowX) && sidewaysExtent(element);
    if (sideways) pairs += pair(":sideways", sideways);
    const icon = tag === "svg" && longest <= LARGEST_ICON && !element.querySelector("text");
    const picture = inSight && !element.firstChild && !leaves.has(tag) ? backgroundName(style) : undefined;
    if (icon) pairs += this.icons.describe(element);
    else if (picture) pairs += pair(":icon", picture) + pair(":background", style.backgroundImage.slice(5, -2));
    if (tag === "svg" || picture !== undefined) flags |= Flag.picture;
    if (icon && isPale(style.fill.startsWith("rgb") ? style.fill : style.color)) flags |= Flag.pale;
    const live = liveState(element, tag, style);
    if (live && tag !== "button" && tag !== "label") this.controls.push(element);
    this.record(element, scope.depth, flags | (live?.flags ?? 0), box, pairs + (live?.pairs ?? ""));
    const dialog = tag === "dialog" || pairs.includes("dialog\t") || pairs.endsWith("dialog") || pairs.includes("\taria-modal\t");
    if (flags & Flag.visible && (floating || dialog)) this.layers.push({ element, box, style, dialog });

    if (!inline || tag === "text") this.text.crossEdge(display);
    if (tag === "input") this.text.writeString(captionOf(element as HTMLInputElement), { ...scope, painted: (flags & Flag.visible) !== 0 });
    else if (!icon && !leaves.has(tag) && (inline || style.contentVisibility !== "hidden")) this.visitContent(element, scope, box);
    if (!inline || tag === "text") this.text.crossEdge(display);
  }

  /** The lines of a grid or a chart are many, slow to measure, and have no names. */
  private isOneShapeOfMany(shape: Element, outer: Scope): boolean {
    return ++outer.shapes > PLAIN_KIN && !shape.firstChild && !shape.getAttributeNames().some((name) => /^(id|role|tabindex|aria-|data-)/.test(name));
  }

  private record(element: Element, depth: number, flags: number, box: Area, pairs: string): void {
    const { round } = Math;
    const place = `${round(box.left)}\t${round(box.top)}\t${round(box.right - box.left)}\t${round(box.bottom - box.top)}`;
    this.lines.push(`E\t${idOf(element)}\t${depth}\t${element.localName}\t${flags}\t${place}${pairs}`);
  }

  private visitContent(element: Element, scope: Scope, box: Area): void {
    const { kin } = scope;
    const shadow = shadowOf(element);
    if (shadow) this.roots.push(shadow);
    // A component has sheets of its own, which may also reach its host and what it is given.
    scope.inComponent ||= !!shadow;
    const ask = kin.plain < PLAIN_KIN && (scope.inComponent || this.mayGenerate(element, element.getAttribute("class") ?? ""));
    const before = ask && this.visitGenerated(element, "::before", scope, box);
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
    if (assigned?.length) {
      for (const child of assigned) this.visitNode(child, scope);
    } else if (element instanceof HTMLDetailsElement && !element.open) {
      const summary = element.querySelector(":scope > summary");
      if (summary) this.visit(summary, scope);
    } else if (!shadow && this.sieve.appliesTo(element)) {
      let place = 0;
      for (let child = element.firstChild; child; child = child.nextSibling) {
        if (!(child instanceof Element) || this.sieve.keeps(child, place++)) this.visitNode(child, scope);
      }
    } else {
      for (let child = (shadow ?? element).firstChild; child; child = child.nextSibling) this.visitNode(child, scope);
    }
    const after = ask && this.visitGenerated(element, "::after", scope, box);
    kin.plain = before || after || kin.plain < 0 ? -1 : kin.plain + 1;
  }

  private visitNode(node: Node, scope: Scope): void {
    if (node.nodeType === Node.ELEMENT_NODE) this.visit(node as Element, scope);
    else if (node.nodeType === Node.TEXT_NODE) this.text.writeNode(node as Text, scope);
  }

  private visitGenerated(element: Element, pseudo: string, scope: Scope, box: Area): boolean {
    const style = getComputedStyle(element, pseudo);
    const { content } = style;
    if (content === "none" || content === "normal" || content === '""') return false;
    const { display } = style;
    if (display === "none") return true;
    const placed = showsIn(box, scope.area) || ((box.right === box.left || box.bottom === box.top) && showsIn({ ...box, right: box.left + 2, bottom: box.top + 2 }, scope.area));
    const painted = placed && !scope.transparent && style.visibility === "visible" && Number(style.opacity) >= 0.02 && !style.transform.startsWith("matrix(0, 0, 0, 0");
    if (display !== "inline") this.text.crossEdge(display);
    this.text.writeString(generatedText(content), { ...scope, style, painted });
    if (display !== "inline") this.text.crossEdge(display);
    return true;
  }

  /** A positioned box escapes the clipping of ancestors up to the one that it is placed against. */
  private areaOfPositioned(element: Element, fixed: boolean, outer: Scope): Area {
    if (element.matches(":modal,:popover-open")) return fixed ? viewport() : this.page;
    for (let scope: Scope | undefined = outer; scope?.parent; scope = scope.parent) {
      if (holdsPositioned(scope.style, fixed)) return scope.area;
    }
    return fixed ? viewport() : this.page;
  }

  /** Keeps only the controls that a person may still work, through a label or a stand-in. */
  private visitUndisplayed(element: Element, depth: number): void {
    const controls = element.firstElementChild && element.localName !== "select" ? element.querySelectorAll(WORKED_UNSEEN) : element.matches(WORKED_UNSEEN) ? [element] : [];
    for (const control of controls) {
      const wrappedFile = element.childElementCount === 1 && control.parentElement === element && control.matches("[type=file]");
      if (control !== element && !wrappedFile && !this.hasShownLabel(control)) continue;
      const live = liveState(control, control.localName, getComputedStyle(control));
      this.controls.push(control);
      this.record(control, depth, Flag.undisplayed | (live?.flags ?? 0), NOWHERE, attributesOf(control) + (live?.pairs ?? ""));
    }
  }

  private hasShownLabel(control: Element): boolean {
    const root = control.getRootNode() as Document | ShadowRoot;
    let controls = this.labelled.get(root);
    if (!controls) {
      controls = new Set(Array.from(root.querySelectorAll("label"), (label) => (label.checkVisibility() ? label.control : null)));
      this.labelled.set(root, controls);
    }
    return controls.has(control);
  }
}

/** The facts about this frame, in the format of wire.ts. The same page gives the same string. roots gets the trees that were read. */
export function gatherFacts(sieve: Sieve, roots: Node[] = []): string {
  const head = ["P", VERSION, field(location.href), field(document.title), field(document.baseURI), innerWidth, innerHeight].join("\t");
  if (!document.documentElement) return head;
  const walk = new Walk(sieve);
  walk.start(document.documentElement);
  rememberLook(walk.roots, walk.controls);
  for (const root of walk.roots) roots.push(root);
  return [head].concat(walk.lines, layerRecords(walk.layers)).join("\n").toWellFormed();
}
