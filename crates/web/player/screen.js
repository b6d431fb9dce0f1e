// The canvas, which has the picture's own pixels, and is scaled to its stage.

/** A whole scale is crisper, so it is taken unless it is smaller than this share of the one that fits. */
const LEAST_SHARE = 0.8;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("./machine.js").Machine} machine
 */
export function paint(canvas, machine) {
  const { width, height, pixels } = machine.picture();
  const isResized = canvas.width !== width || canvas.height !== height;
  if (isResized) Object.assign(canvas, { width, height });
  canvas.getContext("2d", { alpha: false })?.putImageData(new ImageData(pixels, width, height), 0, 0);
  if (isResized) fit(canvas);
}

/**
 * Counts in the device's pixels, which need not be the page's.
 * @param {HTMLCanvasElement} canvas
 */
export function fit(canvas) {
  const stage = canvas.parentElement;
  if (!stage) return;
  const [width, height] = [stage.clientWidth * devicePixelRatio, stage.clientHeight * devicePixelRatio];
  const largest = Math.min(width / canvas.width, height / canvas.height);
  const scale = Math.floor(largest) >= LEAST_SHARE * largest ? Math.floor(largest) : largest;
  const onPage = (/** @type {number} */ pixels) => `${Math.floor(pixels) / devicePixelRatio}px`;
  Object.assign(canvas.style, {
    width: onPage(scale * canvas.width),
    height: onPage(scale * canvas.height),
    left: onPage((width - scale * canvas.width) / 2),
    top: onPage((height - scale * canvas.height) / 2),
    // At a small uneven scale, hard edges would make some lines twice as thick as others.
    imageRendering: Number.isInteger(scale) || scale > 2 ? "pixelated" : "auto",
  });
}
