//! Playing the move that turns the most discs.

#![no_std]
#![no_main]

include!("../common/main.rs");

const WAYS: [i8; 8] = [-11, -10, -9, -1, 1, 9, 10, 11];
const EDGE: u8 = 3;

fn run(board: &[u8; 100], from: u8, way: i8, player: u8) -> u8 {
    let (mut at, mut length) = (from.wrapping_add_signed(way), 0);
    while board[usize::from(at)] == 3 - player {
        at = at.wrapping_add_signed(way);
        length += 1;
    }
    if board[usize::from(at)] == player { length } else { 0 }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut board = [EDGE; 100];
    for row in board.chunks_exact_mut(10).skip(1).take(8) {
        row[1..9].fill(0);
    }
    (board[44], board[45], board[54], board[55]) = (1, 2, 2, 1);
    let (mut player, mut sum) = (seed as u8, 0);
    for _ in 0..12 {
        let (mut best, mut most) = (0, 0);
        for at in 11..89 {
            if board[usize::from(at)] == 0 {
                let turned: u8 = WAYS.iter().map(|&way| run(&board, at, way, player)).sum();
                if turned > most {
                    (best, most) = (at, turned);
                }
            }
        }
        if most > 0 {
            for way in WAYS {
                let mut at = best;
                for _ in 0..run(&board, best, way, player) {
                    at = at.wrapping_add_signed(way);
                    board[usize::from(at)] = player;
                }
            }
            board[usize::from(best)] = player;
        }
        sum += u16::from(best) + u16::from(most);
        player = 3 - player;
    }
    sum
}
