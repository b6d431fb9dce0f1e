//! Orders chunks so that the common paths fall through.

use super::{Branching, Chunk, Ending};

/// Chunks below this frequency go to the end. It lies between a panic's share and that of a deeply nested branch.
const COLD: f32 = 1e-3;

/// Joins chunks into chains along the heaviest edges first, as Pettis and Hansen do.
pub fn order<B: Branching>(chunks: &[Chunk<B>]) -> Vec<usize> {
    let cfg = super::reachable(chunks);
    let mut edges = Vec::new();
    for &from in &cfg.order {
        let frequency = chunks[from].frequency;
        // A branch back to the top of a loop is better taken than turned round.
        let forward = |to: usize| if cfg.rank[to] > cfg.rank[from] { 1.0 } else { 0.01 };
        match chunks[from].ending {
            Ending::Closed(_) => {}
            Ending::Jump(to) => edges.push((from, to, 3.0 * frequency)),
            Ending::Branch { branch, otherwise, .. } if branch.inverse().is_none() => {
                edges.push((from, otherwise, frequency))
            }
            Ending::Branch { taken, otherwise, chance, .. } => {
                edges.extend(
                    [(taken, chance), (otherwise, 1.0 - chance)]
                        .map(|(to, chance)| (from, to, frequency * chance * forward(to))),
                );
            }
        }
    }
    edges.sort_by(|a, b| b.2.total_cmp(&a.2));
    let mut next = vec![None; chunks.len()];
    let mut entered = vec![false; chunks.len()];
    // For the first and the last chunk of a chain, its other end.
    let mut other_end: Vec<usize> = (0..chunks.len()).collect();
    for (from, to, _) in edges {
        if next[from].is_none()
            && (!chunks[to].panics || chunks[from].frequency < COLD)
            && !entered[to]
            && to != 0
            && other_end[from] != to
        {
            (next[from], entered[to]) = (Some(to), true);
            let (head, tail) = (other_end[from], other_end[to]);
            (other_end[head], other_end[tail]) = (tail, head);
        }
    }
    let heads = cfg.order.iter().filter(|&&chunk| !entered[chunk]);
    let mut chains: Vec<Vec<usize>> =
        heads.map(|&head| std::iter::successors(Some(head), |&chunk| next[chunk]).collect()).collect();
    chains.sort_by_key(|chain| {
        (
            chain[0] != 0 && chunks[chain[0]].panics,
            chain.iter().all(|&chunk| chunks[chunk].frequency < COLD),
            chain.iter().map(|&chunk| cfg.rank[chunk]).min(),
        )
    });
    chains.concat()
}
