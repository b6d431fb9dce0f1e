//! Uses the parts of `petri_guest::st` that the games do not.

#![no_std]
#![no_main]

use petri_guest::st::{self, Pattern, Point, Rect, Screen, ScreenError, Sprite, fs};
use petri_guest::{Shared, println};

petri_guest::entry!(main);

static TICKS: Shared<u8> = Shared::new(0);
const BLOCK: Sprite = Sprite { mask: [0xFFFF; 16], image: [0xFFFF; 16] };

fn main() {
    let mut screen = Screen::open().unwrap();
    assert!(matches!(Screen::open(), Err(ScreenError::InUse)));
    for (x, y) in [(-5, -6), (630, 390), (100, 100), (624, 200), (-16, 0), (i16::MAX, i16::MIN)] {
        screen.draw_sprite(Point::new(x, y), &BLOCK);
    }
    screen.flip_sprite(Point::new(108, 100), &BLOCK);
    screen.fill(Rect::new(-10, 300, 13, 2), Pattern::BLACK);
    screen.present();
    assert!(screen.pixel(Point::new(107, 100)) && !screen.pixel(Point::new(108, 100)));

    st::wait_for_frame();
    st::on_frame(Some(|| _ = TICKS.update(|ticks| ticks + 1)));
    (0..5).for_each(|_| st::wait_for_frame());
    println!("{} frames", TICKS.get());

    fs::File::create("NOTE").and_then(|mut file| file.write(b"kept")).unwrap();
    let mut buffer = [0; 9];
    println!("{:?} {:?}", fs::File::open("note").unwrap().read(&mut buffer), fs::remove("OTHER"));
    while !st::joystick().fire() {
        st::sleep();
    }
    println!("left: {}", st::joystick().left());
}
