// The clock of a page or a worker, which Go may move on while nothing but timers is pending. Every way to read the time
// and every timer follows it, so that the page cannot tell a jump from a wait.

type Callback = () => unknown;

interface Timer {
  setAt: number;
  due: number;
  /** The period of an interval. */
  period?: number;
  callback: Callback;
  /** The browser's own timer, which is set anew at each jump. */
  handle: number;
}

const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
const { floor, max } = Math;
const RealDate = Date;
const realDate = Date.now;
const realNow = performance.now.bind(performance);
/** A worker's own timers are only there once it starts. */
const natives = "document" in self ? { setTimeout, setInterval, clearTimeout } : (Object.getPrototypeOf(self) as typeof self);

const timers = Object.create(null) as Record<number, Timer>;
/** When each jump was made, and how far the clock was ahead after it. */
const jumps: { at: number; ahead: number }[] = [];
let ahead = 0;
/** How far the clock was ahead when this document began. */
let headStart = 0;

export const now = (): number => realNow() + ahead;

/** Puts a time of the browser's own, such as an event's, on this clock. */
export function moved(time: number): number {
  let at = jumps.length - 1;
  while (at >= 0 && (jumps[at]?.at ?? 0) > time) at--;
  return time + (jumps[at]?.ahead ?? 0);
}

function set(timer: Timer, id: () => number, delay: number, repeats: boolean): number {
  const fire = (): unknown => {
    if (timer.period === undefined) delete timers[id()];
    else timer.due = now() + timer.period;
    if (timer.period !== undefined && !repeats) timer.handle = set(timer, id, timer.period, true);
    return timer.callback();
  };
  return apply(repeats ? natives.setInterval : natives.setTimeout, self, [fire, delay]) as number;
}

export function startTimer(callback: Callback, wait: unknown, repeats: boolean): number {
  const delay = max(0, (wait as number) | 0);
  const timer: Timer = { setAt: now(), due: now() + delay, period: repeats ? max(delay, 1) : undefined, callback, handle: 0 };
  const id: number = (timer.handle = set(timer, () => id, delay, repeats));
  timers[id] = timer;
  return id;
}

export function stopTimer(id: number): void {
  apply(natives.clearTimeout, self, [timers[id]?.handle ?? id]);
  delete timers[id];
}

/** Milliseconds until the next timer of any kind. */
export function untilNextTimer(): number {
  let due = Infinity;
  for (const id in timers) if ((timers[id] as Timer).due < due) due = (timers[id] as Timer).due;
  return due - now();
}

/** A longer timer is no pause that a step could wait for. */
const LONGEST_PAUSE_MS = 10_000;

/** How long ago the youngest of the running timers was set, of those that pass the test. */
export function youngestTimerAge(counts: (id: string) => boolean): number {
  let setAt = -Infinity;
  for (const id in timers) {
    const timer = timers[id] as Timer;
    if (timer.due - timer.setAt <= LONGEST_PAUSE_MS && counts(id)) setAt = max(setAt, timer.setAt);
  }
  return now() - setAt;
}

export function advanceClock(ms: number): void {
  jumps[jumps.length] = { at: realNow(), ahead: (ahead += ms) };
  const ids: number[] = [];
  for (const id in timers) ids[ids.length] = +id;
  const time = now();
  for (const id of ids.toSorted((a, b) => (timers[a] as Timer).due - (timers[b] as Timer).due)) {
    const timer = timers[id] as Timer;
    apply(natives.clearTimeout, self, [timer.handle]);
    timer.handle = set(timer, () => id, max(0, floor(timer.due - time + 0.999)), false);
  }
}

export function startAhead(ms: number): void {
  headStart = ms;
}

/** Changes the date, and no timer. */
export function shiftDate(ms: number): void {
  headStart += ms;
}

const dateNow = (): number => floor(realDate() + headStart + ahead);

type Owner = { prototype: object } | undefined;

