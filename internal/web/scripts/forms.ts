// Sends forms and buttons to the API. Their data-api is "METHOD /path", and data-then the page to go to, where {id} is the answer's.
// Their data-confirm is a question to ask first, where {name} is that field's value.
import { ask, type Refusal } from "./api";
import { all, byId, closest, say } from "./dom";
import { refresh } from "./live";

export type Values = Record<string, unknown>;

/** Returns a form's fields as the API takes them. */
export function valuesOf(form: HTMLFormElement): Values {
  const values: Values = {};
  for (const field of all<HTMLInputElement>("[name]", form)) {
    if ("list" in field.dataset) values[field.name] = [...((values[field.name] as string[]) ?? []), ...(field.checked && !field.disabled ? [field.value] : [])];
    else if (field.type === "checkbox") values[field.name] = field.checked;
    else values[field.name] = field.type === "number" || "number" in field.dataset ? Number(field.value) : field.value;
  }
  form.dispatchEvent(new CustomEvent("gather", { detail: values }));
  return values;
}

/** Shows a refusal in its form, and takes the reader to the field that it is about. */
export function complain(form: HTMLFormElement | undefined, refusal: Refusal): void {
  const place = form?.querySelector(".problem");
  if (!form || !place) return say(refusal.message);
  place.textContent = refusal.message;
  const field = form.querySelector<HTMLElement>(`[name="${refusal.field}"]`);
  field?.setAttribute("aria-invalid", "true");
  field?.focus();
  form.dispatchEvent(new CustomEvent("refused", { detail: refusal }));
}

async function send({ api, then, confirm: question, said }: DOMStringMap, button: HTMLElement, form?: HTMLFormElement): Promise<void> {
  // A button that is really disabled would lose the focus.
  if (!api || button.ariaDisabled) return;
  const values = form && valuesOf(form);
  if (question && !confirm(question.replace(/\{(\w+)\}/g, (whole, name: string) => String(values?.[name] ?? whole)))) return;
  const [method = "", path = ""] = api.split(" ");
  button.ariaDisabled = "true";
  try {
    const answer = await ask<{ id: string }>(method, path, values);
    form?.dispatchEvent(new CustomEvent("accepted", { detail: answer }));
    if (then) return location.assign(then.replace("{id}", answer.id));
    await refresh();
    form?.reset();
    if (said) say(said);
  } catch (refusal) {
    complain(form, refusal as Refusal);
  }
  button.ariaDisabled = null;
}

document.addEventListener("submit", (event) => {
  const form = event.target as HTMLFormElement;
  const button = event.submitter ?? form;
  const request = { ...form.dataset, ...button.dataset };
  if (!request.api || event.defaultPrevented) return;
  event.preventDefault();
  void send(request, button, form);
});

document.addEventListener("click", async (event) => {
  const button = closest<HTMLButtonElement>(event, "button");
  // The second click of a double click would meet the button that has taken the place of the first.
  if (button && !button.form && event.detail < 2) await send(button.dataset, button);
  if (!button?.dataset.copy) return;
  const field = byId<HTMLInputElement>(button.dataset.copy);
  field.select();
  // The clipboard is only there on https and on this machine.
  await navigator.clipboard?.writeText(field.value).then(() => say("The link is copied."));
});

document.addEventListener("input", (event) => {
  const field = event.target as HTMLInputElement;
  if (field.name) field.removeAttribute("aria-invalid");
  field.form?.querySelector(".problem")?.replaceChildren();
});

// A page that Back brings out of the browser's cache still has the button that left it busy.
addEventListener("pageshow", () => {
  for (const button of all("[aria-disabled]")) button.ariaDisabled = null;
});
