// The browser's storage, as one game has it.

export class Store {
  #key;
  #complain;
  #isSpared = false;

  /**
   * @param {string} game what tells it from the others of this page
   * @param {(text: string) => void} complain
   */
  constructor(game, complain) {
    // All the pages of a site share one storage, and so do all those in files.
    this.#key = `petri:${location.pathname.replace(/\/index\.html$/, "/")}:${game}`;
    this.#complain = complain;
  }

  /** Says at once if nothing can be saved, before anyone has played for a score. */
  read() {
    try {
      const saved = localStorage.getItem(this.#key);
      localStorage.setItem("petri", "");
      localStorage.removeItem("petri");
      return saved;
    } catch {
      this.spare("this browser gives the page no storage");
      return null;
    }
  }

  /**
   * Leaves what is there as it is.
   * @param {string} why
   */
  spare(why) {
    this.#isSpared = true;
    this.#complain(`The game cannot save: ${why}.`);
  }

  /** @param {() => string | null} newlySaved */
  update(newlySaved) {
    if (this.#isSpared) return;
    try {
      const saved = newlySaved();
      if (saved !== null) localStorage.setItem(this.#key, saved);
    } catch {
      this.#complain("The game cannot save: the browser's storage is full.");
    }
  }
}
