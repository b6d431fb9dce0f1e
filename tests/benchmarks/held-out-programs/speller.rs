//! A spelling checker reads a badly typed letter, strips endings, and suggests the nearest words it knows.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

use core::cmp::Ordering;

const LONGEST: usize = 12;
/// Sorted words. A digit starts each, and counts the letters that it shares with the one before.
const DICTIONARY: &[u8] =
    b"0a1bout1fter1gain1ll2so1n2d2swer1re2rive1s2k1t0be2cause2en2fore1ox1ring1ut1y0call2n1ome2py2uld0day1e\
    ar2liver1isk1o1rive0each1nd0find2rst1or1riend2om0get1ive1ood0have1elp2re1ope0i1f1n1s1t0know0last2te1\
    etter1ike1ook0machine2ke2y1onth2re1uch0new2xt1o2t2w0of1n2e1pen1r2der1ther1ur2t0page2per2rt2y1lease1o\
    st1rice3nt1ut0read2ply2turn0same1ee2nd1hall2ould1o2me2on1till0take1hank3t2e3m3n3re3y2is1ime1o1wo0und\
    er1p1se0very0wait2nt2s1e2ek2ll2re1hat2en2ich1ill2th1ork2uld1rite0year1ou3r";
const LETTER: &[u8] = b"Dear Sir, thank you for your letter. The printer we ordered last month arrived this week, \
    but the paper and two boxes of disks were not delivered with it. Please send them soon, or return our payment. \
    We are still waiting for replies about the printer, and hope you will be writing shortly.";
/// Each ending, and what it took the place of.
const ENDINGS: [(&[u8], &[u8]); 9] = [
    (b"s", b""),
    (b"es", b""),
    (b"ies", b"y"),
    (b"ed", b""),
    (b"ed", b"e"),
    (b"ing", b""),
    (b"ing", b"e"),
    (b"ly", b""),
    (b"ment", b""),
];

#[derive(Clone, Copy, Default)]
struct Word {
    letters: [u8; LONGEST],
    len: usize,
}

impl Word {
    fn letters(&self) -> &[u8] {
        &self.letters[..self.len]
    }

    fn push(&mut self, letter: u8) {
        if let Some(place) = self.letters.get_mut(self.len) {
            *place = letter;
            self.len += 1;
        }
    }

    fn stem(mut self, ending: &[u8], replaced: &[u8]) -> Option<Self> {
        self.len = self.letters().strip_suffix(ending).filter(|stem| stem.len() > 1)?.len();
        replaced.iter().for_each(|&letter| self.push(letter));
        Some(self)
    }

    /// The fewest letters to add, drop or change, if that is less than the limit.
    fn distance(&self, other: &Self, limit: u8) -> Option<u8> {
        if self.len.abs_diff(other.len) >= limit.into() {
            return None;
        }
        let mut row: [u8; LONGEST] = core::array::from_fn(|column| column as u8 + 1);
        let mut left = 0;
        for (done, &letter) in (0..).zip(self.letters()) {
            let (mut diagonal, mut least) = (done, u8::MAX);
            left = done + 1;
            for (above, &wanted) in row.iter_mut().zip(other.letters()) {
                left = (diagonal + u8::from(letter != wanted)).min(left.min(*above) + 1);
                diagonal = core::mem::replace(above, left);
                least = least.min(left);
            }
            if least >= limit {
                return None;
            }
        }
        (left < limit).then_some(left)
    }
}

struct Reader {
    rest: &'static [u8],
    word: Word,
}

impl Reader {
    fn at(offset: usize) -> Self {
        Self { rest: &DICTIONARY[offset..], word: Word::default() }
    }

    fn advance(&mut self) -> Option<&Word> {
        let (shared, mut rest) = self.rest.split_first()?;
        self.word.len = usize::from(shared - b'0');
        while let [letter @ b'a'..=b'z', after @ ..] = rest {
            self.word.push(*letter);
            rest = after;
        }
        self.rest = rest;
        Some(&self.word)
    }
}

enum Verdict {
    Known,
    Corrected(Word),
    Learnt,
}

struct Checker {
    /// Where the words with each initial begin.
    thumb_index: [Option<usize>; 26],
    learnt: [Word; 8],
    learnt_count: usize,
}

impl Checker {
    fn new() -> Self {
        let mut thumb_index = [None; 26];
        for (offset, pair) in DICTIONARY.windows(2).enumerate() {
            if pair[0] == b'0' {
                thumb_index[usize::from(pair[1] - b'a')] = Some(offset);
            }
        }
        Self { thumb_index, learnt: [Word::default(); 8], learnt_count: 0 }
    }

    fn lists(&self, word: &Word) -> bool {
        let Some(offset) = self.thumb_index[usize::from(word.letters[0] - b'a')] else { return false };
        let mut reader = Reader::at(offset);
        while let Some(entry) = reader.advance() {
            match entry.letters().cmp(word.letters()) {
                Ordering::Less => {}
                Ordering::Equal => return true,
                Ordering::Greater => break,
            }
        }
        false
    }

    fn knows(&self, word: &Word) -> bool {
        self.lists(word)
            || self.learnt.iter().any(|learnt| learnt.letters() == word.letters())
            || ENDINGS.iter().filter_map(|(ending, replaced)| word.stem(ending, replaced)).any(|stem| self.lists(&stem))
    }

    fn check(&mut self, word: &Word) -> Verdict {
        if self.knows(word) {
            return Verdict::Known;
        }
        let (mut reader, mut nearest, mut limit) = (Reader::at(0), None, if word.len > 4 { 3 } else { 2 });
        while limit > 1
            && let Some(entry) = reader.advance()
        {
            if let Some(distance) = word.distance(entry, limit) {
                (nearest, limit) = (Some(*entry), distance);
            }
        }
        if let Some(nearest) = nearest {
            return Verdict::Corrected(nearest);
        }
        self.learnt[self.learnt_count % self.learnt.len()] = *word;
        self.learnt_count += 1;
        Verdict::Learnt
    }
}

fn mistype(text: &[u8], random: &mut Random) -> Word {
    let mut word = Word::default();
    for letter in text.iter().map(u8::to_ascii_lowercase) {
        match random.next() {
            0..2 if word.len > 0 => {}
            2..4 => word.push(b'a' + random.next() % 26),
            4 => [letter; 2].into_iter().for_each(|letter| word.push(letter)),
            _ => word.push(letter),
        }
    }
    word
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut digest, mut checker) = (Random(seed), Digest::new(), Checker::new());
    for text in LETTER.split(|letter| !letter.is_ascii_alphabetic()).filter(|text| !text.is_empty()) {
        let word = mistype(text, &mut random);
        match checker.check(&word) {
            Verdict::Known => digest.add(word.len as u8),
            Verdict::Corrected(better) => better.letters().iter().for_each(|&letter| digest.add(letter)),
            Verdict::Learnt => digest.add(b'?'),
        }
    }
    digest.value()
}
