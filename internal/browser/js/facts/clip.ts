// The part of the plane in which content can be seen, now or after scrolling.

export interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const NOWHERE: Area = { left: 0, top: 0, right: 0, bottom: 0 };

export function viewport(): Area {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

/** Each read of a DOMRect is a call into the browser, so a box is read once. */
export function areaOf({ x, y, width, height }: DOMRect): Area {
  return { left: x, top: y, right: x + width, bottom: y + height };
}

function intersect(a: Area, b: Area): Area {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** Whether some of the box lies in the area. An area of one pixel is the usual way to hide text from all but screen readers. */
export function showsIn(box: Area, area: Area): boolean {
  return (
    area.right - area.left > 1.5 &&
    area.bottom - area.top > 1.5 &&
    Math.min(box.right, area.right) - Math.max(box.left, area.left) > 0.5 &&
    Math.min(box.bottom, area.bottom) - Math.max(box.top, area.top) > 0.5
  );
}

/** The element whose overflow style applies to the window and not to its own box. */
export function windowScroller(): Element {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === "visible" && document.body ? document.body : root;
}

/** What scrolling the window can reach. Dialogs lock vertical scrolling for a while, so that lock hides nothing. */
export function pageArea(): Area {
  const scroller = document.scrollingElement ?? document.documentElement;
  const style = getComputedStyle(windowScroller());
  const width = Math.max(scroller.scrollWidth, innerWidth);
  const area = { left: -scrollX, top: -scrollY, right: width - scrollX, bottom: Math.max(scroller.scrollHeight, innerHeight) - scrollY };
  if (style.overflowX === "hidden" || style.overflowX === "clip") return { ...area, left: 0, right: innerWidth };
  if (style.direction === "rtl") return { ...area, left: innerWidth - scrollX - width, right: innerWidth - scrollX };
  return area;
}

/** The area left once the element's clip and clip-path have cut it. */
export function cutByClip(area: Area, box: Area, style: CSSStyleDeclaration, floating: boolean): Area {
  const clip = floating ? style.getPropertyValue("clip") : "";
  if (clip.startsWith("rect")) {
    const [top, right, bottom, left] = clip.slice(5, -1).split(/,\s*|\s+/).map(parseFloat);
    const edge = (offset: number | undefined, origin: number, auto: number) => (offset === undefined || Number.isNaN(offset) ? auto : origin + offset);
    area = intersect(area, {
      top: edge(top, box.top, box.top),
      right: edge(right, box.left, box.right),
      bottom: edge(bottom, box.top, box.bottom),
      left: edge(left, box.left, box.left),
    });
  }
  const path = style.clipPath;
  if (path === "none") return area;
  if (/^(circle|ellipse)\(0(px|%)?[ )]/.test(path)) return NOWHERE;
  const lengths = /^(inset|polygon)\(([-\d.px%, ]+?)(?: round .*)?\)/.exec(path);
  if (!lengths?.[2]) return area;
  const values = lengths[2].split(/[, ]+/);
  const across = (value = "0") => parseFloat(value) * (value.endsWith("%") ? (box.right - box.left) / 100 : 1);
  const down = (value = "0") => parseFloat(value) * (value.endsWith("%") ? (box.bottom - box.top) / 100 : 1);
  if (lengths[1] === "polygon") {
    const xs = values.filter((_, i) => i % 2 === 0).map((value) => box.left + across(value));
    const ys = values.filter((_, i) => i % 2 === 1).map((value) => box.top + down(value));
    return intersect(area, { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) });
  }
  const [top, right = top, bottom = top, left = right] = values;
  return intersect(area, { top: box.top + down(top), right: box.right - across(right), bottom: box.bottom - down(bottom), left: box.left + across(left) });
}

/** The area for the content of an element that scrolls or hides its overflow. */
export function contentArea(area: Area, box: Area, element: Element, style: CSSStyleDeclaration): Area {
  // Scrollbar libraries hide the overflow and do the scrolling themselves.
  const scripted = [element, element.parentElement].some((e) => /(^|\s)ps(\s|$)|scroll(bar|er|able|div)/i.test(e?.getAttribute("class") ?? ""));
  const scrolls = (overflow: string) => overflow === "auto" || overflow === "scroll" || (scripted && overflow === "hidden");
  const { overflowX, overflowY } = style;
  const inner = { ...area };
  if (overflowX !== "visible") Object.assign(inner, { left: Math.max(area.left, box.left), right: Math.min(area.right, box.right) });
  if (overflowY !== "visible") Object.assign(inner, { top: Math.max(area.top, box.top), bottom: Math.min(area.bottom, box.bottom) });
  if (!showsIn(inner, inner)) return NOWHERE;
  // A grid keeps its header in a box of its own, and scrolls that along with the rows.
  const follows = () => overflowX === "hidden" && !!element.querySelector("[role=columnheader],th") && !element.querySelector("[role=gridcell],[role=cell],tbody td");
  if (overflowX !== "visible" && element.scrollWidth > element.clientWidth && (scrolls(overflowX) || follows())) {
    const backwards = style.direction === "rtl" || style.flexDirection === "row-reverse";
    inner.left = (backwards ? box.right - element.scrollWidth : box.left) - element.scrollLeft;
    inner.right = inner.left + element.scrollWidth;
  }
  if (scrolls(overflowY) && element.scrollHeight > element.clientHeight) {
    inner.top = (style.flexDirection === "column-reverse" ? box.bottom - element.scrollHeight : box.top) - element.scrollTop;
    inner.bottom = inner.top + element.scrollHeight;
  }
  return inner;
}

/** Whether positioned descendants are placed against this element, and so clipped with its content. */
export function holdsPositioned(style: CSSStyleDeclaration, fixed: boolean): boolean {
  if (!fixed && style.position !== "static") return true;
  return style.transform !== "none" || style.translate !== "none" || style.filter !== "none" || /paint|layout|strict|content/.test(style.contain);
}
