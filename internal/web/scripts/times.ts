// Tells times in the reader's terms.
import { all } from "./dom";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

const relative = new Intl.RelativeTimeFormat("en");

/** Only the last day is told as "3 hours ago". Beyond it, and for what is to come, people go by the calendar. */
function tell(date: Date, coming: boolean): string {
  const age = Date.now() - date.getTime();
  if (coming || age >= DAY_MS) {
    const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    const extras = coming ? ({ weekday: "short", timeZoneName: "short" } as const) : {};
    return date.toLocaleString(undefined, { ...extras, year, month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
  }
  if (age >= HOUR_MS) return relative.format(-Math.floor(age / HOUR_MS), "hour");
  return age >= MINUTE_MS ? relative.format(-Math.floor(age / MINUTE_MS), "minute") : "just now";
}

export function tellTimes(): void {
  for (const time of all<HTMLTimeElement>("time")) {
    const date = new Date(time.dateTime);
    const text = tell(date, time.closest(".coming") !== null);
    if (time.textContent !== text) Object.assign(time, { textContent: text, title: date.toLocaleString() });
  }
}
