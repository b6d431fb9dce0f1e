//! The compression of `--pack`: literal bytes, and copies of earlier ones.
//!
//! A block is a count of literals plus one, the literals, a distance and a length less one. A distance is its high part
//! plus one, and a low byte; a high part of 255 ends the stream. Numbers are Elias's gamma code, interlaced: a 1 before
//! each further bit, and a 0 at the end. Bits come from bytes of their own, each of which stands where its first bit is
//! needed, so that literals stay whole bytes.

/// One less than the farthest distance has this high part.
const END: usize = 255;
const MAX_DISTANCE: usize = END << 8;
const MAX_COUNT: usize = 0xFFFE;
/// Of the earlier places with the same two bytes, only so many are tried. More gain under 0.1% on the games.
const CANDIDATES: usize = 512;
/// A longer copy is taken whole, which keeps long runs from taking quadratic time.
const LONG: usize = 256;

/// The cheapest way to a place.
#[derive(Clone, Copy)]
struct Way {
    bits: usize,
    /// The literals since the last copy.
    literals: usize,
    /// If there are none: that copy's distance and length.
    copy: (usize, usize),
}

fn gamma_bits(number: usize) -> usize {
    2 * number.ilog2() as usize + 1
}

/// The stream, and how far its reader must start ahead of the writer for the two to share memory.
///
/// `None` if 65,534 bytes in a row cannot be packed.
pub fn squeeze(bytes: &[u8]) -> Option<(Vec<u8>, usize)> {
    let ways = cheapest_ways(bytes);
    let (mut copies, mut at) = (Vec::new(), bytes.len());
    while at > ways[at].literals {
        at -= ways[at].literals;
        let (distance, length) = ways[at].copy;
        at -= length;
        copies.push((at, distance, length));
    }
    let (mut stream, mut done, mut lead) = (Stream::default(), 0, 0);
    for (at, distance, length) in copies.into_iter().rev().chain([(bytes.len(), MAX_DISTANCE + 1, 0)]) {
        stream.gamma(Some(at - done).filter(|&count| count <= MAX_COUNT)? + 1);
        stream.bytes.extend(&bytes[done..at]);
        stream.gamma(((distance - 1) >> 8) + 1);
        if length > 0 {
            stream.bytes.push((distance - 1) as u8);
            stream.gamma(length - 1);
        }
        done = at + length;
        lead = done.saturating_sub(stream.bytes.len()).max(lead);
    }
    Some((stream.bytes, lead))
}

fn cheapest_ways(bytes: &[u8]) -> Vec<Way> {
    let mut ways = vec![Way { bits: usize::MAX, literals: 0, copy: (0, 0) }; bytes.len() + 1];
    ways[0].bits = 0;
    let (mut places, mut skip_to) = (vec![Vec::new(); 1 << 16], 0);
    for at in 0..bytes.len() {
        let Way { bits, literals, .. } = ways[at];
        let mut offer = |end: usize, way: Way| {
            if way.bits < ways[end].bits {
                ways[end] = way;
            }
        };
        let more = 8 + gamma_bits(literals + 2) - gamma_bits(literals + 1);
        offer(at + 1, Way { bits: bits + more, literals: literals + 1, copy: (0, 0) });
        let Some(&pair) = bytes[at..].first_chunk() else { continue };
        let (earlier, mut longest): (&mut Vec<usize>, _) = (&mut places[usize::from(u16::from_be_bytes(pair))], 1);
        for &from in
            earlier.iter().rev().take(CANDIDATES).take_while(|&from| at >= skip_to && at - from <= MAX_DISTANCE)
        {
            let most = bytes[from..].iter().zip(&bytes[at..]).take(MAX_COUNT).take_while(|(a, b)| a == b).count();
            let start = bits + 1 + gamma_bits(((at - from - 1) >> 8) + 1) + 8;
            for length in longest + 1..=most {
                offer(
                    at + length,
                    Way { bits: start + gamma_bits(length - 1), literals: 0, copy: (at - from, length) },
                );
            }
            longest = longest.max(most);
            if longest > LONG {
                break;
            }
        }
        skip_to = skip_to.max(if longest > LONG { at + longest } else { 0 });
        earlier.push(at);
    }
    ways
}

#[derive(Default)]
struct Stream {
    bytes: Vec<u8>,
    /// The byte that takes bits, and its next one.
    open: (usize, u8),
}

impl Stream {
    fn bit(&mut self, bit: bool) {
        if self.open.1 == 0 {
            self.open = (self.bytes.len(), 0x80);
            self.bytes.push(0);
        }
        self.bytes[self.open.0] |= if bit { self.open.1 } else { 0 };
        self.open.1 >>= 1;
    }

    fn gamma(&mut self, number: usize) {
        for place in (0..number.ilog2()).rev() {
            self.bit(true);
            self.bit(number >> place & 1 != 0);
        }
        self.bit(false);
    }
}
