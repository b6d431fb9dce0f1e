//! An organiser prints month sheets and a week's agenda from appointments that repeat by rules.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

use core::fmt::{self, Write};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const TITLES: [&str; 8] =
    ["Dentist", "Choir", "Pay rent", "Computer club", "Swimming", "Back up disks", "Lunch", "Library"];
const BUSIEST_DAY: usize = 6;

#[derive(Clone, Copy)]
struct Date {
    year: u16,
    month: u8,
    day: u8,
}

impl Date {
    fn month_length(self) -> u8 {
        match self.month {
            2 if self.year.is_multiple_of(4) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }

    /// Days since the first of January 1980, which was a Tuesday.
    fn serial(self) -> u16 {
        let years = self.year - 1980;
        let earlier: u16 = (1..self.month).map(|month| u16::from(Self { month, ..self }.month_length())).sum();
        years * 365 + years.div_ceil(4) + earlier + u16::from(self.day) - 1
    }

    fn next_month(self) -> Self {
        match self.month {
            12 => Self { year: self.year + 1, month: 1, day: 1 },
            month => Self { month: month + 1, day: 1, ..self },
        }
    }
}

#[derive(Clone, Copy)]
struct Day {
    date: Date,
    serial: u16,
    weekday: u8,
}

impl Day {
    fn of(date: Date) -> Self {
        let serial = date.serial();
        Self { date, serial, weekday: ((serial + 1) % 7) as u8 }
    }

    fn onwards(self) -> impl Iterator<Item = Self> {
        core::iter::successors(Some(self), |&Self { date, serial, weekday }| {
            let date =
                if date.day < date.month_length() { Date { day: date.day + 1, ..date } } else { date.next_month() };
            Some(Self { date, serial: serial + 1, weekday: if weekday == 6 { 0 } else { weekday + 1 } })
        })
    }
}

#[derive(Clone, Copy)]
enum Rule {
    Yearly { month: u8, day: u8 },
    Monthly { day: u8 },
    Weekly { weekday: u8 },
    NthWeekday { week: u8, weekday: u8 },
    Every { days: u8, since: u16 },
}

impl Rule {
    fn falls_on(self, today: &Day) -> bool {
        let date = today.date;
        match self {
            Self::Yearly { month, day } => date.month == month && date.day == day,
            Self::Monthly { day } => date.day == day.min(date.month_length()),
            Self::Weekly { weekday } => today.weekday == weekday,
            Self::NthWeekday { week, weekday } => today.weekday == weekday && (date.day - 1) / 7 == week,
            Self::Every { days, since } => today.serial >= since && (today.serial - since).is_multiple_of(days.into()),
        }
    }
}

/// Quarters of an hour since midnight.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Time(u8);

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:02}:{:02}", self.0 / 4, self.0 % 4 * 15)
    }
}

struct Appointment {
    title: &'static str,
    rule: Rule,
    start: Time,
    end: Time,
}

impl Appointment {
    fn invent(random: &mut Random, first: &Day) -> Self {
        let (day, weekday) = (random.next() % 31 + 1, random.next() % 7);
        let rule = match random.next() / 32 {
            0 => Rule::Yearly { month: first.date.month, day },
            1 | 2 => Rule::Monthly { day },
            3 | 4 => Rule::Weekly { weekday },
            5 | 6 => Rule::NthWeekday { week: day % 4, weekday },
            _ => Rule::Every { days: weekday + 3, since: first.serial + u16::from(day) },
        };
        let start = 32 + random.next() / 8;
        let end = start + 2 + random.next() / 32;
        Self { title: TITLES[usize::from(random.next() / 32)], rule, start: Time(start), end: Time(end) }
    }
}

struct Printer {
    column: u8,
    digest: Digest,
}

impl Write for Printer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            self.digest.add(byte ^ self.column);
            self.column = if byte == b'\n' { 0 } else { self.column + 1 };
        }
        Ok(())
    }
}

struct Organiser {
    appointments: [Appointment; 24],
}

impl Organiser {
    fn due(&self, day: Day) -> impl Iterator<Item = &Appointment> {
        self.appointments.iter().filter(move |appointment| appointment.rule.falls_on(&day))
    }

    fn print_month(&self, first: Day, out: &mut Printer) -> fmt::Result {
        writeln!(out, "{} {}", MONTHS[usize::from(first.date.month - 1)], first.date.year)?;
        WEEKDAYS.iter().try_for_each(|name| write!(out, "{name} "))?;
        writeln!(out)?;
        (0..first.weekday).try_for_each(|_| out.write_str("    "))?;
        let mut quarters = 0;
        for day in first.onwards().take(first.date.month_length().into()) {
            let booked: u16 = self.due(day).map(|due| u16::from(due.end.0 - due.start.0)).sum();
            quarters += booked;
            let mark = match booked {
                0 => ' ',
                1..8 => '.',
                _ => '*',
            };
            write!(out, "{:3}{mark}", day.date.day)?;
            if day.weekday == 6 {
                writeln!(out)?;
            }
        }
        writeln!(out, "\n{} hours booked", quarters / 4)
    }

    fn print_day(&self, day: Day, out: &mut Printer) -> fmt::Result {
        let (mut agenda, mut count) = ([&self.appointments[0]; BUSIEST_DAY], 0);
        for appointment in self.due(day).take(BUSIEST_DAY) {
            let place = agenda[..count].iter().position(|other| other.start > appointment.start).unwrap_or(count);
            agenda.copy_within(place..count, place + 1);
            agenda[place] = appointment;
            count += 1;
        }
        writeln!(out, "{} {}/{}", WEEKDAYS[usize::from(day.weekday)], day.date.day, day.date.month)?;
        let mut free_from = Time(0);
        for &&Appointment { title, start, end, .. } in &agenda[..count] {
            writeln!(out, " {start}-{end} {title:<14}{}", if start < free_from { "clash" } else { "" })?;
            if end > free_from {
                free_from = end;
            }
        }
        Ok(())
    }

    fn print(&self, mut first: Day, out: &mut Printer) -> fmt::Result {
        for _ in 0..5 {
            self.print_month(first, out)?;
            first.onwards().take(7).try_for_each(|day| self.print_day(day, out))?;
            first = Day::of(first.date.next_month());
        }
        Ok(())
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut random = Random(seed);
    let first = Day::of(Date { year: 1987 + u16::from(random.next() % 8), month: 9 + random.next() % 4, day: 1 });
    let organiser = Organiser { appointments: core::array::from_fn(|_| Appointment::invent(&mut random, &first)) };
    let mut printer = Printer { column: 0, digest: Digest::new() };
    organiser.print(first, &mut printer).map_or(0, |()| printer.digest.value())
}
