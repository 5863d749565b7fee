// All that the editor's form holds, as one value that can be kept and brought back.
import { all } from "./dom";
import type { Row } from "./rows";

export interface Steps {
  /** The steps while they are edited as rows. It is null while they are edited as text. */
  rows: Row[] | null;
  text: string;
  /** The rows that the text was written from. */
  earlier: Row[];
  /** Whether they are no more than a template, which may be replaced without a question. */
  stock: boolean;
}

export interface Draft {
  steps: Steps;
  fields: Record<string, string | boolean>;
}

const fieldsOf = (form: HTMLFormElement): HTMLInputElement[] => all<HTMLInputElement>("[name], #template, #preset", form);

export function takeDraft(form: HTMLFormElement, steps: Steps): Draft {
  return { steps, fields: Object.fromEntries(fieldsOf(form).map((field) => [field.name || field.id, field.type === "checkbox" ? field.checked : field.value])) };
}

export function putFields(form: HTMLFormElement, values: Draft["fields"]): void {
  for (const field of fieldsOf(form)) {
    const value = values[field.name || field.id];
    if (value !== undefined) Object.assign(field, typeof value === "boolean" ? { checked: value } : { value });
  }
}

/** What is kept with the page's entry in the history, so that Back brings the form back as it was left. */
interface Kept {
  draft: Draft;
  unsaved: boolean;
}

export function keep(kept: Kept): void {
  history.replaceState({ editor: kept }, "");
}

export function recall(): Kept | undefined {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return arrival?.type === "back_forward" ? history.state?.editor : undefined;
}
