// The one script in the page's own world. It watches the short timers that a step starts, and counts closed shadow
// roots, since nothing else can see either. It keeps its own hold on all that it uses: pages replace built-ins.
// It also follows messages to workers, and runs in those to tell when they are idle. It stands in for the clipboard, and can mute sockets.

import { ANSWER, ASK, type Question } from "./channel";
import { replaceClipboard } from "./clipboard";
import { installClock, moved, now, shiftDate, startAhead, startTimer, stopTimer } from "./clock";
import { watchThisWorker } from "./inworker";
import { horizon, jobsEnded, jump, noteShadowRoot, runningAnimations, shadowRootCount, watchJobs } from "./jump";
import { setMuted, watchSockets } from "./sockets";
import { forgetTick, longestPeriod, noteInterval, noteRenewal, tick } from "./ticks";
import { busyWorkers, forgetEarlierWorkers, probeWorkers, stopWaitingForWorkers, watchWorkers } from "./workers";

/** An action waits for timers up to this long. */
const WORK_MS = 1000;
/** A verdict, and an action after typing, which is often debounced, wait for longer ones. The rest are time-outs. */
const SLOW_WORK_MS = 2000;
/** A callback that is set again after it has been called back for this long, with no input, is a clock. */
const CLOCK_MS = 600;
const FRAME_MS = 16;
/** A chain of more animation frames than this is an animation. */
const WORK_FRAMES = 3;

type Callback = (...args: unknown[]) => unknown;

/** Why code is running. */
interface Cause {
  /** How much more delay may count as work. Below zero, the code runs by a clock. */
  budget: number;
  frames: number;
}

interface Pending {
  due: number;
  /** Timers for tooltips stop mattering once the pointer is pressed. */
  hover: boolean;
  slow: boolean;
}

const { setTimeout, setInterval, requestAnimationFrame, cancelAnimationFrame, CustomEvent } = self;
const { apply } = Reflect;
const { create } = Object;
const source = Function.prototype.toString;
const dispatch = self.dispatchEvent.bind(self);
const table = <T>(): Record<string, T> => create(null) as Record<string, T>;

const CLOCK: Cause = { budget: -1, frames: WORK_FRAMES };
let running: Cause | undefined;
let timers = table<Pending>();
let frames = table<true>();
let calledBackFor = table<number>();
const clocks = table<true>();
let closedRoots = 0;
/** How many timers and frames the page has been called back for. */
let callbacks = 0;
let lastInput = -Infinity;
let lastTyping = -Infinity;

// Go reads these two names in the stacks of requests, to tell a poll from work.
const callers = {
  plainstepWork: (callback: Callback, self: unknown, args: unknown[]): unknown => apply(callback, self, args),
  plainstepIdle: (callback: Callback, self: unknown, args: unknown[]): unknown => apply(callback, self, args),
};

function run(cause: Cause, callback: Callback, self: unknown, args: unknown[]): unknown {
  const outer = running;
  running = cause;
  callbacks++;
  try {
    return cause.budget < 0 ? callers.plainstepIdle(callback, self, args) : callers.plainstepWork(callback, self, args);
  } finally {
    running = outer;
  }
}

function causeOf(key: string): Cause {
  if ((calledBackFor[key] ?? 0) >= CLOCK_MS) clocks[key] = true;
  if (running) return running;
  const event = window.event;
  // Messages of a stream have an origin; those by which frameworks schedule their rendering have none.
  const streamed = event?.type === "message" && (event as MessageEvent).origin !== "" && !(event as MessageEvent).source;
  if (streamed || event?.type === "animationiteration" || event?.type === "timeupdate") return CLOCK;
  if (clocks[key] && now() - lastInput > 50) return CLOCK;
  return { budget: SLOW_WORK_MS, frames: 0 };
}

const sourceOf = (callback: Callback): string => (apply(source, callback, []) as string).slice(0, 120);

function noteCall(key: string, delay: number): void {
  // Every promise that sleeps has the same callback, so it takes more to call one a clock.
  const share = /native code/.test(key) ? 0.4 : 1;
  calledBackFor[key] = (calledBackFor[key] ?? 0) + share * (delay > CLOCK_MS ? CLOCK_MS : delay > FRAME_MS ? delay : FRAME_MS);
}

function watchedTimeout(handler: unknown, wait?: unknown, ...args: unknown[]): number {
  if (typeof handler !== "function") return apply(setTimeout, window, [handler, wait]) as number;
  const callback = handler as Callback;
  const delay = +(wait as number) > 0 ? +(wait as number) : 0;
  const code = sourceOf(callback);
  const key = `${delay} ${code}`;
  const parent = causeOf(key);
  // A debounce that finds itself early sets a timer for the rest, so a chain gets some slack.
  const isWork = delay <= parent.budget && !(running && clocks[key]);
  const cause = isWork ? { budget: parent.budget - (delay > FRAME_MS ? delay / 2 : FRAME_MS), frames: parent.frames } : CLOCK;
  const fire = (): unknown => {
    delete timers[id];
    if (isWork) noteCall(key, delay);
    return tick(id, code, () => run(cause, callback, window, args));
  };
  const id = startTimer(fire, wait, false);
  noteRenewal(id, code, delay);
  if (isWork) {
    const hover = /^(mouse|pointer)(over|enter|move|out|leave)$/.test(window.event?.type ?? "");
    timers[id] = { due: now() + delay, hover, slow: delay > WORK_MS && now() - lastTyping > 100 };
  }
  return id;
}

