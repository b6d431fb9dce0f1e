//! The rules of chess: positions are read, their legal moves are listed, and the greediest is played.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

const POSITIONS: [&str; 3] = [
    "r3k2r/pp1n1ppp/2p1b3/3pP3/1b4q1/2N2N2/PPPQ1PPP/R3K2R",
    "8/1P3k2/8/3p4/8/2P1K3/5pp1/7R",
    "6k1/5ppp/8/8/8/1b6/5PPP/4R1K1",
];
const LINES: [i8; 8] = [1, -1, 16, -16, 15, -15, 17, -17];
const JUMPS: [i8; 8] = [14, -14, 18, -18, 31, -31, 33, -33];

#[derive(Clone, Copy, PartialEq)]
enum Side {
    White,
    Black,
}

impl Side {
    fn other(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }

    fn forward(self) -> i8 {
        match self {
            Self::White => 16,
            Self::Black => -16,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Kind {
    const ALL: [Self; 6] = [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];
    const LETTERS: &[u8; 6] = b"PNBRQK";

    fn worth(self) -> u8 {
        [10, 30, 32, 50, 90, 0][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Piece {
    side: Side,
    kind: Kind,
}

/// The rank is in the upper four bits and the file in the lower, so that a step off the board sets a bit of 0x88.
#[derive(Clone, Copy, PartialEq)]
struct Square(u8);

impl Square {
    fn step(self, by: i8) -> Option<Self> {
        let to = self.0.wrapping_add_signed(by);
        (to & 0x88 == 0).then_some(Self(to))
    }

    fn rank(self) -> u8 {
        self.0 >> 4
    }

    fn file(self) -> u8 {
        self.0 & 7
    }
}

#[derive(Clone, Copy)]
struct Move {
    from: Square,
    to: Square,
}

struct Moves {
    items: [Move; 80],
    len: usize,
}

impl Moves {
    fn push(&mut self, from: Square, to: Square) {
        self.items[self.len] = Move { from, to };
        self.len += 1;
    }
}

struct Undo {
    moved: Piece,
    taken: Option<Piece>,
}

struct Board {
    squares: [Option<Piece>; 128],
    kings: [Square; 2],
    turn: Side,
}

impl Board {
    fn read(text: &str) -> Self {
        let mut board = Self { squares: [None; 128], kings: [Square(0); 2], turn: Side::White };
        let mut square = 0x70;
        for letter in text.bytes() {
            match letter {
                b'/' => square -= 24,
                b'1'..=b'8' => square += letter - b'0',
                _ => {
                    let side = if letter.is_ascii_uppercase() { Side::White } else { Side::Black };
                    let index = Kind::LETTERS.iter().position(|&it| it == letter.to_ascii_uppercase()).unwrap();
                    board.put(Square(square), Piece { side, kind: Kind::ALL[index] });
                    square += 1;
                }
            }
        }
        board
    }

    fn at(&self, square: Square) -> Option<Piece> {
        self.squares[usize::from(square.0)]
    }

    fn put(&mut self, square: Square, piece: Piece) {
        self.squares[usize::from(square.0)] = Some(piece);
        if piece.kind == Kind::King {
            self.kings[piece.side as usize] = square;
        }
    }

    fn is_attacked(&self, square: Square, side: Side) -> bool {
        let holds = |by, kind| square.step(by).is_some_and(|from| self.at(from) == Some(Piece { side, kind }));
        if holds(1 - side.forward(), Kind::Pawn)
            || holds(-1 - side.forward(), Kind::Pawn)
            || JUMPS.iter().any(|&by| holds(by, Kind::Knight))
        {
            return true;
        }
        for (index, &by) in LINES.iter().enumerate() {
            let slider = if index < 4 { Kind::Rook } else { Kind::Bishop };
            let (mut from, mut is_near) = (square, true);
            while let Some(next) = from.step(by) {
                if let Some(Piece { side: owner, kind }) = self.at(next) {
                    if owner == side && (kind == slider || kind == Kind::Queen || kind == Kind::King && is_near) {
                        return true;
                    }
                    break;
                }
                (from, is_near) = (next, false);
            }
        }
        false
    }

    fn is_in_check(&self, side: Side) -> bool {
        self.is_attacked(self.kings[side as usize], side.other())
    }

    fn pawn_moves(&self, from: Square, moves: &mut Moves) {
        let forward = self.turn.forward();
        let advance = |from: Square| from.step(forward).filter(|&to| self.at(to).is_none());
        if let Some(to) = advance(from) {
            moves.push(from, to);
            let home = if self.turn == Side::White { 1 } else { 6 };
            if from.rank() == home
                && let Some(to) = advance(to)
            {
                moves.push(from, to);
            }
        }
        for by in [forward - 1, forward + 1] {
            if let Some(to) = from.step(by)
                && self.at(to).is_some_and(|piece| piece.side != self.turn)
            {
                moves.push(from, to);
            }
        }
    }

    /// Castling and taking in passing are left out.
    fn list_moves(&self, moves: &mut Moves) {
        moves.len = 0;
        for from in (0..8).flat_map(|rank| (0..8).map(move |file| Square(rank * 16 + file))) {
            let Some(piece) = self.at(from).filter(|piece| piece.side == self.turn) else { continue };
            let (steps, slides) = match piece.kind {
                Kind::Pawn => {
                    self.pawn_moves(from, moves);
                    continue;
                }
                Kind::Knight => (&JUMPS[..], false),
                Kind::Bishop => (&LINES[4..], true),
                Kind::Rook => (&LINES[..4], true),
                Kind::Queen => (&LINES[..], true),
                Kind::King => (&LINES[..], false),
            };
            for &by in steps {
                let mut square = from;
                while let Some(to) = square.step(by) {
                    let target = self.at(to);
                    if target.is_none_or(|piece| piece.side != self.turn) {
                        moves.push(from, to);
                    }
                    if target.is_some() || !slides {
                        break;
                    }
                    square = to;
                }
            }
        }
    }

    fn play(&mut self, Move { from, to }: Move) -> Undo {
        let undo = Undo { moved: self.squares[usize::from(from.0)].take().unwrap(), taken: self.at(to) };
        let promotes = undo.moved.kind == Kind::Pawn && matches!(to.rank(), 0 | 7);
        self.put(to, if promotes { Piece { kind: Kind::Queen, ..undo.moved } } else { undo.moved });
        undo
    }

    fn take_back(&mut self, Move { from, to }: Move, undo: Undo) {
        self.squares[usize::from(to.0)] = undo.taken;
        self.put(from, undo.moved);
    }

    /// An illegal move has no score.
    fn score(&mut self, candidate: Move) -> Option<u8> {
        let undo = self.play(candidate);
        let score = (!self.is_in_check(self.turn)).then(|| {
            let mut score = 100 + undo.taken.map_or(0, |piece| piece.kind.worth());
            if self.is_attacked(candidate.to, self.turn.other()) {
                score -= undo.moved.kind.worth();
            } else if self.at(candidate.to) != Some(undo.moved) {
                score += 40;
            }
            if self.is_in_check(self.turn.other()) {
                score += 8;
            }
            score
        });
        self.take_back(candidate, undo);
        score
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut digest) = (Random(seed), Digest::new());
    let mut moves = Moves { items: [Move { from: Square(0), to: Square(0) }; 80], len: 0 };
    for position in POSITIONS {
        let mut board = Board::read(position);
        for _ in 0..3 {
            board.list_moves(&mut moves);
            let best = moves.items[..moves.len]
                .iter()
                .filter_map(|&candidate| Some((board.score(candidate)? + random.next() / 64, candidate)))
                .max_by_key(|&(score, _)| score);
            let Some((score, chosen)) = best else {
                digest.add(if board.is_in_check(board.turn) { b'#' } else { b'=' });
                break;
            };
            let undo = board.play(chosen);
            board.turn = board.turn.other();
            digest.add(Kind::LETTERS[undo.moved.kind as usize]);
            if undo.taken.is_some() {
                digest.add(b'x');
            }
            digest.add(b'a' + chosen.to.file());
            digest.add(b'1' + chosen.to.rank());
            digest.add(score);
        }
    }
    digest.value()
}
