// What guests save, and what players bring.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assemble, assertShows, go, launch, makeDisk, open, path, read, run, waitForBorder, waitFrames, write } from "./support.js";

const browser = await launch();
after(() => browser.close());
assemble("counter");
assemble("stick");
makeDisk("counter.d64", "counter.prg");
run("petri run counter.d64 --save-html disk.html");
run("petri run counter.prg --save-html alone.html");
run("petri web -o front.html");

test("a disk or a folder keeps what is saved over a reload, apart for each game", async (t) => {
  const page = await open(browser, t, "disk.html");
  write("twin.html", read("disk.html"));
  for (const [name, count] of [["disk", 2], ["twin", 1], ["alone", 1], ["disk", 3], ["alone", 2]]) {
    await waitFrames(page, 150);
    await go(page, `${name}.html`);
    await waitForBorder(page, count);
  }
});

test("what a later version has saved is left as it is", async (t) => {
  const page = await open(browser, t, "disk.html");
  await page.waitForFunction(() => Object.keys(localStorage).length === 1);
  await waitForBorder(page, 1);
  await page.getByRole("button", { name: "Pause" }).click();
  await page.evaluate(() => localStorage.setItem(localStorage.key(0), '{"version":2}'));
  await page.reload();
  await page.getByRole("status").getByText("cannot save").waitFor();
  await waitForBorder(page, 1);
  await page.getByRole("button", { name: "Pause" }).click();
  assert.deepEqual(await page.evaluate(() => Object.values(localStorage)), ['{"version":2}']);
});

test("without storage a game plays, and says that it cannot save", async (t) => {
  const prepare = () => Object.defineProperty(window, "localStorage", { get: () => { throw new Error("denied"); } });
  const page = await open(browser, t, "disk.html", { prepare });
  await page.getByRole("status").getByText("cannot save").waitFor();
  await waitForBorder(page, 1);
});

test("a file that cannot run, or crashes, gets the command line's words", async (t) => {
  const page = await open(browser, t, "front.html");
  write("short.d64", read("counter.d64").subarray(0, 1000));
  write("notes.txt", "hello");
  write("empty.prg", "");
  for (const name of ["short.d64", "notes.txt", "empty.prg"]) {
    await page.setInputFiles("#chooser", path(name));
    await page.getByText(name).waitFor();
    assert.equal(await page.textContent("#refusal"), run(`petri run ${name} --headless`, 2));
  }
  write("jam.prg", Buffer.from([0x00, 0xc0, 0xea, 0x02]));
  await page.setInputFiles("#chooser", path("jam.prg"));
  await page.getByText("has failed").waitFor();
  assert.equal(await page.textContent("#report"), run("petri run jam.prg --headless", 3));
});

test("a dropped file plays, and its recording gives the same picture on the command line", async (t) => {
  const page = await open(browser, t, "front.html");
  await page.getByRole("link", { name: "st-killer" }).waitFor();
  await page.evaluate((bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "stick.prg"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, [...read("stick.prg")]);
  await page.getByRole("button", { name: "Record" }).click();
  await page.keyboard.press("f");
  await waitForBorder(page, 6);
  await page.getByRole("button", { name: "Pause" }).click();
  const [script] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Record" }).click()]);
  run(["petri", "run", "stick.prg", "--headless", "--script", await script.path(), "--screenshot", "replayed.png"]);
  await assertShows(page, "replayed.png");
});

test("a name stays text", async (t) => {
  const name = "<!--<script><img src=x onerror=alert(1)>&amp;{script}.prg";
  write(name, read("stick.prg"));
  run(["petri", "run", name, "--save-html", "odd.html"]);
  for (const address of ["odd.html", "front.html"]) {
    const page = await open(browser, t, address);
    await page.locator("canvas[data-played], #games a").first().waitFor();
    if (address === "front.html") await page.setInputFiles("#chooser", path(name));
    await waitForBorder(page, 0);
    assert.deepEqual([await page.title(), await page.textContent("#title")], [name, name]);
  }
});

test("a page that is built from source has the files that were added", async (t) => {
  write("level.dat", "forty-two");
  write("reader.rs", `#![no_std]
    #![no_main]
    petri_guest::entry!(main);
    fn main() {
      panic!("{:?}", petri_guest::fs::load("level.dat", &mut [0; 20]).map(|bytes| bytes.len()));
    }`);
  for (const machine of ["st", "c64"]) {
    run(`petri build reader.rs --machine ${machine} --add level.dat -o index.html`);
    const page = await open(browser, t, "index.html");
    await page.getByText("Ok(9)").waitFor();
    assert.equal(await page.title(), "reader");
  }
});

test("a page takes no ROM of the user's", () => {
  write("characters.bin", Buffer.alloc(4096));
  assert.match(run("petri run stick.prg --chargen characters.bin --save-html rom.html", 2), /--save-html takes no ROM/);
});
