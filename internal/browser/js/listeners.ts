// Asks, in the page's own world, whether anything listens to the typing in the focused field. The answer is the
// script's value. Pages replace built-ins, so it uses next to none.

declare function getEventListeners(target: EventTarget): Record<string, { listener: { name?: string } }[] | undefined>;

function hearsTyping(target: EventTarget): boolean {
  const byType = getEventListeners(target);
  for (const type of ["keydown", "keypress", "keyup", "beforeinput", "textInput", "input", "selectionchange"]) {
    for (const entry of byType[type] ?? []) if (entry.listener.name !== "plainstepInput") return true;
  }
  return false;
}

export function unheard(): boolean {
  const field = document.activeElement as HTMLInputElement | null;
  if (!field || !/^(text|email|password|search|url|tel|textarea)$/.test(field.type)) return false;
  for (let node: Element | null = field; node; node = node.parentElement) {
    // The path of an event leads through shadow trees as well.
    if (hearsTyping(node) || node.shadowRoot || /-/.test(node.localName)) return false;
  }
  return !hearsTyping(document) && !hearsTyping(window);
}
