// Sound, as pieces that follow each other to the sample.
//
// The display and the sound device have different clocks. Nothing is resampled for that: the player makes frames a
// little shorter or longer, so that a steady reserve is left whenever the next piece arrives.

import { SAMPLE_RATE } from "./machine.js";

/** What a piece may be late by without a gap, in samples: a frame of the guest's, and two of the display's. */
const RESERVE = 0.055 * SAMPLE_RATE;
/** The reserve is averaged over this many pieces. */
const SMOOTHING = 32;
/** With no reserve at all, frames are this much shorter. */
const MOST_STRETCH = 0.02;

export class Speaker {
  /** @type {AudioContext | undefined} */
  #context;
  /** The sample of the device's time at which the next piece starts. */
  #next = 0;
  #surplus = 0;
  isMuted = false;

  /** Browsers allow this only once the player has done something. */
  join() {
    this.#context ??= new AudioContext({ sampleRate: SAMPLE_RATE });
    if (this.#context.state !== "running") this.#context.resume();
  }

  /** Lets the device sleep, until the next sound. */
  rest() {
    this.#context?.suspend();
    this.#surplus = 0;
  }

  wake() {
    this.#context?.resume();
  }

  /** How much longer than its true time a frame should take. */
  get stretch() {
    return 1 + MOST_STRETCH * Math.max(-1, Math.min(1, this.#surplus / RESERVE));
  }

  /** @param {Float32Array<ArrayBuffer>} samples */
  play(samples) {
    const context = this.#context;
    if (!samples.length) return;
    if (this.isMuted || context?.state !== "running") {
      this.#surplus = 0;
      return;
    }
    const now = Math.ceil(context.currentTime * SAMPLE_RATE);
    if (this.#next <= now) [this.#next, this.#surplus] = [now + RESERVE, 0];
    // After a hold-up of the device, more would only be delay.
    if (this.#next > now + 4 * RESERVE) return;
    this.#surplus += (this.#next - now - RESERVE - this.#surplus) / SMOOTHING;

    const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
    buffer.copyToChannel(samples, 0);
    const piece = new AudioBufferSourceNode(context, { buffer });
    piece.connect(context.destination);
    piece.start(this.#next / SAMPLE_RATE);
    this.#next += samples.length;
  }
}
