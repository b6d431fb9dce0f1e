// Puts the page together, and starts what its address asks for.

import { byId, describeError } from "./dom.js";
import { Front } from "./front.js";
import { Keyboard } from "./keyboard.js";
import { Machine } from "./machine.js";
import { followPointer } from "./mouse.js";
import { Player } from "./player.js";
import { addToolbar } from "./toolbar.js";
import { addTouchJoystick, addTouchKeyboard } from "./touch.js";

/** Half an hour of the guest's time, as for a headless run that names no end. */
const MOST_FRAMES = 100_000;

async function main() {
  /** @type {{ isFront: boolean, games: import("./machine.js").Game[] }} */
  const { isFront, games } = JSON.parse(byId("contents", HTMLScriptElement).text);
  const machine = await Machine.unpack(byId("module", HTMLScriptElement).text);
  const player = new Player(machine);
  const front = isFront ? new Front(machine, player, games) : undefined;
  new Keyboard(player);
  followPointer(player.canvas, (request) => player.send(request));
  addTouchJoystick(player.joysticks);
  addTouchKeyboard((request) => player.send(request));
  addToolbar(player);

  const followAddress = () => {
    const wishes = new URLSearchParams(location.hash.slice(1));
    const game = front ? games.find(({ program }) => program.name === wishes.get("game")) : games[0];
    const frames = Number.parseInt(wishes.get("frames") ?? "", 10);
    if (!game) front?.show();
    else if (frames >= 0) player.showFrame(game, Math.min(frames, MOST_FRAMES));
    else player.play(game, game.program.name);
  };
  addEventListener("hashchange", followAddress);
  followAddress();
}

main().catch((error) => document.body.replaceChildren(describeError(error)));
