// The page script. It runs in an isolated world of every document, where Go calls what is exported here.

import { listen } from "./guard";

export { aim, aimThroughFrame, holdsStill } from "./aim";
export { blur, fieldAfterClick, fieldState, focus, focusField, selectOptions, setValue } from "./fields";
export { guard, guardVerdict, hasPointer, unguard } from "./guard";
export { jump, outlook, shift } from "./outlook";
export { paint } from "./paint";
export { offerClipboard, pasteText } from "./paste";
export { endPose, pose, reveal } from "./pose";
export { attribute, factsNow, highlight, isLong, look, markup, mayShow, select, viewport } from "./read";
export { adoptRoot, elementOf, idOf, overlook, shadowOf } from "./registry";
export { scrollAround, scrollBox, scrollPage, scrollTo, scrollToOffset } from "./scroll";
export { isAsLastSeen } from "./stillness";
export { evict, itemsUpTo, restoreStorage, saveStorage, wipeTab } from "./storage";
export { elementAt, focused, parentOf } from "./tree";
export { seal } from "./seal";
export { hasChanged, hasSlowTimer, muteSockets, nextChange, nextFrame, stopWaiting, ticking, work } from "./work";

listen();
