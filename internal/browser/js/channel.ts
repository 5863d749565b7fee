// The two worlds share no variables, so the isolated one puts its questions to the watcher as DOM events.

export const ASK = "plainstep:ask";
export const ANSWER = "plainstep:answer";

export type Question = "status" | "status-for-verdict" | "stop-waiting";

/** What the watcher knows. It travels as three numbers with spaces between. */
export interface Status {
  /** Milliseconds until the next timer that a step started, or -1 if there is none. */
  timerDue: number;
  /** How many animation frames a step has asked for and not yet got. */
  frames: number;
  /** How many closed shadow roots the page has made. */
  closedRoots: number;
}
