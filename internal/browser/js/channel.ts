// The two worlds share no variables, so the isolated one puts its questions to the watcher as DOM events.

export const ASK = "plainstep:ask";
export const ANSWER = "plainstep:answer";
/** The watcher tells that a worker has turned out to be idle. */
export const PROBED = "plainstep:probed";

export type Question = "status" | "status-for-verdict" | "probe" | "probe-for-verdict" | "stop-waiting" | "horizon" | "stirring" | Order;
/** What moves the clock, by so many milliseconds, and what switches the sockets off or on. */
export type Order = `jump ${number}` | `start-ahead ${number}` | `shift ${number}` | `mute ${0 | 1}`;

/** What the watcher asks a worker, and the worker's three replies. */
export const PROBE = "plainstep:probe";
export const IDLE = "plainstep:idle";
export const WAITING = "plainstep:waiting";
export const CLOSED = "plainstep:closed";

/** What the watcher knows. It travels as numbers with spaces between. */
export interface Status {
  /** Milliseconds until the next timer that a step started, or -1 if there is none. */
  timerDue: number;
  /** How many animation frames a step has asked for and not yet got. */
  frames: number;
  /** How many closed shadow roots the page has made. */
  closedRoots: number;
  /** The longest period among the page's fast clocks, or 0. */
  tickMs: number;
  /** How many workers that a step gave work are not known to be idle, and how many of those have not answered. */
  busyWorkers: number;
  owingWorkers: number;
}

/** In milliseconds: until the next timer and the end of the next animation; since any running timer was set, and one that is no step's work. */
export type Horizon = [timer: number, animation: number, timerAge: number, idleTimerAge: number];

/** The function by which both worlds reach the context's clipboard, and the event by which Go answers. */
export const CLIPBOARD_BINDING = "plainstepClipboard";
export const CLIPBOARD = "plainstep:clipboard";

/** What a clipboard holds: a text for each media type. Images are in base64. */
export type Clip = Record<string, string>;