function watchedInterval(handler: unknown, wait?: unknown, ...args: unknown[]): number {
  const fire = (): unknown => run(CLOCK, handler as Callback, window, args);
  const id = typeof handler === "function" ? startTimer(fire, wait, true) : (apply(setInterval, window, [handler, wait]) as number);
  noteInterval(id, +(wait as number) || 0);
  return id;
}

function watchedClear(id?: number): void {
  delete timers[id ?? 0];
  forgetTick(id ?? 0);
  stopTimer(id ?? 0);
}

function watchedFrame(handler: FrameRequestCallback): number {
  if (typeof handler !== "function") return apply(requestAnimationFrame, window, [handler]) as number;
  const callback = handler as Callback;
  const code = sourceOf(callback);
  const key = `-1 ${code}`;
  const parent = causeOf(key);
  // What typing sets in motion, such as a list that folds away, may undo the next keys when it ends.
  const isWork = parent.budget >= 0 && (parent.frames < WORK_FRAMES || now() - lastTyping < WORK_MS);
  const cause = isWork ? { budget: parent.budget, frames: parent.frames + 1 } : CLOCK;
  const fire = (time: number): unknown => {
    forgetFrame(id);
    if (isWork) noteCall(key, FRAME_MS);
    return tick(`frame ${id}`, code, () => run(cause, callback, undefined, [moved(time)]));
  };
  const id = apply(requestAnimationFrame, window, [fire]) as number;
  noteRenewal(`frame ${id}`, code, FRAME_MS);
  if (isWork && parent.frames < WORK_FRAMES) frames[id] = true;
  else if (isWork) timers[`frame ${id}`] = { due: now() + FRAME_MS, hover: false, slow: false };
  return id;
}

function forgetFrame(id: number): void {
  delete frames[id];
  delete timers[`frame ${id}`];
  forgetTick(`frame ${id}`);
}

let tasks = 0;

function asWork<T>(task: Promise<T>): Promise<T> {
  const id = `task ${tasks++}`;
  timers[id] = { due: now(), hover: false, slow: false };
  return task.finally(() => delete timers[id]);
}

function noteInput(event: Event): void {
  lastInput = now();
  calledBackFor = table();
  if (event.type === "keydown" || event.type === "input" || event.type === "keyup") lastTyping = lastInput;
  if (event.type === "keydown" || event.type === "pointerdown") forgetEarlierWorkers();
  if (event.type !== "pointerdown") return;
  lastTyping = -Infinity;
  for (const id in timers) if (timers[id]?.hover) delete timers[id];
}

// The name tells this listener from the page's own.
const listeners = { plainstepInput: (event: Event): void => noteInput(event) };

function answer(event: Event): void {
  const question = (event as CustomEvent<Question>).detail;
  const [order, ms] = question.split(" ");
  if (order === "jump") return jump(+(ms ?? 0));
  if (order === "shift") return shiftDate(+(ms ?? 0));
  if (order === "start-ahead") return startAhead(+(ms ?? 0));
  if (order === "mute") return void dispatch(new CustomEvent(ANSWER, { detail: `${setMuted(ms === "1")}` }));
  if (question === "horizon") return void dispatch(new CustomEvent(ANSWER, { detail: horizon((id) => id in timers).join(" ") }));
  if (question === "stirring") return void dispatch(new CustomEvent(ANSWER, { detail: `${callbacks + jobsEnded()} ${runningAnimations().length} ${shadowRootCount()}` }));
  if (question === "stop-waiting") {
    timers = table();
    frames = table();
    for (const key in calledBackFor) clocks[key] = true;
    stopWaitingForWorkers();
  }
  if (question === "probe" || question === "probe-for-verdict") probeWorkers();
  const beforeVerdict = question === "status-for-verdict" || question === "probe-for-verdict";
  let due = -1;
  for (const id in timers) {
    const timer = timers[id] as Pending;
    if (timer.slow && !beforeVerdict) continue;
    const left = timer.due - now();
    if (due < 0 || left < due) due = left > 0 ? left : 0;
  }
  let frameCount = 0;
  for (const id in frames) if (frames[id]) frameCount++;
  const workers = busyWorkers(beforeVerdict);
  dispatch(new CustomEvent(ANSWER, { detail: `${due} ${frameCount} ${closedRoots} ${longestPeriod()} ${workers[0]} ${workers[1]}` }));
}

function watchPage(): void {
  const { attachShadow } = Element.prototype;
  Object.assign(window, {
    setTimeout: watchedTimeout,
    setInterval: watchedInterval,
    clearTimeout: watchedClear,
    clearInterval: watchedClear,
    requestAnimationFrame: watchedFrame,
    cancelAnimationFrame(id: number): void {
      forgetFrame(id);
      apply(cancelAnimationFrame, window, [id]);
    },
  });
  Element.prototype.attachShadow = function (this: Element, init: ShadowRootInit): ShadowRoot {
    if (init?.mode === "closed") closedRoots++;
    const root = apply(attachShadow, this, [init]) as ShadowRoot;
    noteShadowRoot(root);
    return root;
  };
  for (const type of ["pointerdown", "pointerup", "click", "keydown", "keyup", "input", "change", "drop", "popstate"]) {
    addEventListener(type, listeners.plainstepInput, true);
  }
  addEventListener(ASK, answer);
  watchWorkers(() => causeOf("").budget >= 0);
  watchSockets(() => causeOf("").budget >= 0);
  replaceClipboard(asWork);
  watchJobs();
}

installClock();
if ("document" in self) watchPage();
else watchThisWorker();
