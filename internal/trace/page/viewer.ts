// Steps through a trace.

import { Drawing, type Film, type Spot } from "./film";

type Moment = "before" | "after";

const all = <E extends HTMLElement>(selector: string): E[] => [...document.querySelectorAll<E>(selector)];
const one = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;

const film = JSON.parse(one("film").textContent) as Film;
const steps = all("nav button");
const stage = one("stage");
const style = getComputedStyle(document.body);

let current = 0;
let rivals: (HTMLElement | undefined)[] = [];

function fit(): void {
  const frame = stage.firstElementChild as HTMLIFrameElement | null;
  if (!frame) return;
  const scale = Math.min(1, (stage.parentElement?.querySelector("header")?.clientWidth ?? 0) / Number(frame.width));
  frame.style.scale = String(scale);
  Object.assign(stage.style, { width: `${Number(frame.width) * scale}px`, height: `${Number(frame.height) * scale}px` });
}

function outline(drawing: Drawing, spot: Spot, line: string): HTMLElement | undefined {
  const element = drawing.find(spot);
  element?.style.setProperty("outline", line, "important");
  element?.style.setProperty("outline-offset", "-1px", "important");
  return element;
}

/** Scrolls within the copy, and never the page around it. */
function reveal(element: HTMLElement | undefined): void {
  element?.scrollIntoView({ block: "nearest", inline: "nearest", container: "nearest" } as ScrollIntoViewOptions);
}

async function show(index: number, wanted: Moment): Promise<void> {
  current = Math.max(0, Math.min(index, steps.length - 1));
  const sights = film.steps[current] ?? {};
  const moment = sights[wanted] ? wanted : sights.before ? "before" : "after";
  const sight = sights[moment];
  const state = sight && film.states?.[sight.state];
  steps.forEach((step, at) => step.setAttribute("aria-current", String(at === current)));
  all("aside section").forEach((section, at) => (section.hidden = at !== current));
  for (const button of all<HTMLButtonElement>("[data-moment]")) {
    button.disabled = !sights[button.dataset.moment as Moment];
    button.setAttribute("aria-pressed", String(!!sight && button.dataset.moment === moment));
  }
  one("address").textContent = state?.url ?? "";
  one("unseen").hidden = !!state;
  stage.hidden = !state;
  if (!sight || !state) return stage.replaceChildren();
  const frame = Object.assign(document.createElement("iframe"), { title: "The page", width: String(state.width), height: String(state.height) });
  const drawing = new Drawing(onKey);
  const drawn = drawing.draw(film, state, frame);
  stage.replaceChildren(frame);
  fit();
  await drawn;
  if (!frame.isConnected) return;
  rivals = (sight.rivals ?? []).map((spot) => outline(drawing, spot, `3px dashed ${style.getPropertyValue("--rival")}`));
  reveal(sight.element ? outline(drawing, sight.element, `4px solid ${style.getPropertyValue("--chosen")}`) : rivals[0]);
}

steps.forEach((step, index) => step.addEventListener("click", () => void show(index, "before")));
for (const button of all("[data-moment]")) button.addEventListener("click", () => void show(current, button.dataset.moment as Moment));
for (const button of all("[data-move]")) button.addEventListener("click", () => void show(current + Number(button.dataset.move), "before"));
for (const list of all(".rivals")) {
  list.querySelectorAll("button").forEach((button, index) => button.addEventListener("click", () => void show(current, "before").then(() => reveal(rivals[index]))));
}

function onKey(event: KeyboardEvent): void {
  const moves: Record<string, [number, Moment]> = { ArrowUp: [-1, "before"], ArrowDown: [1, "before"], ArrowLeft: [0, "before"], ArrowRight: [0, "after"] };
  const move = moves[event.key];
  if (!move || event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  window.focus();
  void show(current + move[0], move[1]);
}

addEventListener("keydown", onKey);
// In a folded part of the report nothing has a size, and so nothing could be found by its place.
let begun = false;
new ResizeObserver(() => {
  fit();
  if (begun || document.body.clientWidth === 0) return;
  begun = true;
  void show(steps.findIndex((step) => step.parentElement?.matches(".failed")), "before");
}).observe(document.body);
