// Draws the copies of a page. Go's state.go describes the data.

export interface Spot {
  frame: number;
  tag: string;
  id?: string;
  class?: string;
  nth: number;
  alike: number;
  box: [x: number, y: number, width: number, height: number];
}

interface Mark {
  at: Spot;
  top?: number;
  left?: number;
  value?: string;
  checked?: boolean;
  chosen?: string[];
  raised?: boolean;
}

export interface State {
  url: string;
  width: number;
  height: number;
  frames: { document: number; owner?: Spot; marks?: Mark[] }[];
}

export interface Sight {
  state: number;
  element?: Spot;
  rivals?: Spot[];
}

export interface Film {
  steps: { before?: Sight; after?: Sight }[];
  states: State[] | null;
  documents: string[] | null;
  assets: string[] | null;
}

/** The facts keep no more of an attribute. */
const LONGEST_CLASS = 300;

/** Puts each file in the place of its token. A style sheet has tokens of its own. */
function withAssets(text: string, assets: string[]): string {
  return text.replace(/plainstep-asset-(\d+)-/g, (_, number: string) => {
    const asset = assets[Number(number)] ?? "data:,";
    if (!asset.startsWith("data:")) {
      assets[Number(number)] = "data:,";
      assets[Number(number)] = `data:text/css;charset=utf-8,${encodeURIComponent(withAssets(asset, assets))}`;
    }
    return assets[Number(number)] ?? asset;
  });
}

function elementsOf(root: Document | ShadowRoot): Element[] {
  return [...root.querySelectorAll("*")].flatMap((element) => (element.shadowRoot ? [element, ...elementsOf(element.shadowRoot)] : element));
}

/** A page that has been drawn. */
export class Drawing {
  /** The elements of each frame. */
  private readonly frames: Element[][] = [];

  /** onKey hears the keys that are pressed in a copy, whose dialog may take the focus. */
  constructor(private readonly onKey: (event: KeyboardEvent) => void) {}

  find(spot: Spot): HTMLElement | undefined {
    const alike = (this.frames[spot.frame] ?? []).filter(
      (element) => element.localName === spot.tag && element.id === (spot.id ?? "") && (element.getAttribute("class") ?? "").slice(0, LONGEST_CLASS) === (spot.class ?? ""),
    );
    if (alike.length === spot.alike) return alike[spot.nth] as HTMLElement;
    const [x, y, width, height] = spot.box;
    const distance = (element: Element): number => {
      const box = element.getBoundingClientRect();
      return Math.hypot(box.x - x, box.y - y, box.width - width, box.height - height);
    };
    return alike.reduce<Element | undefined>((best, element) => (best && distance(best) <= distance(element) ? best : element), undefined) as HTMLElement | undefined;
  }

  async draw(film: Film, state: State, top: HTMLIFrameElement): Promise<void> {
    for (const frame of state.frames) {
      const holder = this.frames.length === 0 ? top : (frame.owner && (this.find(frame.owner) as HTMLIFrameElement | undefined));
      const shown = holder && (await load(holder, withAssets(film.documents?.[frame.document] ?? "", film.assets ?? [])));
      shown?.addEventListener("keydown", this.onKey);
      this.frames.push(shown ? elementsOf(shown) : []);
      // Each outer box is scrolled before what lies in it is looked for.
      for (const mark of frame.marks ?? []) restore(this.find(mark.at), mark);
    }
  }
}

async function load(frame: HTMLIFrameElement, markup: string): Promise<Document | null> {
  // Without allow-scripts nothing in the copy can run, while the viewer can still reach into it.
  frame.setAttribute("sandbox", "allow-same-origin");
  await new Promise((resolve) => {
    frame.addEventListener("load", resolve, { once: true });
    frame.srcdoc = markup;
  });
  const shown = frame.contentDocument;
  shown?.addEventListener("click", (event) => event.preventDefault(), true);
  await shown?.fonts.ready;
  return shown;
}

function restore(element: HTMLElement | undefined, mark: Mark): void {
  if (!element) return;
  const field = element as HTMLInputElement;
  if (mark.raised && element.localName === "dialog") {
    element.removeAttribute("open");
    (element as HTMLDialogElement).showModal();
  } else if (mark.raised) element.showPopover();
  if (mark.top || mark.left) (element.localName === "html" ? (element.ownerDocument.scrollingElement ?? element) : element).scrollTo(mark.left ?? 0, mark.top ?? 0);
  if (mark.value !== undefined) field.value = mark.value;
  if (mark.checked !== undefined) field.checked = mark.checked;
  if (mark.chosen) for (const option of (element as HTMLSelectElement).options) option.selected = mark.chosen.includes(option.label);
}
