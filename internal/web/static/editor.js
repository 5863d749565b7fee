// The step editor. The server turns rows into text and back, and finds the mistakes, so the language lives in one place.
import { call, complain, valuesOf } from "./app.js";

const CHECK_AFTER_MS = 300;

const byId = (id) => document.getElementById(id);
const form = byId("editor");
const list = byId("rows");
const text = byId("text");
const { actions, templates, rows: firstRows } = JSON.parse(form.dataset.start);

/** The steps while they are edited as rows. It is null while they are edited as text. */
let rows = null;
/** Whether the steps hold work that leaving the page, or replacing them, would lose. */
let edited = false;
let checkTimer;
/** Counts the changes, so that the answer about an older draft is dropped. */
let changes = 0;

const draft = () => (rows ? { rows } : { steps: text.value });
const element = (tag, ...children) => {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
};

function actionMenu() {
  return Object.entries(Object.groupBy(actions, (action) => action.group)).map(([label, members]) =>
    Object.assign(element("optgroup", ...members.map((action) => new Option(action.name))), { label }),
  );
}

function drawFields(item, row, number) {
  const { hints } = actions.find((action) => action.name === row.action);
  item.querySelectorAll("input").forEach((input, i) => {
    // The second field stays in place, unusable, so that the columns line up. A sentence needs the whole row.
    const hidden = !hints[i] && (i === 2 || row.action === "Own words");
    Object.assign(input, { value: hints[i] ? row.fields[i] : "", placeholder: hints[i], disabled: !hints[i], hidden, autocomplete: "off", spellcheck: false });
    input.setAttribute("aria-label", `Step ${number} ${["target", "value", "detail"][i]}`);
  });
}

function drawRows() {
  list.replaceChildren(
    ...rows.map((row, i) => {
      const item = byId("row").content.firstElementChild.cloneNode(true);
      const select = item.querySelector("select");
      select.append(...actionMenu());
      select.value = row.action;
      select.setAttribute("aria-label", `Step ${i + 1} action`);
      drawFields(item, row, i + 1);
      for (const button of item.querySelectorAll("button")) {
        button.ariaLabel = button.title = button.dataset.label.replace("#", i + 1);
        button.disabled = Boolean(button.dataset.move) && !rows[i + Number(button.dataset.move)];
      }
      item.querySelector(".mistake").id = `mistake${i}`;
      return item;
    }),
  );
}

function drawMarks(mistakes) {
  byId("marks").replaceChildren(
    ...text.value.split("\n").map((line, i) => {
      const mistake = mistakes.find((each) => each.line === i + 1);
      if (!mistake) return element("div", line);
      const start = mistake.marked ? (mistake.before ?? "").length : 0;
      const end = start + (mistake.marked ?? line).length;
      return element("div", line.slice(0, start), element("mark", line.slice(start, end)), line.slice(end));
    }),
  );
}

const describe = ({ message, suggestion }) => [message, suggestion].filter(Boolean).join(" ");

function drawMistakes(mistakes, insist) {
  // A row that has only just been added is no mistake until the reader tries to use it.
  const isNew = (row) => row && !insist && !row.text && row.fields.every((field) => !field);
  const shown = mistakes.filter(({ line }) => !isNew(rows?.[line - 1]));
  [...list.children].forEach((item, i) => {
    const mistake = shown.find(({ line }) => line === i + 1);
    item.querySelector(".mistake").textContent = mistake ? describe(mistake) : "";
    for (const input of item.querySelectorAll("input:enabled")) {
      input.setAttribute("aria-invalid", String(Boolean(mistake)));
      input.setAttribute("aria-describedby", `mistake${i}`);
    }
  });
  drawMarks(rows ? [] : shown);
  const listed = shown.filter(({ line }) => !rows || !line);
  byId("mistakes").replaceChildren(...listed.map((mistake) => element("li", mistake.line ? `Line ${mistake.line}: ` : "", describe(mistake))));
  const count = shown.length === 1 ? "1 mistake" : `${shown.length} mistakes`;
  byId("summary").textContent = shown.length ? `${count} to put right.` : mistakes.length ? "Fill in the new step." : "Every step is understood.";
}

/** Checks the draft, and returns it in both forms. It returns nothing if the draft has changed meanwhile. */
async function check() {
  clearTimeout(checkTimer);
  const asked = changes;
  try {
    const answer = await (await call("POST", "/api/editor/check", draft())).json();
    if (asked !== changes) return;
    drawMistakes(answer.mistakes);
    return answer;
  } catch (error) {
    byId("summary").textContent = error.message;
  }
}

function changed() {
  changes++;
  edited = true;
  clearTimeout(checkTimer);
  checkTimer = setTimeout(check, CHECK_AFTER_MS);
}

