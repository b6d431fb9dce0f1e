//! Floppies that guests write, as Debian's mtools read them.

use std::process::Command;

use petri_machine::{Machine, Stop};
use petri_media::{Floppy, FloppyFormat};
use petri_st::{Options, St};

use crate::common::{finish, program};

/// Makes a folder, and two files in it from its own memory. It deletes the first, so that the second's chain has a gap.
const WRITER: &str = r#"
        pea folder| move.w #$39,-(sp)| trap #1
        lea first,a4| move.l #3000,d4| bsr save| lea second,a4| moveq #10,d4| bsr save
        pea first| move.w #$41,-(sp)| trap #1| lea third,a4| move.l #9000,d4| bsr save
        clr.w -(sp)| trap #1
save:   clr.w -(sp)| pea (a4)| move.w #$3C,-(sp)| trap #1| move.w d0,d3
        pea data| move.l d4,-(sp)| move.w d3,-(sp)| move.w #$40,-(sp)| trap #1
        move.w d3,-(sp)| move.w #$3E,-(sp)| trap #1| lea 24(sp),sp| rts
folder: .byte "A:",92,"SAVES",0
first:  .byte "A:",92,"SAVES",92,"ONE.DAT",0
second: .byte "A:",92,"SAVES",92,"TWO.DAT",0
third:  .byte "A:",92,"SAVES",92,"THREE.DAT",0"#;
/// Has `data` count its words.
const COUNTING: &str = "data = $90000| lea data,a0| moveq #0,d0| @next: move.w d0,(a0)+| addq.w #1,d0| bpl.s @next";

/// On our firmware, or through the floppy controller under a TOS.
pub fn check(mut options: Options) {
    let folder = tempfile::tempdir().unwrap();
    let mtools = |words: &str| {
        let mut command = Command::new("mtools");
        let output = command.arg("-c").args(words.split(' ')).current_dir(&folder).output().expect("no mtools");
        assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    options.disk = Some(Floppy::new(FloppyFormat::St));
    let mut st = St::with_program(&program(&[COUNTING, WRITER].concat()), &options).unwrap();
    assert_eq!(finish(&mut st, 5000).0, Stop::Exit(0));
    std::fs::write(folder.path().join("disk.st"), st.written_disk().unwrap()).unwrap();
    assert_eq!(mtools("mdir -i disk.st -b ::SAVES"), b"::/SAVES/THREE.DAT\n::/SAVES/TWO.DAT\n");
    let written: Vec<_> = (0..4500).flat_map(u16::to_be_bytes).collect();
    assert!(mtools("mtype -i disk.st ::SAVES/THREE.DAT") == written);
}

#[test]
fn mtools_reads_what_a_guest_has_written_on_a_floppy() {
    check(Options::default());
}
