//! The 6502's loops for copies and fills. Such a loop is smaller than a call.

use crate::ir::{Builder, Condition, Function, Operand, Range, Writer};
use crate::lower::{Area, Job, Order, expand_areas};
use crate::passes::Context;

/// The 6502 works on up to so many parts of an area in one loop. Each takes three bytes of code for each address.
const MOST_STRIPES: u128 = 8;
/// So many where their order matters, or they are the rounds of a loop: a screen's rows, and some more.
pub const MOST_ROWS: u128 = 32;
/// A shorter row saves fewer cycles than the six bytes that it takes are worth.
const SHORTEST_ROW: u128 = 8;

pub fn expand_copies(function: &mut Function, context: &mut Context) {
    expand_areas(function, context, |writer, &Area { values, block, job, size, sizes, distance, .. }, _| {
        match size.number() {
            Some(size) => {
                values.snapshot.is_repeated(block)
                    && distance.is_some_and(|it| overlapping(writer, job, size, it.unsigned_abs()))
                    || striped(writer, job, size, values.snapshot.is_hot(block))
            }
            None => sizes.fits(8) && indexed(writer, job, size, sizes),
        }
    });
}

fn is_fixed(job: Job) -> bool {
    job.to.is_constant() && (job.fills() || job.from.is_constant())
}

fn striped(writer: &mut Writer, job: Job, size: u128, is_hot: bool) -> bool {
    let (by_pages, is_free) = (size.div_ceil(0x100), is_fixed(job) && job.order == Order::Any);
    let stripes =
        if is_hot && is_free { by_pages.max((size / if job.fills() { 8 } else { 16 }).min(4)) } else { by_pages };
    if stripes > 1 && !(is_free && stripes <= MOST_STRIPES) {
        return false;
    }
    // The last stripe may overlap the one before it.
    let length = size.div_ceil(stripes);
    let starts = (0..stripes).map(|stripe| (stripe * length).min(size - length) as i128);
    let jobs = starts.map(|start| job.further(&mut writer.b(), start)).collect();
    self::stripes(writer, jobs, length);
    true
}

/// Rows as long as the distance pass each byte along its own column, so one loop does them all. Where
/// there would be too many, each page gets a loop.
fn overlapping(writer: &mut Writer, job: Job, size: u128, distance: u128) -> bool {
    let has_rows = (SHORTEST_ROW..0x100).contains(&distance) && size / distance <= MOST_ROWS;
    if !is_fixed(job) || job.order == Order::Any || !has_rows && size > 0x100 * MOST_STRIPES {
        return false;
    }
    let length = if has_rows { distance } else { 0x100 };
    let mut part = |done: u128, length: u128| {
        let start = if job.order == Order::Upwards { done } else { size - done - length };
        Job { order: if has_rows { Order::Any } else { job.order }, ..job.further(&mut writer.b(), start as i128) }
    };
    let whole: Vec<Job> = (0..size / length).map(|row| part(row * length, length)).collect();
    let rest = part(size - size % length, size % length);
    whole.chunks(if has_rows { usize::MAX } else { 1 }).for_each(|jobs| stripes(writer, jobs.into(), length));
    if !size.is_multiple_of(length) {
        stripes(writer, vec![rest], size % length);
    }
    true
}

/// A loop that does a byte of each job in turn. They have one order, and up to 256 bytes.
pub fn stripes(writer: &mut Writer, jobs: Vec<Job>, length: u128) {
    let byte = |number| Operand::int(8, number);
    let (first, step, test, shift) = match jobs[0].order {
        Order::Any | Order::Downwards if length <= 0x80 => (length - 1, -1, (Condition::GreaterOrEqual, 0), 0),
        Order::Any if length < 0x100 && is_fixed(jobs[0]) => (length, -1, (Condition::NotEqual, 0), -1),
        Order::Downwards => (length - 1, -1, (Condition::NotEqual, 0xff), 0),
        Order::Any | Order::Upwards => (0, 1, (Condition::NotEqual, length), 0),
    };
    let jobs: Vec<Job> = jobs.into_iter().map(|job| job.further(&mut writer.b(), shift)).collect();
    let body = |b: &mut Builder, now: &[Operand]| jobs.iter().for_each(|job| job.piece(b, job.byte(), Some(now[0])));
    writer.count(&[(byte(first), step)], (test.0, byte(test.1)), None, body);
}

/// For a size that is a byte.
fn indexed(writer: &mut Writer, job: Job, size: Operand, sizes: Range) -> bool {
    let size = writer.b().resize(size, 8);
    let unless = (sizes.least == 0).then_some(size);
    if job.order == Order::Upwards {
        writer.count(&[(size.like(0), 1)], (Condition::NotEqual, size), unless, |b, now| {
            job.piece(b, job.byte(), Some(now[0]))
        });
    } else if sizes.most <= 0x80 && !job.fills() {
        // A load would spoil the flags of a step that came before it.
        let last = writer.b().add_int(size, -1);
        writer.count(&[(last, -1)], (Condition::GreaterOrEqual, size.like(0)), unless, |b, now| {
            job.piece(b, job.byte(), Some(now[0]))
        });
    } else {
        writer.count(&[(size, -1)], (Condition::NotEqual, size.like(0)), unless, |b, now| {
            let index = b.add_int(now[0], -1);
            job.piece(b, job.byte(), Some(index));
        });
    }
    true
}
