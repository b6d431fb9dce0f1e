// A page shows and sounds what the command line does.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Machine } from "../player/machine.js";
import { ROOT, assemble, assertShows, gamesIn, launch, makeDisk, open, read, run } from "./support.js";

const browser = await launch();
after(() => browser.close());
run("petri web -o front.html");
const games = gamesIn("front.html");

async function assertFrame(t, address, command) {
  const page = await open(browser, t, `${address}frames=200`);
  await page.waitForSelector("canvas[data-frames='200']");
  run(`${command} --headless --frames 200 --screenshot native.png`);
  await assertShows(page, "native.png");
  assert.equal(await page.locator("canvas").count(), 1);
}

test("the front page has every launcher's game", () => {
  const launchers = readdirSync(join(ROOT, "crates/petri/src/bin")).filter((file) => file !== "petri.rs");
  assert.deepEqual(games.map((game) => `${game.program.name}.rs`).sort(), launchers.sort());
});

for (const { name, bytes } of games.map((game) => game.program)) {
  test(`${name} shows the native frame, in a page of under 1.5 MB plus its program`, async (t) => {
    run(`${name} --save-html game.html`);
    assert.ok(read("game.html").length < 1_500_000 + atob(bytes).length);
    await assertFrame(t, "game.html#", name);
    await assertFrame(t, `front.html#game=${name}&`, name);
  });
}

test("a disk shows the native frame, on the machine that the options describe", async (t) => {
  run("c64-line --seed 3 --cells random --save-prg line.prg");
  makeDisk("line.d64", "line.prg");
  run("petri run line.d64 --ntsc --save-html disk.html");
  await assertFrame(t, "disk.html#", "petri run line.d64 --ntsc");
});

test("a module that is built afresh gives the native sound and picture size", async () => {
  const machine = await Machine.unpack(readFileSync(process.env.FRESH_MODULE).toString("base64"));
  assemble("tone");
  const tone = { program: { name: "tone.prg", bytes: read("tone.prg").toString("base64") } };
  for (const [game, command] of [[tone, "petri run tone.prg"], ...games.map((game) => [game, game.program.name])]) {
    run(`${command} --headless --frames 150 --record none.txt --wav native.wav --screenshot native.png`);
    machine.start(game, "scripted");
    const samples = Int16Array.from(machine.advance({ run: 150 }).samples, (sample) => sample * 32768);
    assert.ok(Buffer.from(samples.buffer).equals(read("native.wav").subarray(44)), command);
    assert.equal(machine.picture().width, read("native.png").readUInt32BE(16));
  }
});
