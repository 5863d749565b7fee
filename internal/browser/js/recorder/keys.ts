// Tells typing from the keys that are steps of their own.

import { pathOf, send, targetOf } from "./gesture";

const IGNORED = /^(Shift|Control|Alt|Meta|AltGraph|CapsLock|Dead|Unidentified)$|\+(Shift|Control|Alt|Meta|AltGraph)$/;
/** These are for the browser. What they lead to is recorded by itself. */
const OF_BROWSER = /^(F5|F11|F12|Alt\+Arrow(Left|Right)|(Control|Meta)\+(Shift\+)?([rltwn[\]]|Tab)|(Control|Meta)\+Shift\+[ij])$/i;
const MOVES_CARET = /(^|\+)(ArrowLeft|ArrowRight|Home|End)$|^(Control|Meta)\+c$/i;
const EDITS = /(^|\+)(Backspace|Delete|Process)$|^(Control|Meta)\+(Shift\+)?[vxzy]$/i;

/** The field whose typing has been told of, since the last gesture of another kind. */
let typing: Element | undefined;

function takesText(element: Element): boolean {
  if (element instanceof HTMLInputElement) return !element.readOnly && !/^(checkbox|radio|button|submit|reset|image|file|range|color)$/.test(element.type);
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable) || element.matches("[role=spinbutton], [role=textbox]");
}

function beginTyping(field: Element): void {
  if (typing !== field) send({ kind: "type", path: pathOf(field) }, true);
  typing = field;
}

function chordOf(event: KeyboardEvent): string {
  const isCharacter = [...event.key].length === 1;
  // AltGr types a character, and some systems tell it as Control and Alt.
  const commands = !event.getModifierState("AltGraph") && (event.ctrlKey || event.metaKey || event.altKey);
  const held = [commands && event.ctrlKey && "Control", commands && event.altKey && "Alt", event.metaKey && "Meta", event.shiftKey && (commands || !isCharacter) && "Shift"];
  return [...held.filter(Boolean), event.key === " " ? "Space" : event.key].join("+");
}

function onKey(event: KeyboardEvent): void {
  const [field, chord] = [targetOf(event), chordOf(event)];
  if (IGNORED.test(chord) || OF_BROWSER.test(chord)) return;
  if (takesText(field)) {
    if (event.isComposing || EDITS.test(chord) || /^(Alt\+)?.$|^Space$/u.test(chord)) return beginTyping(field);
    if (MOVES_CARET.test(chord) || (!(field instanceof HTMLInputElement) && /Arrow|Page/.test(chord))) return;
  }
  typing = undefined;
  send({ kind: "key", path: pathOf(field), value: chord }, true);
}

export function watchKeys(isPicking: () => boolean): void {
  const on = <K extends keyof WindowEventMap>(type: K, handle: (event: WindowEventMap[K]) => void): void =>
    addEventListener(type, (event) => event.isTrusted && handle(event), true);
  on("keydown", (event) => {
    if (!isPicking()) return onKey(event);
    event.stopImmediatePropagation();
    event.preventDefault();
    if (event.key === "Escape") send({ kind: "command", value: "check" }, false);
  });
  // Pasted and dictated text comes with no key. A script's own edits cause no such event.
  on("beforeinput", (event) => takesText(targetOf(event)) && !/Paragraph|LineBreak|^format/.test(event.inputType) && beginTyping(targetOf(event)));
  on("paste", (event) => takesText(targetOf(event)) && beginTyping(targetOf(event)));
  // The field may be gone before anyone looks, as that of a code is.
  on("input", (event) => {
    const field = targetOf(event);
    if (field === typing && field instanceof HTMLInputElement) send({ kind: "typed", path: pathOf(field), value: field.value }, false);
  });
}

/** The next key is told of as the start of new typing. */
export function endTyping(): void {
  typing = undefined;
}
