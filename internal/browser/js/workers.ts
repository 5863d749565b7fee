// The watcher's part that follows the messages which steps post to workers. It asks a worker whether it is idle along
// the same channel, so that the reply comes after all that the worker had to say. The page hears neither.

import { CLOSED, IDLE, PROBE, PROBED, WAITING } from "./channel";

/** A page and a worker that have answered each other this often and this long, with no input, do so for ever. */
const RALLY_TURNS = 3;
const RALLY_MS = 3000;
/** Once a worker is known to do so, it takes less to tell. */
const KNOWN_RALLY_MS = 300;
/** The timers of a worker that has answered are awaited for this long after it was asked. */
const TIMERS_MS = 2000;

interface Peer {
  channel: Worker | MessagePort;
  probe(): void;
  /** A port hears nothing until it is started. */
  started: boolean;
  gone: boolean;
  /** When a step last gave it work, and how often the page has since replied to its replies. */
  askedAt: number;
  turns: number;
  rallies: boolean;
  unanswered: number;
  probing: boolean;
  /** A message has followed the probe, so its reply proves nothing. */
  overtaken: boolean;
  idle: boolean;
  overdue: boolean;
}

type Method = (this: object, ...args: unknown[]) => unknown;

const { apply, construct } = Reflect;
const { Event, Proxy } = self;
const { addEventListener } = EventTarget.prototype;
const now = performance.now.bind(performance);
const dispatch = self.dispatchEvent.bind(self);
const peers = new WeakMap<object, Peer>();
/** The workers that steps have given work. */
const asked = new Set<Peer>();

function meet(owner: object, channel: Worker | MessagePort, post: Method): void {
  const peer: Peer = {
    channel, probe: () => void apply(post, channel, [PROBE]), started: owner === channel, gone: false,
    askedAt: 0, turns: 0, rallies: false, unanswered: 0, probing: false, overtaken: false, idle: false, overdue: false,
  };
  peers.set(channel, peer);
  apply(addEventListener, channel, ["message", (event: MessageEvent) => hear(peer, event)]);
  // An exception in the worker is an ErrorEvent; a plain one says that its script never came.
  apply(addEventListener, owner, ["error", (event: Event) => "message" in event || part(peer)]);
}

function hear(peer: Peer, event: MessageEvent): void {
  const said: unknown = event.data;
  if (said !== IDLE && said !== WAITING && said !== CLOSED) {
    if (peer.unanswered > 0) peer.unanswered--;
    return;
  }
  event.stopImmediatePropagation();
  if (said === CLOSED) return part(peer);
  peer.probing = false;
  peer.idle = !peer.overtaken && (said === IDLE || (peer.unanswered === 0 && now() - peer.askedAt > TIMERS_MS));
  if (peer.idle) dispatch(new Event(PROBED));
}

function part(peer: Peer): void {
  peer.gone = true;
  forget(peer);
}

function forget(peer: Peer): void {
  peer.unanswered = 0;
  asked.delete(peer);
  dispatch(new Event(PROBED));
}

function notePost(peer: Peer): void {
  if (peer.gone) return;
  if (window.event?.target !== peer.channel) {
    peer.askedAt = now();
    peer.turns = 0;
  } else if (!asked.has(peer)) {
    return;
  } else if (++peer.turns > RALLY_TURNS && now() - peer.askedAt > (peer.rallies ? KNOWN_RALLY_MS : RALLY_MS)) {
    peer.rallies = true;
    return forget(peer);
  }
  peer.unanswered++;
  peer.overtaken = true;
  peer.idle = peer.overdue = false;
  asked.add(peer);
}

function after(prototype: object, name: string, note: (peer: Peer) => void): Method {
  const methods = prototype as Record<string, Method>;
  const native = methods[name] as Method;
  methods[name] = function (...args) {
    const result = apply(native, this, args);
    const peer = peers.get(this);
    if (peer) note(peer);
    return result;
  };
  return native;
}

function onConstruct<T extends object>(name: "Worker" | "SharedWorker", note: (made: T) => void): void {
  if (!window[name]) return;
  const watched = new Proxy(window[name], {
    construct(native, args, target) {
      const made = construct(native, args, target) as T;
      note(made);
      return made;
    },
  });
  watched.prototype.constructor = watched;
  Object.assign(window, { [name]: watched });
}

export function watchWorkers(forStep: () => boolean): void {
  const posted = (peer: Peer): void => void (forStep() && notePost(peer));
  const toWorker = after(Worker.prototype, "postMessage", posted);
  const toPort = after(MessagePort.prototype, "postMessage", posted);
  after(Worker.prototype, "terminate", part);
  after(MessagePort.prototype, "close", part);
  after(MessagePort.prototype, "start", (peer) => void (peer.started = true));
  onConstruct<Worker>("Worker", (worker) => meet(worker, worker, toWorker));
  onConstruct<SharedWorker>("SharedWorker", (worker) => meet(worker, worker.port, toPort));
}

const awaited = (peer: Peer, beforeVerdict: boolean): boolean =>
  (peer.started || peer.channel.onmessage !== null) && (!peer.overdue || (beforeVerdict && peer.unanswered > 0));

/** Asks afresh each time, since a worker that was idle may only have been waiting for a request. */
export function probeWorkers(): void {
  for (const peer of asked) {
    peer.idle = false;
    if (peer.probing) continue;
    peer.probing = true;
    peer.overtaken = false;
    peer.probe();
  }
}

/** Counts the workers that are not known to be idle, and those of them that owe an answer. */
export function busyWorkers(beforeVerdict: boolean): [busy: number, owing: number] {
  let busy = 0;
  let owing = 0;
  for (const peer of asked) {
    if (peer.idle || !awaited(peer, beforeVerdict)) continue;
    busy++;
    if (peer.unanswered > 0) owing++;
  }
  return [busy, owing];
}

export function stopWaitingForWorkers(): void {
  for (const peer of asked) peer.overdue = !peer.idle;
}

/** A new gesture closes the account of the workers that had finished, or that were not waited out. */
export function forgetEarlierWorkers(): void {
  for (const peer of asked) if (peer.idle || peer.overdue) forget(peer);
}