function showAs(newRows) {
  changes++;
  rows = newRows;
  byId("rows-view").hidden = !rows;
  byId("text-view").hidden = Boolean(rows);
  byId("as-rows").setAttribute("aria-pressed", String(Boolean(rows)));
  byId("as-text").setAttribute("aria-pressed", String(!rows));
  if (rows) drawRows();
  else drawMarks([]);
  return check();
}

/** Puts new steps in the editor, as rows if it was showing rows and they fit. */
async function load(steps) {
  if (rows) rows = (await (await call("POST", "/api/editor/check", { steps })).json()).rows;
  text.value = steps;
  edited = false;
  await showAs(rows);
}

const mayReplace = () => !edited || confirm("Replace the steps that you have written?");

function addRow(at) {
  rows.splice(at, 0, { action: at ? "Click" : "Navigate", fields: ["", "", ""] });
  drawRows();
  list.children[at].querySelector("select").focus();
  changed();
}

const rowOf = (control) => [...list.children].indexOf(control.closest("li"));

list.addEventListener("input", ({ target }) => {
  const at = rowOf(target);
  const item = list.children[at];
  rows[at] = { action: item.querySelector("select").value, fields: [...item.querySelectorAll("input")].map((input, i) => (input.disabled ? rows[at].fields[i] : input.value)) };
  if (target.matches("select")) drawFields(item, rows[at], at + 1);
  changed();
});

list.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  addRow(rowOf(event.target) + 1);
});

list.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  const at = rowOf(target);
  const { move } = target.dataset;
  const [row] = rows.splice(at, 1);
  if (move) rows.splice(at + Number(move), 0, row);
  drawRows();
  const item = list.children[at + Number(move ?? 0)];
  (item?.querySelector(`[data-move="${move}"]:enabled`) ?? item?.querySelector("select") ?? byId("add")).focus();
  changed();
});

byId("add").addEventListener("click", () => addRow(rows.length));

text.addEventListener("input", () => {
  drawMarks([]);
  changed();
});

byId("as-text").addEventListener("click", async () => {
  const answer = rows && (await check());
  if (!answer) return;
  text.value = answer.steps;
  await showAs(null);
});

byId("as-rows").addEventListener("click", async () => {
  const answer = !rows && (await check());
  if (answer?.rows) await showAs(answer.rows);
  else if (answer) byId("summary").textContent = "This text has headings, comments, tables or settings, which rows would lose. It stays as text.";
});

let template = templates.find(({ name }) => name === byId("template")?.value);
byId("template")?.addEventListener("change", async ({ target }) => {
  if (!mayReplace()) {
    target.value = template?.name ?? "";
    return;
  }
  const { name } = form.elements;
  const named = name.value && name.value !== template?.title;
  template = templates.find((each) => each.name === target.value);
  if (!named) name.value = template?.title ?? "";
  byId("about").textContent = template?.about ?? "";
  await load(template?.steps ?? "1. Go to the home page\n").catch((error) => complain(form, error));
});

byId("import").addEventListener("click", () => byId("file").click());

byId("file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  try {
    if (!file || !mayReplace()) return;
    const { name, url, steps } = await (await call("POST", `/api/editor/import?name=${encodeURIComponent(file.name)}`, file)).json();
    form.elements.name.value = name;
    form.elements.url.value = url || form.elements.url.value;
    template = undefined;
    if (byId("template")) byId("template").value = byId("about").textContent = "";
    await load(steps);
  } catch (error) {
    complain(form, error);
  } finally {
    target.value = "";
  }
});

byId("export").addEventListener("click", async () => {
  try {
    const response = await call("POST", "/api/editor/export", valuesOf(form));
    const download = /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition"))?.[1] ?? "test.md";
    Object.assign(element("a"), { href: URL.createObjectURL(await response.blob()), download }).click();
  } catch (error) {
    complain(form, error);
  }
});

const preset = byId("preset");
if (preset) {
  const { schedule } = form.elements;
  preset.value = [...preset.options].some((option) => option.value === schedule.value) ? schedule.value : "custom";
  byId("custom").hidden = preset.value !== "custom";
  preset.addEventListener("change", () => {
    byId("custom").hidden = preset.value !== "custom";
    if (preset.value !== "custom") schedule.value = preset.value;
  });
}

form.addEventListener("gather", ({ detail }) => Object.assign(detail, draft()));
form.addEventListener("accepted", () => (edited = false));
form.addEventListener("refused", ({ detail }) => {
  if (!detail.mistakes) return;
  changes++;
  clearTimeout(checkTimer);
  drawMistakes(detail.mistakes, true);
  (rows ? list.querySelector('[aria-invalid="true"]') : text)?.focus();
});
addEventListener("beforeunload", (event) => {
  if (edited) event.preventDefault();
});

showAs(firstRows);
