//! Breakpoints and watchpoints.

use std::collections::BTreeMap;

use petri_machine::{Access, Beam, Watch};
use petri_session::{Program, describe};

pub enum Point {
    Address(u32),
    Raster(Beam),
    Watch(Watch),
}

/// The points in force, by their numbers.
#[derive(Default)]
pub struct Points {
    points: BTreeMap<u64, Point>,
    last_number: u64,
}

/// What one step did.
pub struct Step {
    pub pc: u32,
    pub from: Beam,
    pub to: Beam,
    pub access: Option<Access>,
}

impl Point {
    fn stops(&self, step: &Step) -> bool {
        match self {
            Self::Address(address) => step.pc == *address,
            Self::Raster(beam) if step.from <= step.to => step.from < *beam && *beam <= step.to,
            // The beam has gone back to the top.
            Self::Raster(beam) => step.from < *beam && step.from.line == beam.line || *beam <= step.to,
            Self::Watch(watch) => step.access.is_some_and(|access| {
                // An access of several bytes is reported by its first.
                let reaches = *watch.addresses.start() <= access.address.saturating_add(3);
                reaches
                    && access.address <= *watch.addresses.end()
                    && if access.write { watch.writes } else { watch.reads }
            }),
        }
    }

    fn describe(&self, number: u64, program: &Program) -> String {
        match self {
            Self::Address(address) => format!("breakpoint {number} at {}", describe::place(program, *address)),
            Self::Raster(Beam { line, cycle }) => format!("breakpoint {number} at raster line {line}, cycle {cycle}"),
            Self::Watch(Watch { addresses, reads, .. }) => format!(
                "watchpoint {number} on {} of {} byte(s) at {}",
                if *reads { "reads" } else { "writes" },
                u64::from(addresses.end() - addresses.start()) + 1,
                describe::place(program, *addresses.start()),
            ),
        }
    }
}

impl Points {
    /// Adds a point, and describes it.
    pub fn add(&mut self, point: Point, program: &Program) -> String {
        self.last_number += 1;
        self.points.entry(self.last_number).or_insert(point).describe(self.last_number, program)
    }

    pub fn remove(&mut self, number: u64) -> bool {
        self.points.remove(&number).is_some()
    }

    pub fn clear(&mut self) {
        self.points.clear();
    }

    pub fn list(&self, program: &Program) -> Vec<String> {
        self.points.iter().map(|(&number, point)| point.describe(number, program)).collect()
    }

    pub fn watches(&self) -> Vec<Watch> {
        let watch = |point: &Point| if let Point::Watch(watch) = point { Some(watch.clone()) } else { None };
        self.points.values().filter_map(watch).collect()
    }

    /// Describes the first point that stops the guest after a step.
    pub fn stopping(&self, step: &Step, program: &Program) -> Option<String> {
        self.points.iter().find(|(_, point)| point.stops(step)).map(|(&number, point)| point.describe(number, program))
    }
}
