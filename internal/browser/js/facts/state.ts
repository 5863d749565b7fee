// What an element's attributes and properties say.

import { idOf } from "../registry";
import { Flag, field, pair } from "./wire";

const LONGEST_ATTRIBUTE = 300;
const kept = new Set(
  ("id class name type href action method form formaction formmethod role placeholder title alt autocomplete min max step maxlength multiple size draggable " +
    "tabindex for src open colspan rowspan scope target download accept inputmode pattern value rel disabled list lang dir part selected checked expanded opened popover").split(" "),
);
const keptPattern = /^aria-|^data-(test|qa|cy|e2e|icon|state|selected|active|checked|expanded|open|sort|unavailable|disabled|action|placeholder|label|(bs-)?(toggle|dismiss|original-title|title)|tooltip|tip|widget|card-widget)|^(icon|label)$/;

/** The attributes that help to name or find the element. */
export function attributesOf(element: Element): string {
  let pairs = "";
  for (const name of element.getAttributeNames()) {
    if (name === "onclick") pairs += pair(name, "");
    if (!kept.has(name) && !keptPattern.test(name)) continue;
    const value = element.getAttribute(name) ?? "";
    if (name === "src" && value.startsWith("data:")) continue;
    if (name === "value" && !/^(radio|checkbox|submit|button)$/.test(element.getAttribute("type") ?? "")) continue;
    pairs += pair(name, name === "href" ? value.slice(0, 4096) : value.slice(0, LONGEST_ATTRIBUTE));
    if (name === "aria-labelledby") pairs += labelledBy(element, value);
    else if (name === "aria-controls") pairs += controlled(element, value);
  }
  return pairs;
}

function controlled(element: Element, id: string): string {
  const panel = (element.getRootNode() as Document | ShadowRoot).getElementById(id);
  return panel ? pair(":controls", String(idOf(panel))) : "";
}

function labelledBy(element: Element, ids: string): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const labels: Element[] = ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
  // A dropdown lists itself so that its value is read out too, but the value is no part of its name.
  const outside = labels.filter((label) => (label === element ? element.hasAttribute("aria-label") : !element.hasAttribute("aria-haspopup") || !element.contains(label)));
  const text = (outside.length > 0 ? outside : labels).map((label) => label.getAttribute("aria-label") ?? label.textContent).join(" ");
  return pair(":labelledby", text.replace(/\s+/g, " ").trim().slice(0, LONGEST_ATTRIBUTE));
}

/** The live state of an element: its flags, its further pairs, and the records of its options. */
export interface Live {
  flags: number;
  pairs: string;
}

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Every empty required field is invalid. The browser says so only once its form has been tried, and then moves the focus to it. */
const hasBeenRefused = (control: Control): boolean => refused.has(control) && (control.matches(":focus") || control.matches(":user-invalid"));

const refused = new WeakSet<EventTarget>();
addEventListener("invalid", (event) => event.target && refused.add(event.target), { capture: true, passive: true });

function controlState(control: Control, style: CSSStyleDeclaration): Live {
  let flags = control.matches(":disabled") ? Flag.disabled : 0;
  if (control.required) flags |= Flag.required;
  if (control.willValidate && !control.validity.valid) flags |= Flag.invalid;
  if ("readOnly" in control && control.readOnly) flags |= Flag.readOnly;
  if (/disc|circle|square/.test(style.getPropertyValue("-webkit-text-security"))) flags |= Flag.masked;
  let value = control.value;
  if (control instanceof HTMLInputElement) {
    if (control.checked) flags |= Flag.checked;
    if (control.indeterminate) flags |= Flag.mixed;
    if (control.files) value = Array.from(control.files, (file) => file.name).join(", ");
  }
  let pairs = pair(":value", value) + pair(":type", control.type);
  if (flags & Flag.invalid && hasBeenRefused(control)) pairs += pair(":validation", control.validationMessage);
  if (control instanceof HTMLSelectElement) {
    for (const option of control.options) {
      const flag = (option.selected ? Flag.checked : 0) | (option.matches(":disabled") ? Flag.disabled : 0);
      if (!option.hidden || option.selected) pairs += `\nO\t${flag}\t${field(option.label)}\t${field(option.value)}`;
    }
  }
  return { flags, pairs };
}

/** The state of the elements that have any. Its pairs must come last in the record. */
export function liveState(element: Element, tag: string, style: CSSStyleDeclaration): Live | undefined {
  if (!(element instanceof HTMLElement)) return undefined;
  switch (tag) {
    case "input":
    case "textarea":
    case "select":
      return controlState(element as Control, style);
    case "button":
    case "fieldset":
      return { flags: element.matches(":disabled") ? Flag.disabled : 0, pairs: "" };
    case "label": {
      // Pages also point labels at controls of their own making, which the browser does not accept.
      const label = element as HTMLLabelElement;
      const control = label.control ?? (label.htmlFor ? (label.getRootNode() as Document | ShadowRoot).getElementById(label.htmlFor) : null);
      return control ? { flags: 0, pairs: pair(":control", String(idOf(control))) } : undefined;
    }
    case "img": {
      const image = element as HTMLImageElement;
      return { flags: Flag.picture | (!image.complete ? Flag.loading : image.naturalWidth === 0 ? Flag.broken : 0), pairs: "" };
    }
    case "progress":
    case "meter":
      return { flags: 0, pairs: pair(":value", String((element as HTMLProgressElement).value)) };
    case "dialog":
      return { flags: element.matches(":modal") ? Flag.modal : 0, pairs: "" };
    case "iframe":
    case "frame": {
      const inset = (border: number, padding: string) => String(border + parseFloat(padding));
      return { flags: 0, pairs: pair(":left", inset(element.clientLeft, style.paddingLeft)) + pair(":top", inset(element.clientTop, style.paddingTop)) };
    }
  }
  const mayEdit = element.hasAttribute("contenteditable") || tag === "body";
  if (mayEdit && element.isContentEditable && (tag === "body" || !element.parentElement?.isContentEditable)) {
    return { flags: Flag.editable, pairs: pair(":value", element.innerText.replace(/\n$/, "")) };
  }
  return undefined;
}

/** The caption that an input button paints. */
export function captionOf(input: HTMLInputElement): string {
  if (input.type !== "submit" && input.type !== "reset" && input.type !== "button") return "";
  if (input.hasAttribute("value") || input.type === "button") return input.value;
  return input.type === "submit" ? "Submit" : "Reset";
}
