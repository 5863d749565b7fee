// The editor's steps as rows: an action, and its fields.
import type { Mistake } from "./api";
import { all, byId, closest, element } from "./dom";

export interface Action {
  name: string;
  group: string;
  hints: string[];
}

export interface Row {
  action: string;
  fields: string[];
  /** The step as its author wrote it, until the row is changed. */
  text?: string;
}

export const describe = ({ message, suggestion }: Mistake): string => [message, suggestion].filter(Boolean).join(" ");

export class RowList {
  private readonly list = byId("rows");
  private rows: Row[] = [];

  /** onChange is given the new rows, and the name of the change if it is one to offer to undo. */
  constructor(private readonly actions: Action[], private readonly onChange: (rows: Row[], undoable?: string) => void) {
    this.list.addEventListener("input", (event) => this.edit(event));
    this.list.addEventListener("click", (event) => this.moveOrRemove(event));
    this.list.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing || !closest(event, "input")) return;
      event.preventDefault();
      this.add(this.indexOf(event) + 1);
    });
    byId("add").addEventListener("click", () => this.add(this.rows.length));
  }

  draw(rows: Row[]): void {
    this.rows = rows;
    this.list.replaceChildren(...rows.map((row, i) => this.drawRow(row, i)));
  }

  mark(mistakes: Mistake[]): void {
    all("li", this.list).forEach((item, i) => {
      const mistake = mistakes.find(({ line }) => line === i + 1);
      byId(`mistake${i}`).textContent = mistake ? describe(mistake) : "";
      for (const input of all("input:enabled", item)) {
        input.ariaInvalid = String(Boolean(mistake));
        input.setAttribute("aria-describedby", `mistake${i}`);
      }
    });
  }

  private drawRow(row: Row, at: number): HTMLElement {
    const item = byId<HTMLTemplateElement>("row").content.firstElementChild?.cloneNode(true) as HTMLElement;
    const select = item.querySelector("select") as HTMLSelectElement;
    for (const [label, members] of Map.groupBy(this.actions, (action) => action.group)) {
      select.append(element("optgroup", { label }, ...members.map((action) => new Option(action.name))));
    }
    Object.assign(select, { value: row.action, ariaLabel: `Step ${at + 1} action` });
    this.drawFields(item, row, at);
    for (const button of all<HTMLButtonElement>("button", item)) {
      button.ariaLabel = button.title = button.dataset.label?.replace("#", String(at + 1)) ?? "";
      button.disabled = "move" in button.dataset && !this.rows[at + Number(button.dataset.move)];
    }
    item.append(element("p", { className: "mistake", id: `mistake${at}` }));
    return item;
  }

  private drawFields(item: Element, row: Row, at: number): void {
    const hints = this.actions.find((action) => action.name === row.action)?.hints ?? [];
    all("input", item).forEach((input, i) => {
      // The second field stays in place, unusable, so that the columns line up. A sentence needs the whole row.
      const hidden = !hints[i] && (i === 2 || row.action === "Own words");
      const ariaLabel = `Step ${at + 1} ${["target", "value", "detail"][i]}`;
      Object.assign(input, { value: hints[i] ? row.fields[i] : "", placeholder: hints[i], disabled: !hints[i], hidden, ariaLabel, spellcheck: false });
    });
  }

  private indexOf = (event: Event): number => all("li", this.list).indexOf(closest(event, "li") as HTMLElement);

  private edit(event: Event): void {
    const at = this.indexOf(event);
    const item = closest(event, "li") as HTMLElement;
    const fields = all<HTMLInputElement>("input", item).map((input, i) => (input.disabled ? (this.rows[at]?.fields[i] ?? "") : input.value));
    const row = { action: item.querySelector("select")?.value ?? "", fields };
    if (closest(event, "select")) this.drawFields(item, row, at);
    this.onChange((this.rows = this.rows.with(at, row)));
  }

  private add(at: number): void {
    this.draw(this.rows.toSpliced(at, 0, { action: at ? "Click" : "Navigate", fields: ["", "", ""] }));
    this.list.children[at]?.querySelector("select")?.focus();
    this.onChange(this.rows);
  }

  private moveOrRemove(event: MouseEvent): void {
    const button = closest(event, "button");
    // The second click of a double click meets the button of another row.
    if (!button || event.detail > 1) return;
    const at = this.indexOf(event);
    const { move } = button.dataset;
    const to = at + Number(move ?? 0);
    const rest = this.rows.toSpliced(at, 1);
    this.draw(move ? rest.toSpliced(to, 0, this.rows[at] as Row) : rest);
    const item = this.list.children[to];
    (item?.querySelector<HTMLElement>(`[data-move="${move}"]:enabled`) ?? item?.querySelector("select") ?? byId("add")).focus();
    this.onChange(this.rows, `${move ? "moving" : "removing"} step ${at + 1}`);
  }
}
