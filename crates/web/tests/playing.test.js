// The player, in the hands of someone with a mouse, keys, a gamepad or fingers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  PHONE, ROOT, assemble, assertShows, launch, open, placeOf, played, run, saveCanvas, waitForBorder, waitFrames,
} from "./support.js";

const browser = await launch();
after(() => browser.close());
for (const name of ["stick", "tone"]) {
  assemble(name);
  run(`petri run ${name}.prg --save-html ${name}.html`);
}
run("st-killer --seed 1 --save-html killer.html");
const [UP, DOWN, LEFT, RIGHT, FIRE] = [1, 2, 3, 4, 5];

/** Lets a test be the display: `show(hertz, seconds)` gives the page that many of its frames. */
function takeOverDisplay() {
  let [waiting, now] = [undefined, 0];
  window.requestAnimationFrame = (callback) => ((waiting = callback), 1);
  window.cancelAnimationFrame = () => (waiting = undefined);
  window.show = (hertz, seconds) => {
    for (let frame = 0; frame < hertz * seconds && waiting; frame++) {
      const callback = waiting;
      waiting = undefined;
      callback((now += 1000 / hertz));
    }
  };
}
const show = (page, hertz, seconds) => page.evaluate(([hertz, seconds]) => window.show(hertz, seconds), [hertz, seconds]);

test("Killer is won with real clicks, and has the score after a reload", async (t) => {
  const page = await open(browser, t, "killer.html", { prepare: takeOverDisplay });
  await page.waitForSelector("canvas[data-played]");
  const scenario = readFileSync(join(ROOT, "tests/scenarios/killer/won.petri"), "utf8");
  const golden = (name) => join(ROOT, "tests/scenarios/killer", name);
  const click = async (x, y) => {
    await page.mouse.click(...(await placeOf(page, x, y)));
    await show(page, 10, 0.3);
  };
  for (const [command, ...words] of scenario.split("\n").map((line) => line.split(" "))) {
    if (command === "click") await click(...words.map(Number));
    if (command === "type") await page.keyboard.type(JSON.parse(words[0]));
    if (command === "settle") await show(page, 10, 4);
    if (command === "expect") await assertShows(page, golden(words[0]));
  }

  const scoresAfterReload = async (name) => {
    await page.reload();
    await page.waitForSelector("canvas[data-played]");
    await show(page, 10, 2);
    await click(155, 224);
    await show(page, 10, 3);
    await page.keyboard.press("s");
    await show(page, 10, 2);
    await saveCanvas(page, name);
  };
  await scoresAfterReload("with.png");
  const saved = await page.evaluate(() => JSON.parse(Object.values(localStorage)[0]));
  assert.match(atob(saved.files.find(({ path }) => path[0] === "KILLER.DAT").bytes), /KILLER..ADA/s);
  await page.evaluate(() => localStorage.clear());
  await scoresAfterReload("without.png");
  run("petri compare with.png without.png", 1);
});

test("keys steer, and type in any layout", async (t) => {
  const page = await open(browser, t, "stick.html");
  await waitForBorder(page, 0);
  for (const [key, colour] of [["ArrowUp", UP], ["ArrowDown", DOWN], ["ArrowLeft", LEFT], ["ControlRight", FIRE]]) {
    await page.keyboard.down(key);
    await waitForBorder(page, colour);
    await page.keyboard.up(key);
    await waitForBorder(page, 0);
  }
  // A French A, a French 3, which needs Shift, and a Russian key in the place of F.
  for (const [event, colour] of [[{ key: "a", code: "KeyQ" }, 1], [{ key: "3", code: "Digit3", shiftKey: true }, 3], [{ key: "а", code: "KeyF" }, 6]]) {
    await page.evaluate((event) => ["keydown", "keyup"].forEach((type) => dispatchEvent(new KeyboardEvent(type, event))), event);
    await waitForBorder(page, colour);
  }
});

test("a gamepad steers", async (t) => {
  const prepare = () => (navigator.getGamepads = () => [null, window.pad]);
  const page = await open(browser, t, "stick.html", { prepare });
  await page.evaluate(() => (window.pad = { connected: true, axes: [0.9, 0.1], buttons: [] }));
  await waitForBorder(page, RIGHT);
  await page.evaluate(() => (window.pad = { connected: true, axes: [0.1, 0.1], buttons: [{ pressed: true }] }));
  await waitForBorder(page, FIRE);
});

