// The run page shows the picture of the step that the reader picks.
import { all, closest } from "./dom";

/** The picture that the reader has picked. Until they pick one, the page follows the run. */
let picked: string | undefined;

function show(): void {
  const frames = all(".viewer figure");
  const shown = frames.find((frame) => frame.dataset.picture === picked) ?? frames.find((frame) => "latest" in frame.dataset);
  if (!shown) return;
  const { picture, try: itsTry } = shown.dataset;
  for (const frame of frames) frame.hidden = frame !== shown;
  for (const thumb of all(".film button")) Object.assign(thumb, { hidden: thumb.dataset.try !== itsTry, ariaPressed: String(thumb.dataset.picture === picture) });
  for (const step of all(".steps > li")) step.classList.toggle("shown", step.dataset.picture === picture);
}

/** A narrow screen has no room for the viewer beside the steps, so there the picture opens under its step. */
function showInPlace(step: HTMLElement): void {
  const folded = step.querySelector("details");
  if (folded) folded.open = !folded.open;
  (folded ?? step.closest(".story")?.querySelector(":scope > figure"))?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const chosen = closest(event, ".steps > [data-picture], .film button");
  if (!chosen) return;
  picked = chosen.dataset.picture;
  show();
  if (!document.querySelector(".viewer")?.checkVisibility() && !closest(event, "details.log")) showInPlace(chosen);
});

document.addEventListener("updated", show);
show();
