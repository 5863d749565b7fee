// The run page fills in as the run goes on, and shows the picture of the step that the reader picks.
import { parse, say, tellTimes } from "./app.js";

const POLL_MS = 500;

const run = () => document.getElementById("run");

/** The step whose picture the reader has picked. Until they pick one, the page follows the run. */
let picked;
let timer;

function show(number) {
  if (!document.getElementById(`frame${number}`)) return;
  for (const figure of run().querySelectorAll(".viewer figure")) figure.hidden = figure.id !== `frame${number}`;
  for (const button of run().querySelectorAll("[data-frame]")) button.setAttribute("aria-pressed", String(Number(button.dataset.frame) === number));
  run().querySelectorAll(".staged .steps > li").forEach((step, i) => step.classList.toggle("shown", i + 1 === number));
}

const showCurrent = () => show(picked ?? Number(run().querySelector('[data-frame][aria-pressed="true"]')?.dataset.frame));

// What the reader has opened and focused stays so.
function replace(fresh) {
  const opened = [...run().querySelectorAll("details[data-opened]")].map((details) => details.dataset.opened);
  const focused = document.activeElement.id;
  const ended = "final" in fresh.dataset && !("final" in run().dataset);
  run().replaceWith(fresh);
  fresh.querySelectorAll("details").forEach((details, i) => {
    if (opened.includes(String(i))) Object.assign(details, { open: true }).dataset.opened = i;
  });
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  if (ended) say(`${fresh.querySelector("h1").textContent}: ${fresh.querySelector(".state").textContent.toLowerCase()}`);
  showCurrent();
  tellTimes();
}

async function update() {
  try {
    const response = await fetch(`${run().dataset.live}?revision=${run().dataset.revision}`);
    if (response.status === 401 || response.status === 404) return location.reload();
    if (response.status === 200) replace(parse(await response.text()).getElementById("run"));
  } catch {
    say("The dashboard does not answer. Trying again…");
  }
  follow();
}

function follow() {
  clearTimeout(timer);
  if (!("final" in run().dataset)) timer = setTimeout(update, POLL_MS);
}

document.addEventListener("changed", (event) => {
  event.preventDefault();
  update();
});

document.addEventListener("click", ({ target }) => {
  const details = target.closest("#run summary")?.parentElement;
  if (details?.open) delete details.dataset.opened;
  else if (details) details.dataset.opened = [...run().querySelectorAll("details")].indexOf(details);

  const step = target.closest(".staged .steps > li");
  const number = step ? [...step.parentElement.children].indexOf(step) + 1 : Number(target.closest("[data-frame]")?.dataset.frame);
  if (number) show((picked = number));
});

showCurrent();
follow();
