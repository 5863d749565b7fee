// Copying, cutting and pasting by key or by execCommand, on the context's own clipboard.

import { CLIPBOARD_BINDING, type Clip } from "./channel";
import { focused } from "./tree";

let offered: Clip = {};

function listenToClipboard(): void {
  addEventListener("copy", copying, true);
  addEventListener("cut", copying, true);
  addEventListener("paste", pasting, true);
}

export function offerClipboard(content: Clip | null): void {
  offered = content ?? {};
  // document.open() removes a window's listeners.
  listenToClipboard();
}

function selected(): Clip | undefined {
  const field = focused();
  const selection = getSelection();
  if (field instanceof HTMLInputElement && field.type === "password") return undefined;
  if ((field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && field.selectionStart !== field.selectionEnd) {
    return { "text/plain": field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0) };
  }
  const text = selection?.toString();
  if (!selection || !text) return undefined;
  const holder = document.implementation.createHTMLDocument().body;
  const range = selection.getRangeAt(0);
  holder.append(range.cloneContents());
  // The link or the bold type that the whole selection lies in goes with it.
  for (let at: Node | null = range.commonAncestorContainer; at; at = at.parentElement) {
    if (!(at instanceof HTMLElement)) continue;
    if (getComputedStyle(at).display !== "inline" || at === field) break;
    holder.appendChild(at.cloneNode() as Element).append(...[...holder.childNodes].slice(0, -1));
  }
  return holder.textContent ? { "text/plain": text, "text/html": holder.innerHTML } : { "text/plain": text };
}

function copied(event: ClipboardEvent): Clip | undefined {
  const data = event.clipboardData;
  if (!event.defaultPrevented) return selected();
  return data?.types.length ? Object.fromEntries(data.types.map((type) => [type, data.getData(type)])) : undefined;
}

/** The page's listeners decide what is copied, so it is read after the last of them. */
function copying(event: ClipboardEvent): void {
  if (!event.isTrusted) return;
  const listening = new AbortController();
  const store = (heard: Event): void => {
    if (heard !== event) return listening.abort();
    if (!event.cancelBubble && event.currentTarget !== window) return;
    listening.abort();
    const content = copied(event);
    if (content) (globalThis as unknown as Record<string, (json: string) => void>)[CLIPBOARD_BINDING]?.(JSON.stringify(content));
  };
  for (const target of event.composedPath()) {
    target.addEventListener(event.type, store, { signal: listening.signal });
    if (target !== window) target.addEventListener(event.type, store, { signal: listening.signal, capture: true });
  }
}

function transfer(content: Clip): DataTransfer {
  const data = new DataTransfer();
  for (const [type, text] of Object.entries(content)) {
    if (type !== "image/png") data.setData(type, text);
    else data.items.add(new File([Uint8Array.from(atob(text), (char) => char.charCodeAt(0))], "image.png", { type }));
  }
  return data;
}

/** The browser's own paste may hold what another test copied, so the page gets this one in its place. */
function pasting(event: ClipboardEvent): void {
  if (!event.isTrusted) return;
  event.stopImmediatePropagation();
  event.preventDefault();
  const active = focused();
  paste(active && event.target === document.activeElement ? active : event.composedPath()[0], offered);
}

/** Pastes where the focus is, and leaves the test's clipboard as it was. */
export function pasteText(_near: number, text: string): void {
  paste(focused() ?? undefined, { "text/plain": text });
}

function paste(target: EventTarget | undefined, content: Clip): void {
  const init = { bubbles: true, cancelable: true, composed: true };
  if (!target?.dispatchEvent(new ClipboardEvent("paste", { ...init, clipboardData: transfer(content) }))) return;

  const field = focused();
  const { "text/plain": text = "", "text/html": html } = content;
  if (!field?.matches(":read-write") || (!text && !html)) return;
  const plain = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const carried = plain ? { data: text } : { dataTransfer: transfer(content) };
  if (!field.dispatchEvent(new InputEvent("beforeinput", { ...init, ...carried, inputType: "insertFromPaste" }))) return;
  if (html && !plain && (field as HTMLElement).contentEditable !== "plaintext-only") document.execCommand("insertHTML", false, html);
  else document.execCommand("insertText", false, field instanceof HTMLInputElement ? text.replace(/[\r\n]+$/, "").replace(/\r?\n/g, " ") : text);
}

listenToClipboard();
