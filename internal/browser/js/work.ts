// What the document itself is still busy with. Requests and navigations are watched from Go.

import { ANSWER, ASK, PROBED, type Question, type Status } from "./channel";

/** The load event is awaited this long after parsing; an image that never arrives must not hold a test up. */
const LOAD_GRACE_MS = 1500;
/** A longer animation is decoration, or a toast's lifetime. */
export const TRANSITION_MS = 1000;
/** A hidden or throttled frame gets no animation frames. */
const FRAME_LIMIT_MS = 120;
/** How long one call waits for a worker, before it reports that the worker is busy. */
const PROBE_MS = 100;

interface Work {
  what: string;
  dueMs: number;
  binding?: boolean;
}

const writtenOff = new WeakSet<Element | Document>();

export function numbersFromWatcher(question: Question): number[] {
  let detail = "-1 0 0";
  const listen = (event: Event): void => void (detail = (event as CustomEvent<string>).detail);
  addEventListener(ANSWER, listen);
  dispatchEvent(new CustomEvent(ASK, { detail: question }));
  removeEventListener(ANSWER, listen);
  return detail.split(" ").map(Number);
}

export function askWatcher(question: Question): Status {
  const [timerDue = -1, frames = 0, closedRoots = 0, tickMs = 0, busyWorkers = 0, owingWorkers = 0] = numbersFromWatcher(question);
  return { timerDue, frames, closedRoots, tickMs, busyWorkers, owingWorkers };
}

export function muteSockets(mute: boolean): number {
  return numbersFromWatcher(mute ? "mute 1" : "mute 0")[0] ?? 0;
}

/** Unlike a timer, a posted task is not clamped, and uses up none of the page's timer ids. */
function after(ms: number, then: () => void): void {
  scheduler.postTask(then, { delay: ms }).catch(then);
}

declare const scheduler: { postTask(task: () => void, options: { delay?: number; priority?: string }): Promise<void> };

/** Resolves to whether a frame was drawn. */
export function nextFrame(): Promise<boolean> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve(true));
    after(FRAME_LIMIT_MS, () => resolve(false));
  });
}

/** Lets the tasks that the page has queued run first, such as the rest of a promise chain or a scheduled render. */
export function queuedTasks(): Promise<void> {
  return new Promise((resolve) => after(0, () => after(0, resolve)));
}

const busyRegions = (): Element[] =>
  [...document.querySelectorAll('[aria-busy="true"]')].filter((region) => !writtenOff.has(region) && region.checkVisibility());

export function loading(): Work | undefined {
  if (document.readyState === "complete" || writtenOff.has(document)) return undefined;
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const parsedAt = timing?.domInteractive ?? 0;
  if (document.readyState === "interactive" && performance.now() - parsedAt > LOAD_GRACE_MS) return undefined;
  return { what: "the page is still loading", dueMs: 1 };
}

/** Milliseconds until a finite animation ends. */
export function timeLeft(animation: Animation): number {
  const end = Number(animation.effect?.getComputedTiming().endTime ?? 0);
  const running = animation.playState === "running" && animation.timeline === document.timeline;
  return running ? end - Number(animation.currentTime ?? 0) : 0;
}

/** A change of colour or shadow cannot show or hide anything. */
const cosmetic = (animation: Animation): boolean =>
  animation instanceof CSSTransition && /color|shadow|outline|background|border|fill|stroke|decoration/.test(animation.transitionProperty);

function transition(): Work | undefined {
  const left = document.getAnimations().filter((each) => !cosmetic(each)).map(timeLeft).find((ms) => ms > 0 && ms <= TRANSITION_MS);
  return left === undefined ? undefined : { what: "a transition is running", dueMs: left };
}

export async function work(beforeVerdict: boolean): Promise<Work | undefined> {
  if (loading()) {
    await new Promise<void>((resolve) => {
      addEventListener("load", () => resolve(), { once: true });
      after(50, resolve);
    });
  }
  await queuedTasks();
  const status = beforeVerdict ? "status-for-verdict" : "status";
  if (askWatcher(beforeVerdict ? "probe-for-verdict" : "probe").busyWorkers > 0) await idleWorkers(status);
  // Observers of size and visibility, and scroll listeners, are only called when a frame is drawn.
  if (beforeVerdict || askWatcher("status").frames > 0) await requestedFrames();
  const { timerDue, busyWorkers, owingWorkers } = askWatcher(status);
  if (owingWorkers > 0) return { what: "a worker has not answered", dueMs: 1, binding: true };
  if (busyWorkers > 0) return { what: "a worker is busy", dueMs: 1 };
  if (timerDue >= 0) return { what: "a timer is running", dueMs: timerDue + 1 };
  if (busyRegions().length > 0) return { what: "a part of the page is marked as busy", dueMs: 16 };
  return loading() ?? (beforeVerdict && !writtenOff.has(document) ? transition() : undefined);
}

async function idleWorkers(status: Question): Promise<void> {
  const listening = new AbortController();
  await new Promise<void>((resolve) => {
    addEventListener(PROBED, () => askWatcher(status).busyWorkers === 0 && resolve(), { signal: listening.signal });
    after(PROBE_MS, resolve);
  });
  listening.abort();
  await queuedTasks();
}

/** Waits out a short chain of frames. What is left after that is an animation. */
async function requestedFrames(): Promise<void> {
  for (let drawn = 0; drawn < 4 && (await nextFrame()) && askWatcher("status").frames > 0; drawn++);
  await queuedTasks();
}

export const hasSlowTimer = (): boolean => askWatcher("status-for-verdict").timerDue >= 0;

export const ticking = (): number => askWatcher("status").tickMs;

export function stopWaiting(): void {
  askWatcher("stop-waiting");
  for (const region of busyRegions()) writtenOff.add(region);
  if (loading() ?? transition()) writtenOff.add(document);
}

let changed = true;
let wake: (() => void) | undefined;
const observer = new MutationObserver(() => {
  observer.disconnect();
  changed = true;
  wake?.();
});

/** Starts afresh to watch for a change of the DOM. Watching ends at the first one, so that it costs the page nothing. */
export function watchForChange(): void {
  changed = false;
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}

export const hasChanged = (): boolean => changed;

export async function nextChange(limitMs: number): Promise<void> {
  if (!changed) {
    await new Promise<void>((resolve) => {
      wake = resolve;
      after(limitMs, resolve);
    });
  }
  watchForChange();
}
