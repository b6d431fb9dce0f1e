// The figures of docs/browser.md. Each is the best of three. PROGRAMS may list more files, as PATH does folders.

import { delimiter, resolve } from "node:path";
import { ROOT, gamesIn, go, launch, read, run } from "./support.js";

const FRAMES = 1500;
const browser = await launch();
const best = async (measure) => Math.min(await measure(), await measure(), await measure());
run("petri web -o front.html");

/** Milliseconds from the start of loading until the canvas has an attribute. */
async function timeUntil(address, attribute) {
  const page = await browser.newPage();
  await page.addInitScript((attribute) => {
    const note = () => (window.reached ??= performance.now());
    new MutationObserver(note).observe(document, { subtree: true, attributeFilter: [attribute] });
  }, attribute);
  await go(page, address);
  const time = await (await page.waitForFunction(() => window.reached, null, { timeout: 0 })).jsonValue();
  await page.close();
  return time;
}

/** Times real speed, as a player has it: with sound and the history for rewinding, and with every frame painted. */
async function speed() {
  const page = await browser.newPage();
  await page.addInitScript(() => (window.requestAnimationFrame = (callback) => ((window.waiting = callback), 1)));
  await go(page, "game.html");
  await page.waitForSelector("canvas[data-played]");
  const cost = await page.evaluate((frames) => {
    const start = performance.now();
    for (let frame = 0; frame < frames; frame++) window.waiting((1000 * frame) / 60);
    return (performance.now() - start) / ((1000 * frames) / 60);
  }, FRAMES);
  await page.close();
  return cost;
}

console.log("| game | page | first frame | speed |\n|---|--:|--:|--:|");
const busy = { "st-life": " --view pixels", "c64-life": " --view pixels" };
const games = gamesIn("front.html").map(({ program }) => `${program.name}${busy[program.name] ?? ""}`.split(" "));
const files = (process.env.PROGRAMS?.split(delimiter) ?? []).map((file) => ["petri", "run", resolve(ROOT, file)]);
for (const words of [...games, ...files]) {
  run([...words, "--save-html", "game.html"]);
  const [size, first, cost] = [read("game.html").length, await best(() => timeUntil("game.html", "data-played")), await best(speed)];
  console.log(`| ${words.join(" ")} | ${Math.round(size / 1000)} KB | ${Math.round(first)} ms | ${(1 / cost).toFixed(1)} × |`);
}
await browser.close();
