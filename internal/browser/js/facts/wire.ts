// The format that internal/dom decodes: one record a line, with tabs between its fields.
//
//   P version url title base width height
//   E id depth tag flags x y width height [key value]...   an element; keys that start with ":" are not attributes
//   T depth flags text                                     text of the element that is open at that depth
//   O flags label value                                    an option of the last element
//   M id flags                                             more flags for an earlier element

export const VERSION = 1;

/** Facts about an element. The order is that of internal/dom/decode.go. */
export const Flag = {
  visible: 1 << 0,
  transparent: 1 << 1,
  pointer: 1 << 2,
  floating: 1 << 3,
  inert: 1 << 4,
  disabled: 1 << 5,
  readOnly: 1 << 6,
  required: 1 << 7,
  invalid: 1 << 8,
  focused: 1 << 9,
  editable: 1 << 10,
  checked: 1 << 11,
  mixed: 1 << 12,
  broken: 1 << 13,
  loading: 1 << 14,
  modal: 1 << 15,
  onTop: 1 << 16,
  picture: 1 << 17,
  masked: 1 << 18,
  inline: 1 << 19,
  undisplayed: 1 << 20,
  filled: 1 << 21,
  bordered: 1 << 22,
  faded: 1 << 23,
  unpressable: 1 << 24,
  animated: 1 << 25,
  draft: 1 << 26,
  outlined: 1 << 27,
  grab: 1 << 28,
  pale: 1 << 29,
} as const;

/** Facts about a run of text. */
export const Run = {
  afterSpace: 1 << 0,
  afterBreak: 1 << 1,
  hidden: 1 << 2,
  upper: 1 << 3,
  lower: 1 << 4,
  capitalized: 1 << 5,
  prominent: 1 << 6,
  ligature: 1 << 7,
  red: 1 << 8,
  green: 1 << 9,
  raised: 1 << 10,
  struck: 1 << 11,
  pale: 1 << 12,
} as const;

const special = /[\\\t\n]/;
const escapes: Record<string, string> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n" };

/** Makes text safe to stand in a field. */
export function field(text: string): string {
  return special.test(text) ? text.replace(/[\\\t\n]/g, (c) => escapes[c] ?? c) : text;
}

/** A key and its value, ready to follow an element's record. */
export function pair(key: string, value: string): string {
  return `\t${key}\t${field(value)}`;
}
