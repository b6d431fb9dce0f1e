// The real pointer, or a finger, as the ST's mouse.

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("./joystick.js").Send} send
 */
export function followPointer(canvas, send) {
  let buttonsDown = 0;
  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (!event.isPrimary || document.body.dataset.machine !== "st") return;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const place = [((event.clientX - left) * canvas.width) / width, ((event.clientY - top) * canvas.height) / height];
    if (event.type !== "pointercancel") send({ point: place.map(Math.floor) });
    // A second button that goes down makes only a move.
    for (const bit of [1, 2].filter((bit) => (event.buttons ^ buttonsDown) & bit)) {
      send({ button: { isLeft: bit === 1, down: (event.buttons & bit) !== 0 } });
    }
    buttonsDown = event.buttons;
  };
  canvas.addEventListener("pointerdown", (event) => {
    // A drag goes on outside the picture.
    canvas.setPointerCapture(event.pointerId);
    follow(event);
  });
  canvas.addEventListener("pointermove", follow);
  canvas.addEventListener("pointerup", follow);
  canvas.addEventListener("pointercancel", follow);
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType === "mouse" && document.body.dataset.machine === "st") send("leave");
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}