/** Changes what a getter gives, and undoes that for its setter. */
function adjust(owner: Owner, name: string, read: (time: number) => number, write?: (time: number) => number): void {
  const { get, set: put } = (owner && getOwnPropertyDescriptor(owner.prototype, name)) ?? {};
  if (!owner || !get) return;
  const accessors: PropertyDescriptor = {
    get(this: unknown): unknown {
      const time: unknown = apply(get, this, []);
      return typeof time === "number" ? read(time) : time;
    },
  };
  if (put && write) {
    accessors.set = function (this: unknown, time: unknown): void {
      apply(put, this, [typeof time === "number" ? write(time) : time]);
    };
  }
  defineProperty(owner.prototype, name, accessors);
}

function moveDates(): void {
  const MovedDate = new Proxy(RealDate, {
    apply: () => new RealDate(dateNow()).toString(),
    construct: (target, args, newTarget) => construct(target, args.length > 0 ? args : [dateNow()], newTarget === MovedDate ? target : newTarget),
  }) as DateConstructor;
  RealDate.now = dateNow;
  self.Date = RealDate.prototype.constructor = MovedDate;
  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const format = getOwnPropertyDescriptor(formats, "format")?.get as () => (date: unknown) => string;
  formats.formatToParts = function (this: Intl.DateTimeFormat, date = dateNow()) {
    return apply(formatToParts, this, [date]) as Intl.DateTimeFormatPart[];
  };
  defineProperty(formats, "format", {
    get(this: Intl.DateTimeFormat) {
      const bound = apply(format, this, []) as (date: unknown) => string;
      return (date: unknown = dateNow()) => bound(date);
    },
  });
}

interface Zoned {
  toPlainDateTime(): unknown;
  toPlainDate(): unknown;
  toPlainTime(): unknown;
}

declare const Temporal: {
  Now: { timeZoneId(): string };
  Instant: { fromEpochMilliseconds(ms: number): { toZonedDateTimeISO(zone: string): Zoned } };
};

function moveTemporal(): void {
  const instant = () => Temporal.Instant.fromEpochMilliseconds(dateNow());
  const zoned = (zone = Temporal.Now.timeZoneId()): Zoned => instant().toZonedDateTimeISO(zone);
  Object.assign(Temporal.Now, {
    instant,
    zonedDateTimeISO: zoned,
    plainDateTimeISO: (zone?: string) => zoned(zone).toPlainDateTime(),
    plainDateISO: (zone?: string) => zoned(zone).toPlainDate(),
    plainTimeISO: (zone?: string) => zoned(zone).toPlainTime(),
  });
}

declare const Scheduler: { prototype: { postTask(task: Callback, options?: { delay?: number }): Promise<unknown> } };

/** The other ways to wait must keep their order with the timers. */
function moveDelays(): void {
  AbortSignal.timeout = (ms: number): AbortSignal => {
    const control = new AbortController();
    startTimer(() => control.abort(new DOMException("signal timed out", "TimeoutError")), ms, false);
    return control.signal;
  };
  const { postTask } = Scheduler.prototype;
  Scheduler.prototype.postTask = function (this: unknown, task, options) {
    const post = (given: unknown) => apply(postTask, this, [task, given]) as Promise<unknown>;
    if (!options?.delay) return post(options);
    return new Promise((resolve) => startTimer(() => resolve(post({ ...options, delay: 0 })), options.delay, false));
  };
}

export function installClock(): void {
  const later = (time: number): number => time + ahead;
  moveDates();
  Performance.prototype.now = now;
  adjust(Performance, "timeOrigin", (time) => time + headStart);
  adjust(Event, "timeStamp", moved);
  adjust(PerformanceEntry, "startTime", moved);
  if ("Temporal" in self) moveTemporal();
  if (!("document" in self)) return;
  moveDelays();
  adjust(AnimationTimeline, "currentTime", later);
  adjust(Animation, "startTime", later, (time) => time - ahead);
}
