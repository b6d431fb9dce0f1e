//! A chase through a maze of dots, by four ghosts that each aim at a square of their own.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

const WIDTH: usize = 19;
const HEIGHT: usize = 13;
const PLAN: [&[u8; WIDTH]; HEIGHT] = [
    b"###################",
    b"#o.......#.......o#",
    b"#.##.###.#.###.##.#",
    b"#.................#",
    b"#.##.#.#####.#.##.#",
    b"#....#...#...#....#",
    b"####.###   ###.####",
    b"    .... # ....    ",
    b"####.#.#####.#.####",
    b"#........ ........#",
    b"#.##.###.#.###.##.#",
    b"#o.......#.......o#",
    b"###################",
];
const DEN: Square = Square { x: 9, y: 6 };
const START: Square = Square { x: 9, y: 9 };
const CORNERS: [Square; 4] =
    [Square { x: 18, y: 0 }, Square { x: 0, y: 0 }, Square { x: 18, y: 12 }, Square { x: 0, y: 12 }];

#[derive(Clone, Copy, PartialEq)]
enum Tile {
    Floor,
    Dot,
    Pill,
    Wall,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Up,
    Left,
    Down,
    Right,
}

impl Direction {
    const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];

    fn reverse(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Left => Self::Right,
            Self::Down => Self::Up,
            Self::Right => Self::Left,
        }
    }

    fn offset(self) -> (i8, i8) {
        match self {
            Self::Up => (0, -1),
            Self::Left => (-1, 0),
            Self::Down => (0, 1),
            Self::Right => (1, 0),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Square {
    x: i8,
    y: i8,
}

impl Square {
    /// The tunnel leads round to the other side.
    fn next(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        let x = match self.x + dx {
            -1 => WIDTH as i8 - 1,
            x if x == WIDTH as i8 => 0,
            x => x,
        };
        Self { x, y: self.y + dy }
    }

    fn distance(self, other: Self) -> u8 {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y)
    }
}

#[derive(Clone, Copy)]
struct Walker {
    square: Square,
    direction: Direction,
    progress: u8,
}

impl Walker {
    fn new(square: Square) -> Self {
        Self { square, direction: Direction::Left, progress: 0 }
    }

    /// Returns whether it came to a new square.
    fn walk(&mut self, speed: u8) -> bool {
        let arrived;
        (self.progress, arrived) = self.progress.overflowing_add(speed);
        if arrived {
            self.square = self.square.next(self.direction);
        }
        arrived
    }

    fn sprite(&self) -> [u8; 2] {
        let ((dx, dy), pixels) = (self.direction.offset(), (self.progress / 32) as i8);
        [
            (self.square.x as u8 * 8).wrapping_add_signed(dx * pixels),
            (self.square.y as u8 * 8).wrapping_add_signed(dy * pixels),
        ]
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mood {
    Waiting(u8),
    Hunting,
    Frightened(u8),
    Eaten,
}

struct Ghost {
    walker: Walker,
    mood: Mood,
}

fn new_ghosts() -> [Ghost; 4] {
    [0, 10, 20, 30].map(|delay| Ghost { walker: Walker::new(DEN), mood: Mood::Waiting(delay) })
}

struct Maze([[Tile; WIDTH]; HEIGHT]);

impl Maze {
    fn tile(&self, square: Square) -> Tile {
        self.0[square.y as usize][square.x as usize]
    }

    /// The cheapest way on. Nobody turns back.
    fn choose(&self, walker: &Walker, mut cost: impl FnMut(Square) -> u8) -> Direction {
        let back = walker.direction.reverse();
        Direction::ALL
            .into_iter()
            .filter(|&direction| direction != back)
            .map(|direction| (direction, walker.square.next(direction)))
            .filter(|&(_, square)| self.tile(square) != Tile::Wall)
            .min_by_key(|&(_, square)| cost(square))
            .map_or(back, |(direction, _)| direction)
    }
}

struct Game {
    maze: Maze,
    hero: Walker,
    ghosts: [Ghost; 4],
    score: u16,
    bounty: u16,
    deaths: u8,
    random: Random,
}

impl Game {
    fn move_hero(&mut self) {
        if !self.hero.walk(100) {
            return;
        }
        let Square { x, y } = self.hero.square;
        match core::mem::replace(&mut self.maze.0[y as usize][x as usize], Tile::Floor) {
            Tile::Dot => self.score += 1,
            Tile::Pill => {
                self.score += 5;
                self.bounty = 20;
                for ghost in self.ghosts.iter_mut().filter(|ghost| ghost.mood == Mood::Hunting) {
                    ghost.mood = Mood::Frightened(80);
                }
            }
            Tile::Floor | Tile::Wall => {}
        }
        self.hero.direction = self.maze.choose(&self.hero, |square| {
            let hunters = self.ghosts.iter().filter(|ghost| ghost.mood == Mood::Hunting);
            let danger: u8 = hunters.map(|ghost| 5_u8.saturating_sub(ghost.walker.square.distance(square))).sum();
            danger * 8 + if self.maze.tile(square) == Tile::Floor { 6 } else { 0 } + self.random.next() / 64
        });
    }

    fn target(&self, index: usize, scatter: bool) -> Square {
        let (hero, (dx, dy)) = (self.hero.square, self.hero.direction.offset());
        match index {
            _ if scatter => CORNERS[index],
            0 => hero,
            1 => Square { x: hero.x + 4 * dx, y: hero.y + 4 * dy },
            2 => {
                let leader = self.ghosts[0].walker.square;
                Square { x: 2 * hero.x - leader.x, y: 2 * hero.y - leader.y }
            }
            _ if self.ghosts[index].walker.square.distance(hero) > 6 => hero,
            _ => CORNERS[index],
        }
    }

    fn move_ghost(&mut self, index: usize, scatter: bool) {
        let ghost = &mut self.ghosts[index];
        let speed;
        (ghost.mood, speed) = match ghost.mood {
            Mood::Waiting(0) | Mood::Frightened(0) | Mood::Hunting => (Mood::Hunting, 90),
            Mood::Waiting(left) => (Mood::Waiting(left - 1), 0),
            Mood::Frightened(left) => (Mood::Frightened(left - 1), 50),
            Mood::Eaten => (Mood::Eaten, 200),
        };
        if !ghost.walker.walk(speed) {
            return;
        }
        if ghost.mood == Mood::Eaten && ghost.walker.square == DEN {
            ghost.mood = Mood::Waiting(15);
        }
        let target = match ghost.mood {
            Mood::Eaten => DEN,
            Mood::Frightened(_) => CORNERS[usize::from(self.random.next() / 64)],
            _ => self.target(index, scatter),
        };
        let walker = &mut self.ghosts[index].walker;
        walker.direction = self.maze.choose(walker, |square| square.distance(target));
    }

    fn collide(&mut self) {
        for ghost in &mut self.ghosts {
            match ghost.mood {
                _ if ghost.walker.square != self.hero.square => {}
                Mood::Frightened(_) => {
                    ghost.mood = Mood::Eaten;
                    self.score += self.bounty;
                    self.bounty *= 2;
                }
                Mood::Hunting => {
                    self.deaths += 1;
                    self.hero = Walker::new(START);
                    self.ghosts = new_ghosts();
                    return;
                }
                Mood::Waiting(_) | Mood::Eaten => {}
            }
        }
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut game = Game {
        maze: Maze([[Tile::Floor; WIDTH]; HEIGHT]),
        hero: Walker::new(START),
        ghosts: new_ghosts(),
        score: 0,
        bounty: 0,
        deaths: 0,
        random: Random(seed),
    };
    for (row, letters) in game.maze.0.iter_mut().zip(PLAN) {
        for (tile, letter) in row.iter_mut().zip(letters) {
            *tile = match letter {
                b'#' => Tile::Wall,
                b'.' => Tile::Dot,
                b'o' => Tile::Pill,
                _ => Tile::Floor,
            };
        }
    }
    let mut digest = Digest::new();
    for frame in 0..280_u16 {
        game.move_hero();
        for index in 0..game.ghosts.len() {
            game.move_ghost(index, frame % 128 < 32);
        }
        game.collide();
        for walker in core::iter::once(&game.hero).chain(game.ghosts.iter().map(|ghost| &ghost.walker)) {
            let [x, y] = walker.sprite();
            digest.add(x);
            digest.add(y);
        }
    }
    digest.add(game.deaths);
    digest.value() ^ game.score
}
