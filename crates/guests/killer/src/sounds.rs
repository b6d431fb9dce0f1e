//! What the game sounds like: short and quiet.

use petri_automata::killer::{Game, Landing, Outcome};
use petri_guest::sound::{self, Effect, Instrument, Note, Voice, Wave, track};

const TAP: Instrument = Instrument { wave: Wave::Square, volume: 8, fade: 1 };
const CHIME: Instrument = Instrument { wave: Wave::Square, volume: 11, fade: 2 };

static GROWTH: Effect = Effect { tempo: 3, track: track!(TAP, "- - C3 E3 G3") };
static WIN: Effect = Effect { tempo: 5, track: track!(CHIME, "- - C5 E5 G5 C6 . G5 C6 . . .") };
static LOSS: Effect = Effect { tempo: 9, track: track!(CHIME, "- G3 F#3 F3 E3 . .") };

/// A kill is a tone higher than the one before it in its chain.
pub fn landed(landing: Landing, game: &Game) {
    if landing == Landing::Empty {
        sound::play_note(Voice::First, const { Note::named("G4") }, TAP);
    } else {
        sound::play_note(Voice::First, const { Note::named("G4") }.up(2 * game.chain.min(16) as u8), CHIME);
    }
}

pub fn move_is_over(landing: Landing, game: &Game) {
    match game.outcome {
        Some(Outcome::Won) => sound::play_effect(&WIN),
        Some(Outcome::Lost) => sound::play_effect(&LOSS),
        None if landing == Landing::Empty => sound::play_effect(&GROWTH),
        None => {}
    }
}
