// The slider between a picture and its baseline.
"use strict";
{
  const wipeTo = (wipe, percent) => {
    const slider = wipe.querySelector("input");
    slider.value = percent;
    wipe.style.setProperty("--wipe", `${slider.value}%`);
  };

  document.addEventListener("input", ({ target }) => {
    if (target.matches(".ps .wipe input")) wipeTo(target.closest(".wipe"), target.value);
  });

  const drag = ({ target, buttons, clientX }) => {
    const layers = buttons === 1 && target.closest?.(".ps .wipe .layers");
    if (!layers) return;
    const { left, width } = layers.getBoundingClientRect();
    wipeTo(layers.closest(".wipe"), (100 * (clientX - left)) / width);
  };
  document.addEventListener("pointerdown", drag);
  document.addEventListener("pointermove", drag);

  // Pictures of two widths must shrink alike, or they would not line up.
  const scaleAlike = ({ target }) => {
    const pair = [...(target.closest?.(".ps .wipe")?.querySelectorAll("img") ?? [])];
    const widest = Math.max(...pair.map((image) => image.naturalWidth));
    for (const image of pair) if (image.naturalWidth > 0) image.style.setProperty("--share", `${(100 * image.naturalWidth) / widest}%`);
  };
  document.addEventListener("load", scaleAlike, true);
  for (const target of document.querySelectorAll(".ps .wipe")) scaleAlike({ target });
}
