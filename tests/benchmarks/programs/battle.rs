//! A role-playing game's fights: turns by speed, spells and their elements, ailments, potions and levels.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

const PARTY: usize = 3;
const FIGHTERS: usize = 7;

#[derive(Clone, Copy, PartialEq)]
enum Element {
    Fire,
    Frost,
}

#[derive(Clone, Copy)]
enum Spell {
    Bolt(Element),
    Storm(Element),
    Lull,
    Mend,
}

impl Spell {
    fn cost(self) -> u8 {
        match self {
            Self::Bolt(_) | Self::Mend => 3,
            Self::Storm(_) => 7,
            Self::Lull => 2,
        }
    }
}

struct Breed {
    name: &'static str,
    health: u8,
    attack: u8,
    defence: u8,
    speed: u8,
    venomous: bool,
    weakness: Option<Element>,
    spells: &'static [Spell],
}

const PLAIN: Breed =
    Breed { name: "", health: 0, attack: 0, defence: 0, speed: 0, venomous: false, weakness: None, spells: &[] };
static HEROES: [Breed; PARTY] = [
    Breed { name: "Knight", health: 120, attack: 24, defence: 14, speed: 30, ..PLAIN },
    Breed {
        name: "Witch",
        health: 70,
        attack: 12,
        defence: 8,
        speed: 42,
        spells: &[Spell::Bolt(Element::Fire), Spell::Storm(Element::Frost)],
        ..PLAIN
    },
    Breed {
        name: "Monk",
        health: 90,
        attack: 18,
        defence: 10,
        speed: 36,
        spells: &[Spell::Mend, Spell::Lull],
        ..PLAIN
    },
];
static MONSTERS: [Breed; 4] = [
    Breed { name: "Rat", health: 24, attack: 12, defence: 4, speed: 48, ..PLAIN },
    Breed {
        name: "Adder",
        health: 36,
        attack: 14,
        defence: 6,
        speed: 38,
        venomous: true,
        weakness: Some(Element::Frost),
        ..PLAIN
    },
    Breed { name: "Troll", health: 90, attack: 26, defence: 12, speed: 20, weakness: Some(Element::Fire), ..PLAIN },
    Breed {
        name: "Wraith",
        health: 44,
        attack: 14,
        defence: 16,
        speed: 32,
        spells: &[Spell::Lull, Spell::Bolt(Element::Frost)],
        ..PLAIN
    },
];

#[derive(Clone, Copy)]
enum Ailment {
    Poisoned,
    Asleep { turns: u8 },
}

#[derive(Clone, Copy)]
struct Fighter {
    breed: &'static Breed,
    level: u8,
    health: u16,
    full_health: u16,
    magic: u8,
    readiness: u8,
    ailment: Option<Ailment>,
}

impl Fighter {
    fn new(breed: &'static Breed, level: u8) -> Self {
        let health = u16::from(breed.health) * u16::from(level + 7) / 8;
        Self { breed, level, health, full_health: health, magic: 12 + 2 * level, readiness: 0, ailment: None }
    }

    fn is_alive(&self) -> bool {
        self.health > 0
    }

    fn heal(&mut self, amount: u16) {
        self.health = (self.health + amount).min(self.full_health);
        self.ailment = None;
    }
}

enum Action {
    Strike,
    Cast(Spell),
    Drink,
}

struct Log(Digest);

impl Log {
    fn say(&mut self, who: &Fighter, what: &str) {
        who.breed.name.bytes().chain(what.bytes()).for_each(|letter| self.0.add(letter));
    }

    fn hurt(&mut self, who: &mut Fighter, damage: u8) {
        who.health = who.health.saturating_sub(damage.into());
        self.say(who, if who.is_alive() { " loses " } else { " falls to " });
        if damage >= 10 {
            self.0.add(b'0' + damage / 10);
        }
        self.0.add(b'0' + damage % 10);
    }
}

fn weakest(side: &mut [Fighter]) -> Option<&mut Fighter> {
    side.iter_mut().filter(|fighter| fighter.is_alive()).min_by_key(|fighter| fighter.health)
}

struct Game {
    fighters: [Fighter; FIGHTERS],
    potions: u8,
    experience: u16,
    random: Random,
    log: Log,
}

impl Game {
    fn decide(&mut self, index: usize) -> Action {
        let actor = &self.fighters[index];
        if index < PARTY && self.potions > 0 && actor.health < actor.full_health / 4 {
            return Action::Drink;
        }
        let spells = actor.breed.spells.iter().filter(|spell| spell.cost() <= actor.magic);
        spells.copied().find(|_| self.random.next() < 90).map_or(Action::Strike, Action::Cast)
    }

