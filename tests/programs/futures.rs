//! An `async` state machine.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::task::{Context, Poll, Waker};

use petri_guest::println;

petri_guest::entry!(main);

async fn pause() {
    let mut waited = false;
    core::future::poll_fn(|_| if core::mem::replace(&mut waited, true) { Poll::Ready(()) } else { Poll::Pending })
        .await;
}

async fn count(to: u8) -> u32 {
    let mut product = 1;
    for n in 1..=to {
        pause().await;
        product *= u32::from(n);
    }
    product
}

fn main() {
    let mut task = core::pin::pin!(async { count(black_box(3)).await + count(black_box(10)).await });
    let mut polls = 0_u8;
    while {
        polls += 1;
        black_box(task.as_mut())
            .poll(&mut Context::from_waker(Waker::noop()))
            .map(|sum| println!("{sum} {polls}"))
            .is_pending()
    } {}
}
