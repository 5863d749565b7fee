// The step editor. The server turns rows into text and back, and finds the mistakes, so the language lives in one place.
import { ask, call, type Mistake, Refusal } from "./api";
import { byId, element, say } from "./dom";
import { type Draft, keep, putFields, recall, type Steps, takeDraft } from "./draft";
import { complain, valuesOf } from "./forms";
import { drawMarks, drawOffers, type FreeForm, listMistakes, type Offer, summarize } from "./remarks";
import { type Action, type Row, RowList } from "./rows";

const CHECK_AFTER_MS = 300;
const RETRY_AFTER_MS = 2000;

interface Start {
  actions: Action[];
  templates: { name: string; title: string; about: string; steps: string }[];
  rows: Row[] | null;
}

/** What the server makes of a draft. */
interface Reading {
  steps: string;
  rows: Row[] | null;
  address: string;
  schedule?: string;
  mistakes?: Mistake[];
  comments?: Mistake[];
  freeForm?: FreeForm;
  passwords?: { line: number }[];
}

export function startEditor(form: HTMLFormElement): void {
  const { actions, templates, rows: firstRows }: Start = JSON.parse(form.dataset.start ?? "");
  const text = byId<HTMLTextAreaElement>("text");
  const field = (name: string) => form.elements.namedItem(name) as HTMLInputElement;
  const chooser = byId<HTMLSelectElement>("template") as HTMLSelectElement | null;
  const preset = byId<HTMLSelectElement>("preset") as HTMLSelectElement | null;
  const rowList = new RowList(actions, (rows, undoable) => {
    if (undoable) allowUndo(undoable);
    edit({ rows }, Boolean(undoable));
  });

  let steps: Steps = { rows: firstRows, text: text.value, earlier: [], stock: Boolean(chooser?.value) };
  let template = templates.find(({ name }) => name === chooser?.value);
  let unsaved = false;
  /** The drafts to go back to, and the fields that each change has set. Typing in a step ends the offer, since going back would then lose it. */
  let undoable: { change: string; draft: Draft; set: Draft["fields"] }[] = [];
  let checkTimer: number | undefined;
  /** Counts the changes, so that the answer about an older draft is dropped. */
  let changes = 0;
  /** The dashboard was down or the reader signed out, which the page says until a check gets through. */
  let outage = false;
  let addresses = { own: "", typed: "" };

  const asSent = () => (steps.rows ? { rows: steps.rows, editor: {} } : { steps: steps.text, editor: { rows: steps.earlier } });
  const attempt = (work: () => Promise<unknown>) => work().then(() => {}, (refusal: Refusal) => complain(form, refusal));
  const remember = () => keep({ draft: takeDraft(form, steps), unsaved });

  function drawFields(): void {
    template = templates.find(({ name }) => name === chooser?.value);
    if (chooser) byId("about").textContent = (steps.stock && template?.about) || "";
    if (preset) byId("custom").hidden = preset.value !== "custom";
    Object.assign(byId("undo"), { hidden: !undoable.length, textContent: `Undo ${undoable.at(-1)?.change}` });
  }

  function drawMistakes({ mistakes = [], comments = [], freeForm = {} }: Partial<Reading>, insist: boolean): void {
    // A row that has only just been added is no mistake until the reader tries to use it.
    const isNew = (row?: Row) => row && !insist && !row.text && row.fields.every((value) => !value);
    const shown = mistakes.filter(({ line }) => !isNew(steps.rows?.[line - 1]));
    if (steps.rows) rowList.mark(shown);
    else drawMarks(steps.text, shown, comments);
    listMistakes(shown.filter(({ line }) => !steps.rows || !line));
    byId("summary").textContent = mistakes.length && !shown.length ? "Fill in the new step." : summarize(shown, comments, freeForm);
  }

  /** Shows the file's own address in place of the typed one, which comes back when the file has none. */
  function drawAddress(own: string): void {
    const url = field("url");
    const typed = addresses.own && url.value === addresses.own ? addresses.typed : url.value;
    addresses = { own, typed };
    byId("own-address").hidden = !own;
    Object.assign(url, { readOnly: Boolean(own), value: own || typed || url.value });
  }

  function offersOf({ mistakes = [], passwords = [] }: Reading): Offer[] {
    const store = (name: string): Offer => ({
      text: `Store the secret ${name} now:`, field: `Value of ${name}`, button: "Store secret",
      accept: (value) => attempt(async () => {
        await ask("POST", "/api/secrets", { name, value });
        form.querySelector(".problem")?.replaceChildren();
        await check();
      }),
    });
    const convert = ({ line }: { line: number }): Offer => ({
      text: `${steps.rows ? "Step" : "Line"} ${line} spells out a password, which everyone who signs in can read.`, button: "Keep it as a secret",
      accept: () => attempt(async () => {
        const kept = await ask<{ name: string; steps: string }>("POST", "/api/editor/secret", { ...asSent(), line });
        await replaceSteps(kept.steps, "using the secret", { earlier: steps.rows ?? steps.earlier });
        say(`The password is now the secret ${kept.name}.`);
      }),
    });
    return [...[...new Set(mistakes.flatMap(({ secret }) => secret ?? []))].map(store), ...passwords.map(convert)];
  }

  /** Checks the draft, and returns it in both forms. It returns nothing if the draft has changed meanwhile. */
  async function check(): Promise<Reading | undefined> {
    clearTimeout(checkTimer);
    const asked = changes;
    const reading = await ask<Reading>("POST", "/api/editor/check", { ...asSent(), schedule: field("schedule")?.value }).catch((refusal: Refusal) => {
      byId("summary").textContent = refusal.message;
      outage = Boolean(refusal.passing);
      if (outage && asked === changes) checkTimer = setTimeout(check, RETRY_AFTER_MS);
    });
    if (!reading || asked !== changes) return undefined;
    if (outage) form.querySelector(".problem")?.replaceChildren();
    outage = false;
    drawMistakes(reading, false);
    drawOffers(offersOf(reading));
    drawAddress(reading.address);
    if (preset) byId("in-words").textContent = reading.schedule ?? "";
    remember();
    return reading;
  }

  function checkSoon(): void {
    changes++;
    clearTimeout(checkTimer);
    checkTimer = setTimeout(check, CHECK_AFTER_MS);
  }

  function edit(edited: Partial<Steps>, keepsUndo = false): void {
    steps = { ...steps, ...edited, stock: false };
    unsaved = true;
    if (!keepsUndo) undoable = [];
    byId("summary").textContent = "Checking…";
    drawFields();
    checkSoon();
  }

  async function show(shown: Steps): Promise<void> {
    changes++;
    steps = shown;
    byId("rows-view").hidden = !steps.rows;
    byId("text-view").hidden = Boolean(steps.rows);
    byId("as-rows").ariaPressed = String(Boolean(steps.rows));
    byId("as-text").ariaPressed = String(!steps.rows);
    rowList.draw(steps.rows ?? []);
    text.value = steps.text;
    drawMarks(steps.text, [], []);
    drawFields();
    await check();
  }

  function allowUndo(change: string, set: Draft["fields"] = {}): void {
    undoable.push({ change, draft: takeDraft(form, steps), set });
  }

  /** Puts new steps in the editor, as rows if it was showing rows and they fit. */
  async function replaceSteps(written: string, change: string, { earlier = [], stock = false }: Partial<Steps>, fields: Draft["fields"] = {}): Promise<void> {
    const rows = steps.rows && (await ask<Reading>("POST", "/api/editor/check", { steps: written, editor: { rows: earlier } })).rows;
    allowUndo(change, fields);
    putFields(form, fields);
    unsaved = !stock;
    await show({ rows, text: written, earlier, stock });
  }

  const mayReplace = () => steps.stock || (steps.rows ? !steps.rows.length : !steps.text.trim()) || confirm("Replace what is in the editor?");

  text.addEventListener("input", () => {
    drawMarks(text.value, [], []);
    edit({ text: text.value });
  });

  byId("as-text").addEventListener("click", async () => {
    const reading = steps.rows && (await check());
    if (reading) await show({ ...steps, rows: null, text: reading.steps, earlier: steps.rows ?? [] });
  });

  byId("as-rows").addEventListener("click", async () => {
    const reading = !steps.rows && (await check());
    if (reading && reading.rows) await show({ ...steps, rows: reading.rows });
    else if (reading) say("Rows hold only a plain list with one step on each line, so this stays as text.");
  });

  byId("undo").addEventListener("click", async () => {
    const last = undoable.pop();
    if (!last) return;
    // A field that has been typed in since is no part of the change.
    const now = takeDraft(form, steps).fields;
    putFields(form, Object.fromEntries(Object.entries(last.draft.fields).filter(([name]) => last.set[name] === now[name])));
    unsaved = !last.draft.steps.stock;
    if (!undoable.length) byId(last.draft.steps.rows ? "as-rows" : "as-text").focus();
    await show(last.draft.steps);
  });

  chooser?.addEventListener("change", () => attempt(async () => {
    const chosen = templates.find(({ name }) => name === chooser.value);
    chooser.value = template?.name ?? "";
    if (!mayReplace()) return;
    const { value: ownName } = field("name");
    const name = ownName && ownName !== template?.title ? ownName : (chosen?.title ?? "");
    await replaceSteps(chosen?.steps ?? "1. Go to the home page\n", "choosing the template", { stock: true }, { name, template: chosen?.name ?? "" });
  }));

  const picker = byId<HTMLInputElement>("file");
  byId("import").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => attempt(async () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    if (!file) return;
    const { name, url, steps: written } = await ask<{ name: string; url: string; steps: string }>("POST", `/api/editor/import?name=${encodeURIComponent(file.name)}`, file);
    if (mayReplace()) await replaceSteps(written, "the import", {}, { name, url: url || field("url").value, template: "" });
  }));

  byId("export").addEventListener("click", () => attempt(async () => {
    const response = await call("POST", "/api/editor/export", valuesOf(form));
    const download = decodeURIComponent(/filename(?:\*=utf-8''|="?)([^";]+)/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "test.md");
    element("a", { href: URL.createObjectURL(await response.blob()), download }).click();
  }));

  if (preset) {
    const schedule = field("schedule");
    preset.value = [...preset.options].some((option) => option.value === schedule.value) ? schedule.value : "custom";
    schedule.addEventListener("input", checkSoon);
    preset.addEventListener("change", () => {
      if (preset.value !== "custom") schedule.value = preset.value;
      drawFields();
      checkSoon();
    });
    form.addEventListener("submit", (event) => {
      if (preset.value !== "custom" || schedule.value.trim()) return;
      event.preventDefault();
      complain(form, Object.assign(new Refusal("The custom schedule is empty. Give its five fields, or choose “Only when started”."), { field: "schedule" }));
    });
  }

  form.addEventListener("input", (event) => {
    if ((event.target as HTMLInputElement).name || event.target === preset) unsaved = true;
  });
  form.addEventListener("gather", (event) => Object.assign((event as CustomEvent).detail, asSent()));
  form.addEventListener("accepted", (event) => {
    unsaved = false;
    if (preset) field("version").value = (event as CustomEvent).detail.version;
    remember();
  });
  form.addEventListener("refused", (event) => {
    const { mistakes, passing }: Refusal = (event as CustomEvent).detail;
    if (passing) void check();
    if (!mistakes) return;
    void check().then(() => drawMistakes({ mistakes }, true)).then(() => (steps.rows ? form.querySelector<HTMLElement>('#rows [aria-invalid="true"]') : text)?.focus());
  });
  addEventListener("beforeunload", (event) => {
    remember();
    if (unsaved && !steps.stock) event.preventDefault();
  });

  const left = recall();
  if (left) putFields(form, left.draft.fields);
  unsaved = left?.unsaved ?? false;
  void show(left?.draft.steps ?? steps);
}
