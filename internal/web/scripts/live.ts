// Keeps a page up to date, and says so when it can't.
import { byId, element, say } from "./dom";
import { adopt, patch } from "./patch";
import { tellTimes } from "./times";

const IDLE_MS = 3000;
const BUSY_MS = 500;
const PATIENCE_MS = 8000;

const main = document.querySelector("main") as HTMLElement;
let tag = "";
let heardAt = new Date();
let timer: number | undefined;
let latest: Promise<void> = Promise.resolve();

function warn(reason: string, ...remedy: (Node | string)[]): void {
  const notice = byId("stale");
  const since = heardAt.toLocaleTimeString(undefined, { timeStyle: "medium" });
  if (notice.dataset.reason === reason) return;
  notice.dataset.reason = reason;
  notice.replaceChildren(...(reason ? [`${reason} This page is as it was at ${since}. `, ...remedy] : []));
}

async function update(): Promise<void> {
  const response = await fetch(location.href, { headers: { "If-None-Match": tag }, cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) });
  if (response.status === 401) {
    return warn("You have been signed out.", element("a", { href: `/signin?next=${encodeURIComponent(location.pathname + location.search)}` }, "Sign in"));
  }
  if (response.status !== 304) {
    const sent = new DOMParser().parseFromString(await response.text(), "text/html");
    const content = sent.querySelector(".app > main");
    // What has been deleted or revoked gives way to the page that says so.
    if (!content || !(response.ok || response.status === 404)) return warn(`The dashboard answers with an error (${response.status}).`, "Trying again…");
    const wasBusy = isBusy();
    patch(main, content);
    tag = response.headers.get("ETag") ?? "";
    document.title = sent.title;
    document.dispatchEvent(new Event("updated"));
    const ending = main.querySelector<HTMLElement>("[data-ending]")?.dataset.ending;
    if (wasBusy && ending) say(ending);
  }
  heardAt = new Date();
  warn("");
}

const isBusy = (): boolean => main.querySelector("[data-busy]") !== null;

/** Brings the page up to date now. Calls take turns, so that an older answer never follows a newer one. */
export function refresh(): Promise<void> {
  latest = latest.then(async () => {
    if (!("live" in main.dataset)) return;
    await update().catch(() => warn("The dashboard does not answer.", "Trying again…"));
    tellTimes();
    follow();
  });
  return latest;
}

function follow(): void {
  clearTimeout(timer);
  timer = setTimeout(() => document.hidden || refresh(), isBusy() ? BUSY_MS : IDLE_MS);
}

adopt(main);
tellTimes();
follow();
document.addEventListener("visibilitychange", () => document.hidden || refresh());
