//! A football manager's season: fixtures, teams picked by form, matches, injuries and a printed table.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

use core::cmp::Ordering;
use core::fmt::{self, Write};

const CLUBS: usize = 6;
const SQUAD: usize = 9;
const NAMES: [&str; CLUBS] = ["Rovers", "Athletic", "Wanderers", "Albion", "Town", "United"];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Back,
    Middle,
    Forward,
}

#[derive(Clone, Copy)]
struct Player {
    role: Role,
    skill: u8,
    energy: u8,
    weeks_out: u8,
    goals: u8,
}

impl Player {
    fn form(&self) -> u8 {
        self.skill + self.energy / 4
    }
}

#[derive(Clone, Copy, Default)]
struct Record {
    won: u8,
    drawn: u8,
    lost: u8,
    scored: u8,
    conceded: u8,
}

impl Record {
    fn add(&mut self, scored: u8, conceded: u8) {
        self.scored += scored;
        self.conceded += conceded;
        match scored.cmp(&conceded) {
            Ordering::Greater => self.won += 1,
            Ordering::Equal => self.drawn += 1,
            Ordering::Less => self.lost += 1,
        }
    }

    fn points(&self) -> u8 {
        3 * self.won + self.drawn
    }

    fn standing(&self) -> (u8, i8, u8) {
        (self.points(), self.scored as i8 - self.conceded as i8, self.scored)
    }
}

/// Those who play, and how strong they are in each role.
struct Team {
    picked: [bool; SQUAD],
    strength: [u8; 3],
    goals: u8,
}

struct Club {
    name: &'static str,
    players: [Player; SQUAD],
    record: Record,
    takings: u32,
}

impl Club {
    fn new(name: &'static str, random: &mut Random) -> Self {
        let players = core::array::from_fn(|index| Player {
            role: [Role::Back, Role::Middle, Role::Forward][index / 3],
            skill: 10 + random.next() / 8,
            energy: 100,
            weeks_out: 0,
            goals: 0,
        });
        Self { name, players, record: Record::default(), takings: 0 }
    }

    /// The best two who are fit play in each role.
    fn pick(&self) -> Team {
        let mut team = Team { picked: [false; SQUAD], strength: [0; 3], goals: 0 };
        for role in [Role::Back, Role::Middle, Role::Forward] {
            for _ in 0..2 {
                let best = (self.players.iter().zip(&mut team.picked))
                    .filter(|(player, picked)| player.role == role && player.weeks_out == 0 && !**picked)
                    .max_by_key(|(player, _)| player.form());
                if let Some((player, picked)) = best {
                    *picked = true;
                    team.strength[role as usize] += player.form();
                }
            }
        }
        team
    }

    fn credit_goal(&mut self, team: &Team, random: &mut Random) {
        for (player, &picked) in self.players.iter_mut().zip(&team.picked).rev() {
            if picked && random.next() < 100 {
                player.goals += 1;
                return;
            }
        }
    }

    fn recover(&mut self, team: &Team, random: &mut Random) {
        for (player, &picked) in self.players.iter_mut().zip(&team.picked) {
            if picked {
                let roll = random.next();
                player.energy = player.energy.saturating_sub(10 + roll % 16);
                if roll < 16 {
                    player.weeks_out = 1 + roll / 4;
                }
            } else {
                player.energy = (player.energy + 30).min(100);
                player.weeks_out = player.weeks_out.saturating_sub(1);
            }
        }
    }
}

/// The odds are as the strengths.
fn beats(ours: u8, theirs: u8, random: &mut Random) -> bool {
    (u16::from(random.next()) * (u16::from(ours) / 2 + u16::from(theirs) / 2)) >> 7 < u16::from(ours)
}

struct Screen(Digest);

impl Write for Screen {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|letter| self.0.add(letter));
        Ok(())
    }
}

struct League {
    clubs: [Club; CLUBS],
    table: [usize; CLUBS],
    random: Random,
    screen: Screen,
}

impl League {
    fn play(&mut self, fixture: [usize; 2]) -> fmt::Result {
        let mut teams = fixture.map(|club| self.clubs[club].pick());
        teams[0].strength[Role::Middle as usize] += 12;
        for _ in 0..18 {
            let [home, away] = &mut teams;
            let middle = Role::Middle as usize;
            let (club, attackers, defenders) = if beats(home.strength[middle], away.strength[middle], &mut self.random)
            {
                (fixture[0], home, away)
            } else {
                (fixture[1], away, home)
            };
            let (attack, defence) =
                (attackers.strength[Role::Forward as usize], defenders.strength[Role::Back as usize]);
            if beats(attack, defence, &mut self.random) && self.random.next() < 80 {
                attackers.goals += 1;
                self.clubs[club].credit_goal(attackers, &mut self.random);
            }
        }
        for (side, team) in teams.iter().enumerate() {
            let club = &mut self.clubs[fixture[side]];
            club.record.add(team.goals, teams[1 - side].goals);
            club.recover(team, &mut self.random);
        }
        let [home, away] = fixture;
        let crowd = 4000 + 150 * u16::from(self.clubs[home].record.points() + self.clubs[away].record.points());
        self.clubs[home].takings += u32::from(crowd) * 6;
        writeln!(
            self.screen,
            "{} {}-{} {}",
            self.clubs[home].name, teams[0].goals, teams[1].goals, self.clubs[away].name
        )
    }

    /// The last club stays in its place, and the others go round it.
    fn play_week(&mut self, week: usize) -> fmt::Result {
        const TURNING: usize = CLUBS - 1;
        for pair in 0..CLUBS / 2 {
            let first = (week + pair) % TURNING;
            let second = if pair == 0 { TURNING } else { (week + TURNING - pair) % TURNING };
            self.play(if week.is_multiple_of(2) { [first, second] } else { [second, first] })?;
        }
        for sorted in 1..CLUBS {
            let standing = self.clubs[self.table[sorted]].record.standing();
            let place = self.table[..sorted].iter().position(|&club| self.clubs[club].record.standing() < standing);
            if let Some(place) = place {
                self.table[place..=sorted].rotate_right(1);
            }
        }
        Ok(())
    }

    fn print_table(&mut self) -> fmt::Result {
        for &index in &self.table {
            let Club { name, record, .. } = &self.clubs[index];
            let Record { won, drawn, lost, scored, conceded } = record;
            writeln!(self.screen, "{name:<10}{won:3}{drawn:3}{lost:3}{scored:4}{conceded:3}{:4}", record.points())?;
        }
        Ok(())
    }

    fn season(&mut self) -> fmt::Result {
        for week in 0..2 * (CLUBS - 1) {
            self.play_week(week)?;
            if week % 2 == 1 {
                self.print_table()?;
            }
        }
        for club in &self.clubs {
            let most = club.players.iter().map(|player| player.goals).max().unwrap_or(0);
            writeln!(self.screen, "{:<10}{most:3}{:5}k", club.name, club.takings / 1000)?;
        }
        Ok(())
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut random = Random(seed);
    let clubs = NAMES.map(|name| Club::new(name, &mut random));
    let mut league =
        League { clubs, table: core::array::from_fn(|index| index), random, screen: Screen(Digest::new()) };
    league.season().unwrap();
    league.screen.0.value()
}
