// What a page will do by itself, and the jump to that moment.

import type { Horizon } from "./channel";
import { TRANSITION_MS, askWatcher, loading, nextFrame, numbersFromWatcher, queuedTasks } from "./work";

/** JSON has no infinity. */
const NEVER_MS = 1e9;

const horizon = (): Horizon => numbersFromWatcher("horizon").map((ms) => Math.min(ms, NEVER_MS)) as Horizon;

/** Go's outlook describes these. */
interface Outlook {
  timerMs: number;
  animationMs: number;
  awaitedMs: number;
  timerAgeMs: number;
  idleTimerAgeMs: number;
  changed?: boolean;
}

export function outlook(): Outlook {
  const { timerDue, frames, busyWorkers } = askWatcher("status-for-verdict");
  const [timerMs, animationMs, timerAgeMs, idleTimerAgeMs] = horizon();
  const busy = frames > 0 || busyWorkers > 0 || loading();
  const awaitedMs = Math.min(timerDue < 0 ? NEVER_MS : timerDue, animationMs <= TRANSITION_MS ? animationMs : NEVER_MS);
  // An animation that ends counts as a timer that has just been set.
  return { timerMs: busy ? 0 : timerMs, animationMs, awaitedMs, timerAgeMs: animationMs < NEVER_MS ? 0 : timerAgeMs, idleTimerAgeMs };
}

/** Moves the page's time on, and lets it do what has fallen due. The end of an animation is told with the next frame. */
export async function jump(ms: number): Promise<Outlook> {
  const [, animationMs] = horizon();
  const [, , shadowRoots = 0] = numbersFromWatcher("stirring");
  let mutated = false;
  const watcher = new MutationObserver(() => (mutated = true));
  watcher.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  askWatcher(`jump ${ms}`);
  if (animationMs <= ms) await nextFrame();
  await queuedTasks();
  watcher.disconnect();
  return { ...outlook(), changed: mutated || askWatcher("status").frames > 0 || shadowRoots > 0 || animationMs < NEVER_MS };
}

export function shift(ms: number): void {
  askWatcher(`shift ${ms}`);
}
