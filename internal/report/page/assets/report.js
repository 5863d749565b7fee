// The report reads well without this script. It listens on the document, so that parts of the page can be replaced.
"use strict";
{
  const filter = (run) => {
    const words = run.querySelector(".filter input").value.toLowerCase().split(/\s+/);
    const state = run.querySelector('.tabs [aria-pressed="true"]').dataset.state;
    let shown = 0;
    for (const test of run.querySelectorAll(".test")) {
      const text = test.textContent.toLowerCase();
      test.hidden = (state !== "" && !test.classList.contains(state)) || !words.every((word) => text.includes(word));
      shown += test.hidden ? 0 : 1;
    }
    run.querySelector(".none").textContent = shown ? "" : "No test fits the filter.";
  };

  const reveal = () => {
    const test = document.getElementById(location.hash.slice(1));
    if (!test?.matches(".ps .test")) return;
    test.hidden = false;
    test.open = true;
    test.querySelector("summary").focus();
  };

  document.addEventListener("input", ({ target }) => {
    if (target.matches(".ps .filter input")) filter(target.closest(".run"));
  });

  document.addEventListener("click", ({ target }) => {
    const tab = target.closest(".ps .tabs button");
    if (tab) {
      for (const each of tab.parentElement.children) each.setAttribute("aria-pressed", String(each === tab));
      filter(tab.closest(".run"));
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
    if (event.target.matches("input, textarea, select") || event.ctrlKey || event.metaKey || event.altKey) return;
    const rows = [...document.querySelectorAll(".ps .test:not([hidden]) > summary")];
    const at = rows.findIndex((row) => row.parentElement.contains(event.target));
    const next = { "/": document.querySelector(".ps .filter input"), j: rows[at + 1], k: rows[at - 1] }[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });

  addEventListener("hashchange", reveal);
  reveal();
}
