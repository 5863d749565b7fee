// What the recorder sends. Go's Gesture describes the fields.

import type * as pageScript from "../isolated";

declare global {
  const plainstep: typeof pageScript;
  /** Only the isolated world has this function, so the app cannot call it. */
  function plainstepGesture(json: string): void;
}

export interface Gesture {
  kind: "press" | "drag" | "double" | "over" | "pick" | "key" | "type" | "typed" | "change" | "attach" | "command";
  path?: number[];
  x?: number;
  y?: number;
  secondary?: boolean;
  apart?: boolean;
  selecting?: boolean;
  value?: string;
  names?: string[];
}

export function targetOf(event: Event): Element {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return document.documentElement;
  // An event does not tell where in a closed shadow root it came from.
  if (plainstep.shadowOf(first)?.mode !== "closed") return first;
  return (event instanceof MouseEvent ? plainstep.elementAt(event.clientX, event.clientY) : plainstep.focused()) ?? first;
}

/** The numbers of an element and of all that it lies in. */
export function pathOf(element: Element): number[] {
  const path: number[] = [];
  for (let at: Element | null = element; at; at = plainstep.parentOf(at)) path.push(plainstep.idOf(at));
  return path;
}

/** The facts are those from before the page has answered the gesture. */
export function send(gesture: Gesture, withFacts: boolean): void {
  plainstepGesture(JSON.stringify({ ...gesture, facts: withFacts ? plainstep.factsNow() : "" }));
}
