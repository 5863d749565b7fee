// The watcher's part that runs in a dedicated or shared worker before its script, and replies to the probes of workers.ts.

import { ASK, CLOSED, IDLE, type Order, PROBE, WAITING } from "./channel";
import { advanceClock, now, shiftDate, startAhead, startTimer, stopTimer } from "./clock";
import { setMuted, watchSockets } from "./sockets";

/** A timer is work if it is due this soon after a message. */
const WORK_MS = 2000;
/** A timer this short only lets other tasks in between the parts of a long computation. */
const YIELD_MS = 20;

interface Channel {
  postMessage(message: string): void;
  addEventListener(type: "message", listener: (event: MessageEvent) => void): void;
}

const { close } = self;
/** The worker's own timers are only put here once it starts. */
const inherited = Object.getPrototypeOf(self) as typeof self;
const { apply } = Reflect;
const timers = new Set<number | undefined>();
const listeners = new Set<(message: string) => void>();
let lastMessage = -Infinity;
/** Whether the timer that is running is work, if one is. */
let runningWork: boolean | undefined;

function serve(channel: Channel): void {
  const say = channel.postMessage.bind(channel);
  channel.addEventListener("message", (event) => {
    if (event.data !== PROBE) return void (lastMessage = now());
    event.stopImmediatePropagation();
    say(timers.size > 0 ? WAITING : IDLE);
  });
  listeners.add(say);
}

function watchedTimeout(handler: unknown, wait?: unknown, ...args: unknown[]): number {
  if (typeof handler !== "function") return apply(inherited.setTimeout, self, [handler, wait]) as number;
  const delay = +(wait as number) || 0;
  const isWork = (runningWork === true && delay <= YIELD_MS) || (runningWork !== false && now() + delay <= lastMessage + WORK_MS + YIELD_MS);
  const fire = (): void => {
    timers.delete(id);
    runningWork = isWork;
    try {
      apply(handler, self, args);
    } finally {
      runningWork = undefined;
    }
  };
  const id = startTimer(fire, wait, false);
  if (isWork) timers.add(id);
  return id;
}

function watchedClear(id?: number): void {
  timers.delete(id);
  stopTimer(id ?? 0);
}

export function watchThisWorker(): void {
  if ("onconnect" in self) addEventListener("connect", (event) => serve((event as MessageEvent).ports[0] as MessagePort));
  else serve(self as Channel);

  watchSockets(() => false);
  addEventListener(ASK, (event) => {
    const [order, ms] = (event as CustomEvent<Order>).detail.split(" ");
    if (order === "mute") return void setMuted(ms === "1");
    (order === "jump" ? advanceClock : order === "shift" ? shiftDate : startAhead)(Number(ms));
  });
  Object.assign(self, {
    setTimeout: watchedTimeout,
    setInterval: (handler: () => unknown, wait?: unknown, ...args: unknown[]): number => startTimer(() => apply(handler, self, args), wait, true),
    clearTimeout: watchedClear,
    clearInterval: watchedClear,
    close(): void {
      // The rest of the task still runs, and may answer.
      queueMicrotask(() => listeners.forEach((say) => say(CLOSED)));
      apply(close, self, []);
    },
  });
}
