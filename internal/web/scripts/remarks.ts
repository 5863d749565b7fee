// What the editor says of a draft: marks under its text, a list of mistakes, and offers to store secrets.
import type { Mistake } from "./api";
import { byId, element } from "./dom";
import { describe } from "./rows";

const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? "" : "s"}`;

export function drawMarks(text: string, mistakes: Mistake[], comments: Mistake[]): void {
  byId("marks").replaceChildren(
    ...text.split("\n").map((line, i) => {
      const remark = [...mistakes, ...comments].find((each) => each.line === i + 1);
      if (!remark) return element("div", {}, line);
      const start = remark.marked ? (remark.before ?? "").length : 0;
      const end = start + (remark.marked ?? line).length;
      return element("div", { className: mistakes.includes(remark) ? "" : "comment" }, line.slice(0, start), element("mark", {}, line.slice(start, end)), line.slice(end));
    }),
  );
}

export function listMistakes(mistakes: Mistake[]): void {
  byId("mistakes").replaceChildren(...mistakes.map((mistake) => element("li", {}, mistake.line ? `Line ${mistake.line}: ` : "", describe(mistake))));
}

/** The lines that are outside the language. */
export interface FreeForm {
  actions?: number[];
  expectations?: number[];
}

function linesAre(lines: number[]): string {
  const list = new Intl.ListFormat("en").format(lines.map(String));
  return lines.length === 1 ? `Line ${list} is` : `Lines ${list} are`;
}

export function summarize(mistakes: Mistake[], comments: Mistake[], { actions = [], expectations = [] }: FreeForm): string {
  if (mistakes.length) return `${count(mistakes.length, "mistake")} to put right.`;
  const left = (lines: number[], purpose: string) => (lines.length ? [`${linesAre(lines)} not understood, and left to the model ${purpose}.`] : []);
  const freeForm = [...left(actions, "to do, with nothing checked"), ...left(expectations, "to check")];
  const steps = freeForm.join(" ") || `Every step${comments.length ? " of the list" : ""} is understood.`;
  return comments.length ? `${steps} ${linesAre(comments.map(({ line }) => line))} outside ${freeForm.length ? "the list" : "it"}, and will not run.` : steps;
}

export interface Offer {
  text: string;
  button: string;
  /** The label of a field for a value, if the offer needs one. */
  field?: string;
  accept: (value: string) => Promise<void>;
}

let offered = "";

export function drawOffers(offers: Offer[]): void {
  // Drawing the same offers anew would lose a value that is being typed.
  if (offered === (offered = offers.map((offer) => offer.text).join())) return;
  byId("offers").replaceChildren(
    ...offers.map(({ text, button, field, accept }) => {
      const input = element("input", { type: "password", autocomplete: "new-password", hidden: !field, ariaLabel: field ?? null, placeholder: field ?? "" });
      input.addEventListener("keydown", (event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        void accept(input.value);
      });
      return element("li", {}, element("span", {}, text), input, element("button", { type: "button", onclick: (event) => event.detail > 1 || accept(input.value) }, button));
    }),
  );
}
