// Leaving out the rows of a long list that cannot be what a step is looking for. Reading a row's markup costs a
// fiftieth of reading its styles and boxes.

/** A shorter list is not worth the trouble. */
const LONG_LIST = 150;
/** The first rows always stay, so that a description that fits every row is still seen to be ambiguous. */
const KEPT_ROWS = 3;
/** What these hold or are named by is not all in their markup. */
const OPAQUE = /<(\w+-|iframe|slot|dialog)|aria-(labelledby|modal)|role="(alert)?dialog"/;

export class Sieve {
  leftOut = false;

  /** The words are in lower case. With none, nothing is left out. */
  constructor(private readonly words: string[]) {}

  appliesTo(parent: Element): boolean {
    return this.words.length > 0 && parent.firstElementChild !== parent.lastElementChild && parent.childElementCount >= LONG_LIST;
  }

  /** Whether to visit the child of a long list that has this place in it. */
  keeps(row: Element, place: number): boolean {
    if (place < KEPT_ROWS || row.shadowRoot) return true;
    const markup = row.outerHTML;
    if (OPAQUE.test(markup)) return true;
    let text = `${row.textContent} ${markup}`;
    if (markup.includes("<input") || markup.includes("<textarea")) {
      for (const field of row.querySelectorAll<HTMLInputElement>("input, textarea")) text += ` ${field.value}`;
    }
    text = text.toLowerCase();
    const kept = this.words.every((word) => text.includes(word));
    this.leftOut ||= !kept;
    return kept;
  }
}
