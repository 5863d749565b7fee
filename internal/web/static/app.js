// What every page does: it sends forms and buttons to the API, keeps lists fresh, and tells times in the reader's terms.

const TOAST_MS = 5000;
const REFRESH_MS = 3000;

let toastTimer;

/** Shows a message for a moment. */
export function say(message) {
  const toast = document.querySelector(".toast");
  toast.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), TOAST_MS);
}

/** Calls the API. A refusal is thrown as an Error that has the answer's fields. */
export async function call(method, path, body) {
  const response = await fetch(path, { method, body: body instanceof Blob ? body : JSON.stringify(body) }).catch(() => {
    throw new Error("The dashboard does not answer. Nothing on this page is lost: try again in a moment.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: `The dashboard answered ${response.status}.` }));
  const signedOut = "You are signed out. Sign in again in another tab, and then try once more.";
  throw Object.assign(new Error(response.status === 401 ? signedOut : refusal.error), refusal);
}

/** Returns a form's fields as the API takes them. */
export function valuesOf(form) {
  const values = {};
  for (const field of form.querySelectorAll("[name]")) {
    if ("list" in field.dataset) values[field.name] = [...(values[field.name] ?? []), ...(field.checked ? [field.value] : [])];
    else if (field.type === "checkbox") values[field.name] = field.checked;
    else values[field.name] = field.type === "number" || "number" in field.dataset ? Number(field.value) : field.value;
  }
  form.dispatchEvent(new CustomEvent("gather", { detail: values }));
  return values;
}

/** Shows a refusal in its form, and takes the reader to the field that it is about. */
export function complain(form, error) {
  const place = form?.querySelector(".problem");
  if (!place) return say(error.message);
  place.textContent = error.message;
  const field = error.field && form.querySelector(`[name="${error.field}"]`);
  field?.setAttribute("aria-invalid", "true");
  field?.focus();
  form.dispatchEvent(new CustomEvent("refused", { detail: error }));
}

// data-api is "METHOD /path", and data-then the page to go to. A {name} is a field of the form or of the answer.
async function send({ api, then, confirm: question, said }, button, form) {
  if (question && !confirm(question)) return;
  const values = form && valuesOf(form);
  const [method, path] = api.split(" ");
  const address = path.replace(/\{(\w+)\}/, (_, name) => {
    const value = values[name].trim();
    delete values[name];
    return encodeURIComponent(value);
  });
  button.disabled = true;
  try {
    const response = await call(method, address, values);
    const answer = response.status === 204 ? {} : await response.json();
    form?.dispatchEvent(new Event("accepted"));
    if (said) sessionStorage.setItem("said", said);
    if (then) location.assign(then.replace("{id}", answer.id));
    else if (document.dispatchEvent(new Event("changed", { cancelable: true }))) location.reload();
  } catch (error) {
    button.disabled = false;
    complain(form, error);
  }
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const request = { ...form.dataset, ...submitter.dataset };
  if (!request.api) return;
  event.preventDefault();
  send(request, submitter, form);
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.api && !button.form) await send(button.dataset, button);
  if (!button?.dataset.copy) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // The clipboard is only there on https and on this machine.
  await navigator.clipboard?.writeText(field.value).then(() => say("The link is copied."));
});

document.addEventListener("input", ({ target }) => {
  if (target.name) target.removeAttribute("aria-invalid");
  target.form?.querySelector(".problem")?.replaceChildren();
});

// A page that Back brings out of the browser's cache still has the button that left it disabled.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) for (const button of document.querySelectorAll("button[data-api], form[data-api] button")) button.disabled = false;
});

/** Words each time as "5 minutes ago". */
export function tellTimes() {
  const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
  for (const time of document.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    const seconds = (date - Date.now()) / 1000;
    const [unit, size] = [["day", 86400], ["hour", 3600], ["minute", 60]].find(([, length]) => Math.abs(seconds) >= length) ?? [];
    let text = seconds > 5 ? "within a minute" : "just now";
    if (unit) text = Math.abs(seconds) > 7 * 86400 ? date.toLocaleDateString(undefined, { dateStyle: "medium" }) : relative.format(Math.trunc(seconds / size), unit);
    if (time.textContent !== text) Object.assign(time, { textContent: text, title: date.toLocaleString() });
  }
}

/** Parses a page of the dashboard's own, or a part of one. */
export const parse = (markup) => new DOMParser().parseFromString(markup, "text/html");

let shown = document.querySelector("[data-refresh]")?.innerHTML;

async function refresh() {
  const list = document.querySelector("[data-refresh]");
  // Replacing the list would take away the keyboard's place in it, or the reader's selection.
  if (list && !document.hidden && !list.contains(document.activeElement) && getSelection().isCollapsed) {
    const markup = await call("GET", location.href).then((response) => response.text(), () => "");
    const fresh = parse(markup).querySelector("[data-refresh]");
    if (fresh && fresh.innerHTML !== shown) {
      shown = fresh.innerHTML;
      list.replaceWith(fresh);
    }
  }
  tellTimes();
  setTimeout(refresh, REFRESH_MS);
}

tellTimes();
setTimeout(refresh, REFRESH_MS);
if (sessionStorage.getItem("said")) say(sessionStorage.getItem("said"));
sessionStorage.removeItem("said");
