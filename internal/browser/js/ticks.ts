// The watcher's part that knows the page's fast clocks, by which a figure may still be rolling.

import { now } from "./clock";

const FAST_MS = 300;

/** The period of each clock, by the id of its timer or frame. */
const periods = Object.create(null) as Record<string, number>;
/** When a callback last ran, by its source. */
const ranAt = Object.create(null) as Record<string, number>;

export function noteInterval(id: number, period: number): void {
  if (period <= FAST_MS) periods[id] = period > 1 ? period : 1;
}

/** A timer or a frame is a clock if its callback has only just run. */
export function noteRenewal(id: number | string, source: string, period: number): void {
  if (period <= FAST_MS && now() - (ranAt[source] ?? -Infinity) <= FAST_MS) periods[id] = period > 1 ? period : 1;
}

export function forgetTick(id: number | string): void {
  delete periods[id];
}

export function tick<T>(id: number | string, source: string, callback: () => T): T {
  delete periods[id];
  ranAt[source] = Infinity;
  try {
    return callback();
  } finally {
    ranAt[source] = now();
  }
}

export function longestPeriod(): number {
  let longest = 0;
  for (const id in periods) if ((periods[id] as number) > longest) longest = periods[id] as number;
  return longest;
}
