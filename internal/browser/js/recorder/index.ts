// Tells Go what a person does. It runs beside the page script, in the isolated world, and only while recording.

import { Bar, type BarState } from "./bar";
import { type Gesture, pathOf, send, targetOf } from "./gesture";
import { endTyping, watchKeys } from "./keys";

/** A press that moves further than this many pixels is a drag. */
const DRAG_PX = 10;
const POINTER_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu", "pointermove", "mousemove", "pointerover", "mouseover", "wheel"];

const bar = new Bar();
let picking = false;
let pressed: { x: number; y: number } | undefined;
/** The rest of a press that began on the bar, or picked an element, is kept from the app too. */
let swallowing = false;
let chosenFiles: File[] = [];

export function show(state: BarState): void {
  picking = state.picking;
  bar.show(state);
}

/** Go asks the browser where these files lie. */
export const chosenFile = (index: number): File | undefined => chosenFiles[index];

/** Whether a part of an editor's text is selected, which is something that no step can do. */
function isTextSelected(): boolean {
  const [editor, selected] = [plainstep.focused(), String(getSelection()).trim()];
  return editor instanceof HTMLElement && editor.isContentEditable && selected !== "" && selected !== editor.innerText.trim();
}

function sendPointer(kind: Gesture["kind"], event: MouseEvent, withFacts: boolean): void {
  const apart = event.ctrlKey || event.metaKey || event.button === 1;
  send({ kind, path: pathOf(targetOf(event)), x: event.clientX, y: event.clientY, secondary: event.button === 2, apart, selecting: isTextSelected() }, withFacts);
}

/** Keeps an event that is the recorder's own from the app, and reports whether it was. */
function keepFromApp(event: MouseEvent): boolean {
  const onBar = !pressed && bar.covers(event.clientX, event.clientY);
  if (event.type === "pointerdown") {
    swallowing = onBar || picking;
    endTyping();
  }
  const isPress = !/move|over|wheel/.test(event.type);
  if (event.type === "pointermove") bar.point(event.clientX, event.clientY, picking && !onBar ? targetOf(event) : undefined);
  if (isPress ? !swallowing : !onBar) return false;
  event.stopImmediatePropagation();
  if (isPress) event.preventDefault();
  if (event.type === "pointerdown" && onBar) send({ kind: "command", value: bar.commandAt(event.clientX, event.clientY) }, false);
  else if (event.type === "pointerdown") sendPointer("pick", event, true);
  return true;
}

function release(event: MouseEvent): void {
  const from = pressed;
  pressed = undefined;
  const selectsText = event.type !== "drop" && getSelection()?.isCollapsed === false;
  if (from && !selectsText && Math.hypot(event.clientX - from.x, event.clientY - from.y) > DRAG_PX) sendPointer("drag", event, false);
}

function isOnScrollBar(event: MouseEvent): boolean {
  const box = targetOf(event);
  const [x, y] = box === document.documentElement ? [event.clientX, event.clientY] : [event.offsetX, event.offsetY];
  return box.clientWidth > 0 && ((box.scrollHeight > box.clientHeight && x >= box.clientWidth) || (box.scrollWidth > box.clientWidth && y >= box.clientHeight));
}

function onPointer(event: Event): void {
  // A click that a key has made is told as that key.
  if (!event.isTrusted || !(event instanceof MouseEvent) || (event.type === "click" && event.detail === 0) || keepFromApp(event)) return;
  if (event.type === "pointerdown" && event.button <= 2 && !isOnScrollBar(event)) {
    pressed = { x: event.clientX, y: event.clientY };
    sendPointer("press", event, true);
  } else if (event.type === "pointerup" || event.type === "drop") release(event);
  else if (event.type === "dragend") pressed = undefined;
  else if (event.type === "dblclick") send({ kind: "double", value: targetOf(event).localName }, false);
  else if (event.type === "pointerover" && event.buttons === 0) {
    pressed = undefined;
    sendPointer("over", event, false);
  }
}

function onChange(event: Event): void {
  const target = targetOf(event);
  if (!event.isTrusted) return;
  if (target instanceof HTMLInputElement && target.files) {
    chosenFiles = [...target.files];
    send({ kind: "attach", path: pathOf(target), names: chosenFiles.map((file) => file.name) }, true);
  } else if (target instanceof HTMLSelectElement) {
    // The page may leave at once.
    send({ kind: "change", path: pathOf(target) }, true);
  }
}

// Listening from the document's start puts the recorder ahead of the page's listeners.
for (const type of [...POINTER_EVENTS, "drop", "dragend"]) addEventListener(type, onPointer, { capture: true, passive: type === "wheel" });
addEventListener("change", onChange, true);
watchKeys(() => picking);
