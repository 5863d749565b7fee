// The report reads well without this script. It listens on the document, so that parts of the page can be replaced.
"use strict";
{
  const box = () => document.querySelector(".ps .filter input");
  const rows = () => [...document.querySelectorAll(".ps .test:not([hidden]) > summary")];

  // Logs and timings are left out, since every test has a "200" in those.
  const searched = (test) => [...test.querySelectorAll(".name, .steps p > span")].map((part) => part.textContent).join("\n").toLowerCase();

  /** What the reader has chosen. It is kept with this entry of the history, so that Back brings it back. */
  const chosen = { words: "", state: "", opened: [], ...history.state?.report };
  const remember = () => history.replaceState({ report: chosen }, "");

  const filter = () => {
    if (!box()) return;
    const tabs = [...document.querySelectorAll(".ps .tabs button")];
    const state = tabs.some((tab) => tab.dataset.state === chosen.state) ? chosen.state : "";
    const words = chosen.words.toLowerCase().split(/\s+/).filter(Boolean);
    for (const tab of tabs) tab.setAttribute("aria-pressed", String(tab.dataset.state === state));
    for (const test of document.querySelectorAll(".ps .test")) {
      const text = words.length ? searched(test) : "";
      test.hidden = (state !== "" && !test.classList.contains(state)) || !words.every((word) => text.includes(word));
    }
    document.querySelector(".ps .none").textContent = rows().length ? "" : "No test fits the filter.";
  };

  const choose = (changes) => {
    Object.assign(chosen, changes);
    filter();
    remember();
  };

  const reveal = () => {
    const test = document.getElementById(location.hash.slice(1));
    if (!test?.matches(".ps .test")) return;
    test.hidden = false;
    test.open = true;
    test.querySelector("summary").focus();
  };

  document.addEventListener("input", ({ target }) => {
    if (target.matches(".ps .filter input")) choose({ words: target.value });
  });

  document.addEventListener("click", ({ target }) => {
    const tab = target.closest(".ps .tabs button");
    if (tab) {
      choose({ state: tab.dataset.state });
    } else if (target.closest(".ps .run a")) {
      choose({ opened: [...document.querySelectorAll(".ps .test[open]")].map((test) => test.id) });
    } else if (target.closest("[data-theme-switch]")) {
      const { dataset } = document.documentElement;
      const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
      dataset.theme = dark ? "light" : "dark";
    }
  });

  // A trace may be large, so it is loaded only when it is unfolded.
  document.addEventListener("toggle", ({ target }) => {
    if (!target.matches(".ps .trace[open]") || target.querySelector("iframe")) return;
    const link = target.querySelector("a");
    const frame = Object.assign(document.createElement("iframe"), { title: "Trace", src: link.href });
    frame.addEventListener("load", () => frame.focus());
    link.before(frame);
  }, true);

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const shown = rows();
    const at = shown.findIndex((row) => row.parentElement.contains(event.target));
    let keys = { "/": box(), j: shown[at + 1], k: shown[at - 1] };
    if (event.target === box()) keys = { Enter: shown[0], ArrowDown: shown[0], Escape: shown[0] ?? document.querySelector(".ps .tabs button") };
    else if (event.target.matches("input, textarea, select")) return;
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key].focus();
  });

  document.addEventListener("updated", filter);
  addEventListener("hashchange", () => {
    remember();
    reveal();
  });
  if (box()) box().value = chosen.words;
  for (const id of chosen.opened) document.getElementById(id)?.setAttribute("open", "");
  filter();
  reveal();
}