test("on a phone, fingers steer, fire and type", async (t) => {
  const page = await open(browser, t, "stick.html", PHONE);
  const device = await page.context().newCDPSession(page);
  const touch = async (type, selector, across, down) => {
    const box = selector && (await page.locator(selector).boundingBox());
    const touchPoints = box ? [{ x: box.x + across * box.width, y: box.y + down * box.height }] : [];
    await device.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
  await waitForBorder(page, 0);
  await touch("touchStart", "#stick", 0.1, 0.5);
  await waitForBorder(page, LEFT);
  await touch("touchMove", "#stick", 0.5, 0.95);
  await waitForBorder(page, DOWN);
  await touch("touchEnd");
  await touch("touchStart", "#fire", 0.5, 0.5);
  await waitForBorder(page, FIRE);
  await touch("touchEnd");
  await page.getByRole("button", { name: "Keyboard" }).tap();
  await page.getByRole("button", { name: "G", exact: true }).tap();
  await waitForBorder(page, 7);
});

test("on a phone, a tap is a click", async (t) => {
  const page = await open(browser, t, "killer.html", { ...PHONE, prepare: takeOverDisplay });
  await page.waitForSelector("canvas[data-played]");
  await show(page, 10, 2);
  await page.touchscreen.tap(...(await placeOf(page, 155, 224)));
  await show(page, 10, 4);
  await assertShows(page, join(ROOT, "tests/scenarios/killer/won-start.png"));
});

test("sound joins at the first key with the right tone, in pieces that meet, until it is muted", async (t) => {
  const prepare = () => {
    const { connect } = AudioNode.prototype;
    const { start } = AudioBufferSourceNode.prototype;
    window.pieces = [];
    AudioNode.prototype.connect = function (destination) {
      connect.call(this, (window.analyser ??= new AnalyserNode(this.context, { fftSize: 16384, smoothingTimeConstant: 0 })));
      return connect.call(this, destination);
    };
    AudioBufferSourceNode.prototype.start = function (when) {
      window.pieces.push({ start: Math.round(when * 48000), length: this.buffer.length, now: this.context.currentTime * 48000 });
      start.call(this, when);
    };
    window.loudest = () => {
      const levels = new Float32Array(8192);
      window.analyser?.getFloatFrequencyData(levels);
      const peak = Math.max(...levels);
      return peak > -60 ? (levels.indexOf(peak) * 48000) / 16384 : 0;
    };
  };
  const page = await open(browser, t, "tone.html", { prepare });
  await waitFrames(page, 5);
  assert.equal(await page.evaluate(() => window.pieces.length), 0);
  await page.keyboard.press("x");
  await page.waitForFunction(() => Math.abs(window.loudest() - 440) < 4.4);
  await waitFrames(page, 50);
  await page.getByRole("button", { name: "Mute" }).click();
  await page.waitForFunction(() => window.loudest() === 0);
  // A host that is busy may be late. Any piece that is in time must follow on.
  const pieces = await page.evaluate(() => window.pieces);
  const joints = pieces.slice(1).map((piece, before) => ({ ...piece, due: pieces[before].start + pieces[before].length }));
  const timely = joints.filter(({ due, now }) => due > now + 1024);
  assert.ok(timely.length > 5 && timely.every(({ start, due }) => start === due));
});

test("a machine keeps its own rate on any display, and rests in a hidden tab", async (t) => {
  const page = await open(browser, t, "stick.html", { prepare: takeOverDisplay });
  await page.waitForSelector("canvas[data-played]");
  await show(page, 60, 0.1);
  for (const hertz of [60, 144]) {
    const before = await played(page);
    await show(page, hertz, 8);
    assert.ok(Math.abs((await played(page)) - before - 8 * 50.125) <= 1, `${hertz} Hz`);
  }
  const before = await played(page);
  await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }).dispatchEvent(new Event("visibilitychange")));
  await show(page, 60, 1);
  assert.equal(await played(page), before);
});

test("the buttons are reached by Tab, and pause, rewind, reset and take a screenshot", async (t) => {
  const page = await open(browser, t, "stick.html");
  await waitFrames(page, 30);
  await page.keyboard.press("f");
  await waitForBorder(page, 6);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  const paused = await played(page);
  await page.waitForTimeout(200);
  assert.equal(await played(page), paused);

  const [picture] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Screenshot" }).click()]);
  assert.equal(picture.suggestedFilename(), "stick.png");
  await assertShows(page, await picture.path());

  await page.getByRole("button", { name: "Rewind" }).focus();
  await page.keyboard.down(" ");
  await waitForBorder(page, 0);
  await page.keyboard.up(" ");
  assert.ok((await played(page)) < paused);

  await page.getByRole("button", { name: "Pause", pressed: true }).click();
  await page.keyboard.press("g");
  await waitForBorder(page, 7);
  await page.getByRole("button", { name: "Reset" }).click();
  await waitForBorder(page, 0);
  await page.getByRole("button", { name: "Full screen" }).click();
  await page.waitForFunction(() => document.fullscreenElement);
});
