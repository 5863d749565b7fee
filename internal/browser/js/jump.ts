// The watcher's part that says how far the page's time may jump, and makes the jump.

import { advanceClock, untilNextTimer, youngestTimerAge } from "./clock";

type Method = (this: object, ...args: unknown[]) => unknown;

const { apply } = Reflect;
const { WeakRef } = self;
const { addEventListener } = EventTarget.prototype;
let shadowRoots: WeakRef<ShadowRoot>[] = [];
/** How many jobs the browser is doing for the page. They take real time, so a timer must not overtake them. */
let jobs = 0;
let ended = 0;
const playing = new Set<EventTarget | null>();

export function noteShadowRoot(root: ShadowRoot): void {
  shadowRoots[shadowRoots.length] = new WeakRef(root);
}

function wrap(owner: object | undefined, names: string, watch: (result: unknown, self: object) => unknown): void {
  const methods = owner as Record<string, Method | undefined> | undefined;
  for (const name of names.split(" ")) {
    const original = methods?.[name];
    if (!methods || !original) continue;
    methods[name] = function (...args) {
      return watch(apply(original, this, args), this);
    };
  }
}

export const shadowRootCount = (): number => shadowRoots.length;
export const jobsEnded = (): number => ended;

function endJob(): void {
  jobs--;
  ended++;
}

function untilSettled(promise: unknown): unknown {
  jobs++;
  return (promise as Promise<unknown>).finally(endJob);
}

function untilEvent(target: unknown, ...types: string[]): void {
  let over = false;
  const end = (): void => {
    if (!over) endJob();
    over = true;
  };
  jobs++;
  for (const type of types) apply(addEventListener, target, [type, end]);
}

export function watchJobs(): void {
  wrap(self.SubtleCrypto?.prototype, "decrypt deriveBits deriveKey digest encrypt generateKey sign verify", untilSettled);
  wrap(WebAssembly, "compile compileStreaming instantiate instantiateStreaming", untilSettled);
  wrap(Blob.prototype, "arrayBuffer bytes text", untilSettled);
  wrap(self.Cache?.prototype, "match matchAll put delete keys", untilSettled);
  wrap(HTMLImageElement.prototype, "decode", untilSettled);
  wrap(IDBFactory.prototype, "open deleteDatabase", (request) => (untilEvent(request, "success", "error", "blocked"), request));
  wrap(IDBDatabase.prototype, "transaction", (transaction) => (untilEvent(transaction, "complete", "abort"), transaction));
  wrap(FileReader.prototype, "readAsArrayBuffer readAsDataURL readAsText", (_, reader) => untilEvent(reader, "loadend"));
  self.addEventListener("playing", ({ target }) => playing.add(target), true);
}

export function runningAnimations(): Animation[] {
  shadowRoots = shadowRoots.filter((root) => root.deref());
  const roots = [document, ...shadowRoots.flatMap((root) => (root.deref()?.isConnected ? [root.deref() as ShadowRoot] : []))];
  return roots.flatMap((root) => root.getAnimations()).filter((each) => each.playState === "running" && each.timeline === document.timeline && each.playbackRate !== 0);
}

function timeLeft(animation: Animation): number {
  const at = Number(animation.currentTime ?? 0);
  return (animation.playbackRate > 0 ? Number(animation.effect?.getComputedTiming().endTime ?? 0) - at : -at) / animation.playbackRate;
}

/** The numbers of channel.ts's Horizon. No time is left while anything takes real time. */
export function horizon(isAwaited: (timer: string) => boolean): number[] {
  for (const media of playing) if ((media as HTMLMediaElement).paused) playing.delete(media);
  const ages = [youngestTimerAge(() => true), youngestTimerAge((id) => !isAwaited(id))];
  return [jobs > 0 || playing.size > 0 ? 0 : untilNextTimer(), Math.min(...runningAnimations().map(timeLeft)), ...ages];
}

export function jump(ms: number): void {
  for (const animation of runningAnimations()) {
    // Seeking past the end would leave it there, where running stops it at the end.
    animation.currentTime = Number(animation.currentTime ?? 0) + Math.min(ms, timeLeft(animation)) * animation.playbackRate;
  }
  advanceClock(ms);
}
