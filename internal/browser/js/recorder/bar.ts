// The recorder's bar. It lies in a closed shadow root of the body itself, so the app's document gains no element.

import styles from "./bar.css";

/** Go's Bar describes these. */
export interface BarState {
  steps: string[] | null;
  earlier: number;
  offers: string[] | null;
  note: string;
  picking: boolean;
  corner: number;
}

const SHOWN_STEPS = 5;

function element(tag: string, className: string, ...content: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content);
  return made;
}

function button(command: string, label: string, className = ""): HTMLElement {
  const made = element("div", `button ${className}`, label);
  made.dataset.command = command;
  return made;
}

const holds = (box: DOMRect, x: number, y: number): boolean => x >= box.left && x < box.right && y >= box.top && y < box.bottom;

export class Bar {
  private readonly panel = element("div", "panel");
  private readonly outline = element("div", "outline");
  private host: Element | undefined;
  private drawn = "";
  private modals = 0;

  /** Go calls this again and again, since a page may replace its body. */
  show(state: BarState): void {
    if (!this.attach()) return;
    if (!state.picking) this.outline.hidePopover();
    if (window !== top) return;
    const json = JSON.stringify(state);
    if (json !== this.drawn) this.draw(state);
    this.drawn = json;
    // What was put on the top layer last lies over the rest.
    const modals = document.querySelectorAll(":modal, :popover-open").length;
    if (modals !== this.modals) this.panel.hidePopover();
    this.modals = modals;
    this.panel.showPopover();
  }

  private attach(): boolean {
    const { body } = document;
    if (!body || body === this.host) return !!body;
    // A body that is a component, or an editor, cannot take the bar.
    const host = body.localName === "body" && !body.isContentEditable && !plainstep.shadowOf(body) ? body : window === top && document.documentElement.appendChild(element("div", ""));
    if (!host) return false;
    const root = host.attachShadow({ mode: "closed" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    root.adoptedStyleSheets = [sheet];
    this.panel.popover = this.outline.popover = "manual";
    root.append(document.createElement("slot"), this.outline, this.panel);
    plainstep.overlook(root);
    this.host = body;
    return true;
  }

  private draw(state: BarState): void {
    const steps = state.steps ?? [];
    const first = Math.max(0, steps.length - SHOWN_STEPS + (state.offers?.length ?? 0));
    const lines = steps.slice(first).map((step, at) => element("div", "step", element("span", "number", String(state.earlier + first + at + 1)), element("span", "", step)));
    const offers = (state.offers ?? []).map((offer, at) => button(`offer ${at}`, `+ ${offer}`, "offer"));
    const note = state.picking ? "Click what the test should check, or press Escape." : state.note;
    const tools = [button("undo", "Undo"), button("check", "Check", state.picking ? "on" : ""), button("save", "Save", "main"), button("move", "⇄")];
    this.panel.className = `panel corner-${state.corner}`;
    this.panel.replaceChildren(...lines, ...offers, ...(note ? [element("div", "note", note)] : []), element("div", "tools", element("span", "title", "Recording"), ...tools));
  }

  covers(x: number, y: number): boolean {
    return holds(this.panel.getBoundingClientRect(), x, y);
  }

  // The bar goes by places, since a modal dialog keeps the pointer from all that lies outside it.
  private buttonAt(x: number, y: number): HTMLElement | undefined {
    return [...this.panel.querySelectorAll<HTMLElement>(".button")].find((each) => holds(each.getBoundingClientRect(), x, y));
  }

  commandAt(x: number, y: number): string {
    return this.buttonAt(x, y)?.dataset.command ?? "";
  }

  /** Follows the pointer, and outlines the element that a click would pick. */
  point(x: number, y: number, picked: Element | undefined): void {
    const under = this.buttonAt(x, y);
    for (const each of this.panel.querySelectorAll(".button")) each.classList.toggle("under", each === under);
    if (!this.outline.isConnected) return;
    this.outline.togglePopover(!!picked);
    const box = picked?.getBoundingClientRect();
    if (box) Object.assign(this.outline.style, { left: `${box.left}px`, top: `${box.top}px`, width: `${box.width}px`, height: `${box.height}px` });
  }
}
