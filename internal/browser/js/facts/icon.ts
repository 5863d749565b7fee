// Clues to what a picture shows.

import { pair } from "./wire";

const LONGEST_OUTLINE = 4000;

function outlineOf(shape: Element): string {
  const n = (name: string) => parseFloat(shape.getAttribute(name) ?? "") || 0;
  switch (shape.localName) {
    case "path":
      // A path's first move is absolute even when written as relative, so each path starts from the origin.
      return `M0 0${shape.getAttribute("d") ?? ""}`;
    case "line":
      return `M${n("x1")} ${n("y1")}L${n("x2")} ${n("y2")}`;
    case "polyline":
      return `M${shape.getAttribute("points") ?? ""}`;
    case "polygon":
      return `M${shape.getAttribute("points") ?? ""}z`;
    case "rect":
      return `M${n("x")} ${n("y")}h${n("width")}v${n("height")}h${-n("width")}z`;
    default: {
      const rx = n("r") || n("rx");
      const arc = `a${rx} ${n("r") || n("ry")} 0 1 0 `;
      return `M${n("cx") - rx} ${n("cy")}${arc}${2 * rx} 0${arc}${-2 * rx} 0`;
    }
  }
}

/** Icon sets pad their drawings with a square that is not painted. */
function isPadding(shape: Element): boolean {
  return (shape.getAttribute("fill") === "none" || shape.getAttribute("stroke") === "none") && /^M0[ ,]0 ?h/i.test(shape.getAttribute("d") ?? "M0 0h") && !shape.hasAttribute("cx") && !shape.hasAttribute("x") && !shape.hasAttribute("points") && !shape.hasAttribute("x1");
}

/** Describes small drawings. A drawing that repeats is sent once, and then by its number. */
export class IconReader {
  private readonly outlines = new Map<string, number>();

  describe(svg: Element): string {
    let pairs = "";
    let drawing = svg;
    const title = svg.querySelector("title")?.textContent;
    if (title) pairs += pair(":title", title.trim());
    const use = svg.querySelector("use");
    if (use) {
      const name = use.href.baseVal.split("#").pop() ?? "";
      pairs += pair(":icon", name.slice(0, 100));
      drawing = document.getElementById(name) ?? svg;
    }
    let outline = "";
    for (const shape of drawing.querySelectorAll("path,line,polyline,polygon,rect,circle,ellipse")) {
      if (!isPadding(shape) && !shape.closest("clipPath,mask")) outline += outlineOf(shape);
    }
    if (outline === "" || outline.length > LONGEST_OUTLINE) return pairs;
    const known = this.outlines.get(outline);
    if (known !== undefined) return pairs + pair(":same-outline", String(known));
    this.outlines.set(outline, this.outlines.size);
    return pairs + pair(":outline", outline);
  }
}

/** The file name of a background picture: empty for one without a name, undefined for none. */
export function backgroundName(style: CSSStyleDeclaration): string | undefined {
  const image = style.backgroundImage === "none" ? style.maskImage : style.backgroundImage;
  if (!image.startsWith("url(")) return undefined;
  return image.startsWith('url("data:') ? "" : (/([^/"?#]+)(?:[?#][^"]*)?"\)/.exec(image)?.[1] ?? "");
}
