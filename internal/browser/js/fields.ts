// Focus, and the few controls whose parts the browser draws itself.

import { GONE } from "./aim";
import { elementOf, markDraft } from "./registry";
import { focused, holds } from "./tree";
import { nextFrame } from "./work";

interface Field {
  reason?: string;
  kind: "text" | "rich" | "picker" | "";
  value: string;
  oneCharacter: boolean;
  monospaced?: boolean;
  focused: boolean;
  unfilled?: string;
}

const PICKERS = new Set(["date", "time", "datetime-local", "month", "week", "range", "color"]);
const NOT_FIELDS = new Set(["checkbox", "radio", "file", "button", "submit", "reset", "image"]);

function describe(element: Element | null, asked: Element | undefined): Field {
  const field: Field = { kind: "", value: "", oneCharacter: false, focused: !!asked && holds(asked, focused()) };
  // The boxes of a code or a card number pass the focus on when they are full.
  if (asked instanceof HTMLInputElement && asked.maxLength < 0 && asked.value.length > 1 && !asked.inputMode) field.unfilled = asked.value;
  if (element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !NOT_FIELDS.has(element.type))) {
    if (element.readOnly) return field;
    return { ...field, kind: PICKERS.has(element.type) ? "picker" : "text", value: element.value, oneCharacter: element.maxLength === 1 };
  }
  if (element instanceof HTMLElement && (element.isContentEditable || (element as { editContext?: unknown }).editContext)) {
    return { ...field, kind: "rich", value: element.innerText.trim(), monospaced: /mono|courier|consolas|menlo/i.test(getComputedStyle(element).fontFamily) };
  }
  return field;
}

export function fieldState(id: number): Field {
  const active = focused();
  const field = describe(active, elementOf(id));
  if (active && field.kind) markDraft(active);
  return field;
}

export function focusField(id: number): Field {
  const element = elementOf(id);
  if (!element) return { ...describe(null, element), reason: GONE };
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return describe(null, element);
  if (element.matches(":disabled")) return { ...describe(null, element), reason: "is disabled" };
  // Some fields are read-only until they have the focus, to keep autofill away.
  element.focus({ preventScroll: true });
  return element.readOnly ? { ...describe(null, element), reason: "is read-only" } : fieldState(id);
}

/** A click may reveal the real field a frame or two later. One that had the focus all along is not it. */
export async function fieldAfterClick(id: number): Promise<Field> {
  for (let frame = 0; frame < 15 && !fieldState(id).kind; frame++) await nextFrame();
  const element = elementOf(id);
  const field = fieldState(id);
  const active = focused();
  if (field.focused || !element || !active) return field;
  const [a, b] = [element.getBoundingClientRect(), active.getBoundingClientRect()];
  const near = b.left < a.right + 80 && b.right > a.left - 80 && b.top < a.bottom + 80 && b.bottom > a.top - 80;
  return near ? field : { ...field, kind: "" };
}

export function focus(id: number): string {
  const element = elementOf(id);
  if (!element) return GONE;
  for (const each of [element, ...element.querySelectorAll("input, textarea, select, button, a[href], [tabindex], [contenteditable]")]) {
    if (holds(element, focused())) break;
    if (each instanceof HTMLElement || each instanceof SVGElement) each.focus({ preventScroll: true });
  }
  return holds(element, focused()) ? "" : "cannot take the focus";
}

export function blur(): void {
  const active = focused();
  if (active instanceof HTMLElement) active.blur();
}

function announce(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Returns why the input does not take the value. The value is tried on a copy, so that a refusal changes nothing. */
export function setValue(id: number, text: string): string {
  const input = elementOf(id);
  if (!(input instanceof HTMLInputElement)) return `it ${GONE}`;
  const value = input.type === "datetime-local" ? text.trim().replace(" ", "T") : text.trim();
  const copy = input.cloneNode() as HTMLInputElement;
  copy.value = value;
  if (input.type === "range" && (value === "" || Number(copy.value) !== Number(value))) {
    return `the slider cannot be set to that: it goes from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`;
  }
  if (input.type === "color" ? copy.value !== value.toLowerCase() : copy.value === "" && value !== "") {
    const examples: Record<string, string> = {
      date: "2031-03-09", time: "14:30", "datetime-local": "2031-03-09T14:30", month: "2031-03", week: "2031-W10", color: "#336699",
    };
    return `a ${input.type} field takes a value such as ${examples[input.type]}`;
  }
  input.value = value;
  announce(input);
  return "";
}

export function selectOptions(id: number, positions: number[], labels: string[]): string {
  const select = elementOf(id);
  if (!(select instanceof HTMLSelectElement)) return GONE;
  if (select.matches(":disabled")) return "is disabled";
  const squeeze = (text: string): string => text.replace(/\s+/g, "");
  const options = [...select.options];
  // The list may have been refilled since it was read, so the labels have the last word.
  const chosen = labels.map((label, i) => {
    const fits = (option?: HTMLOptionElement): boolean => !!option && squeeze(option.label) === squeeze(label);
    const placed = options[positions[i] ?? -1];
    return fits(placed) ? placed : options.find(fits);
  });
  if (chosen.includes(undefined)) return "is changing its options";
  select.focus({ preventScroll: true });
  for (const option of options) option.selected = chosen.includes(option);
  announce(select);
  return "";
}
