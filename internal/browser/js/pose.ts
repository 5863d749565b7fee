// Holding a document still for its picture.

import { GONE } from "./aim";
import { elementOf, shadowOf } from "./registry";
import { forgetLook } from "./stillness";
import { focused } from "./tree";
import { nextFrame } from "./work";

/** What `endPose` must do. */
let undo: (() => void)[] = [];

function rootsFrom(root: Document | ShadowRoot): (Document | ShadowRoot)[] {
  const shadows = [...root.querySelectorAll("*")].flatMap((element) => shadowOf(element) ?? []);
  return [root, ...shadows.flatMap(rootsFrom)];
}

/** An animation is shown at its end. One that has none is taken off its element, which tells the page nothing. */
function stop(animation: Animation): void {
  const { playbackRate, playState, timeline, effect } = animation;
  if (playState !== "running" || playbackRate === 0 || timeline !== document.timeline || !(effect instanceof KeyframeEffect)) return;
  if (effect.getComputedTiming().endTime !== Infinity) return animation.finish();
  // If it were only paused, it would keep a layer of its own, which is not always drawn outside the window.
  const { target } = effect;
  effect.target = null;
  undo.push(() => (effect.target = target));
}

/** A load that has begun goes on, so the attribute is put back at once. */
function loadNow(image: HTMLImageElement): void {
  if (image.complete || image.loading !== "lazy") return;
  image.loading = "eager";
  image.loading = "lazy";
}

/** Stops animations, hides the caret and loads lazy images. It returns what is still on its way, or "". */
export async function pose(): Promise<string> {
  const roots = rootsFrom(document);
  for (const root of roots) root.getAnimations().forEach(stop);
  const noCaret = focused()?.animate({ caretColor: ["transparent", "transparent"] }, { fill: "both" });
  undo.push(() => noCaret?.cancel());
  const images = roots.flatMap((root) => [...root.querySelectorAll("img")]).filter((image) => image.checkVisibility());
  images.forEach(loadNow);
  await nextFrame();
  forgetLook();
  if (document.fonts.status === "loading") return "a font";
  const awaited = images.find((image) => !image.complete);
  if (awaited) return awaited.currentSrc || awaited.src || "an image";
  // A broken image is pictured as it is.
  await Promise.allSettled(images.filter((image) => image.decoding === "async").map((image) => image.decode()));
  return "";
}

export function endPose(): void {
  for (const each of undo) each();
  undo = [];
}

/** Scrolls to an element unless all of it shows. */
export async function reveal(id: number): Promise<string> {
  const element = elementOf(id) as (Element & { scrollIntoViewIfNeeded(): void }) | undefined;
  if (!element) return GONE;
  element.scrollIntoViewIfNeeded();
  await nextFrame();
  return "";
}