    fn act(&mut self, index: usize, action: Action) {
        let actor = self.fighters[index];
        let (heroes, monsters) = self.fighters.split_at_mut(PARTY);
        let (friends, foes, own) =
            if index < PARTY { (heroes, monsters, index) } else { (monsters, heroes, index - PARTY) };
        let (log, roll) = (&mut self.log, self.random.next());
        let mut burn = |log: &mut Log, foe: &mut Fighter, element, power: u8| {
            let damage = power + actor.level + self.random.next() / 32;
            log.hurt(foe, if foe.breed.weakness == Some(element) { 2 * damage } else { damage });
        };
        match action {
            Action::Drink => {
                self.potions -= 1;
                friends[own].heal(60);
                log.say(&actor, " drinks");
            }
            Action::Strike => {
                let Some(foe) = weakest(foes) else { return };
                if roll < foe.breed.speed {
                    return log.say(&actor, " misses");
                }
                log.say(&actor, " strikes");
                let force = (u16::from(actor.breed.attack + 2 * actor.level) * u16::from(96 + roll % 64) / 128) as u8;
                log.hurt(foe, if roll >= 240 { force * 2 } else { force.saturating_sub(foe.breed.defence / 2).max(1) });
                if actor.breed.venomous {
                    foe.ailment = Some(Ailment::Poisoned);
                } else {
                    foe.ailment.take_if(|ailment| matches!(ailment, Ailment::Asleep { .. }));
                }
            }
            Action::Cast(spell) => {
                friends[own].magic -= spell.cost();
                log.say(&actor, " casts");
                let mut living = foes.iter_mut().filter(|foe| foe.is_alive());
                match spell {
                    Spell::Bolt(element) => {
                        if let Some(foe) = living.max_by_key(|foe| foe.health) {
                            burn(log, foe, element, 18);
                        }
                    }
                    Spell::Storm(element) => living.for_each(|foe| burn(log, foe, element, 10)),
                    Spell::Lull => {
                        if let Some(foe) = living.find(|foe| foe.ailment.is_none()) {
                            foe.ailment = Some(Ailment::Asleep { turns: 1 + roll / 128 });
                        }
                    }
                    Spell::Mend => {
                        if let Some(friend) = weakest(friends) {
                            friend.heal(u16::from(25 + roll / 16));
                        }
                    }
                }
            }
        }
    }

    fn take_turn(&mut self, index: usize) {
        let actor = &mut self.fighters[index];
        match &mut actor.ailment {
            Some(Ailment::Asleep { turns: 0 }) => actor.ailment = None,
            Some(Ailment::Asleep { turns }) => {
                *turns -= 1;
                return self.log.say(actor, " sleeps");
            }
            Some(Ailment::Poisoned) => self.log.hurt(actor, (actor.full_health / 16) as u8),
            None => {}
        }
        if actor.is_alive() {
            let action = self.decide(index);
            self.act(index, action);
        }
    }

    /// Returns whether the party won.
    fn fight(&mut self) -> bool {
        loop {
            for index in 0..FIGHTERS {
                let fighter = &mut self.fighters[index];
                if !fighter.is_alive() {
                    continue;
                }
                fighter.readiness += fighter.breed.speed;
                if fighter.readiness < 100 {
                    continue;
                }
                fighter.readiness -= 100;
                self.take_turn(index);
                let (heroes, monsters) = self.fighters.split_at(PARTY);
                let party_stands = heroes.iter().any(Fighter::is_alive);
                if !party_stands || !monsters.iter().any(Fighter::is_alive) {
                    return party_stands;
                }
            }
        }
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut game = Game {
        fighters: [Fighter::new(&PLAIN, 0); FIGHTERS],
        potions: 3,
        experience: 0,
        random: Random(seed),
        log: Log(Digest::new()),
    };
    let (mut level, mut rests) = (1, true);
    for floor in 0..12 {
        let (heroes, monsters) = game.fighters.split_at_mut(PARTY);
        if rests {
            for (hero, breed) in heroes.iter_mut().zip(&HEROES) {
                *hero = Fighter::new(breed, level);
            }
        }
        monsters.fill_with(|| Fighter::new(&MONSTERS[usize::from(game.random.next() / 64)], 1 + floor / 3));
        rests = !game.fight();
        if !rests {
            game.potions += 1;
            game.experience += game.fighters[PARTY..].iter().map(|monster| monster.full_health).sum::<u16>();
            if game.experience >= 300 * u16::from(level) {
                (level, rests) = (level + 1, true);
            }
        }
    }
    game.log.0.value() ^ game.experience
}
