// Lets exploring click on a page that talks over a WebSocket, without the click's message reaching the server.

let muted = false;
let withheld = 0;

/** isWork tells a message that input caused from a heartbeat. */
export function watchSockets(isWork: () => boolean): void {
  const { apply } = Reflect;
  for (const kind of [WebSocket, ...("RTCDataChannel" in self ? [RTCDataChannel] : [])]) {
    const { send } = kind.prototype;
    kind.prototype.send = function (this: unknown, ...args: unknown[]): void {
      if (!muted) apply(send, this, args);
      else if (isWork()) withheld++;
    };
  }
}

/** Returns how many messages were withheld since the last call. */
export function setMuted(mute: boolean): number {
  const count = withheld;
  muted = mute;
  withheld = 0;
  return count;
}
