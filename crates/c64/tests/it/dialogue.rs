//! Guests that talk to the drive through the KERNAL, and put out what it says. The conformance suites use them too.

use petri_media::{Disk, DiskFormat, FileKind, FileName};

/// A program of 600 bytes for $2000.
pub fn payload() -> Vec<u8> {
    [0x00, 0x20].into_iter().chain((0..598).map(|index: u32| (index * 7 % 251) as u8)).collect()
}

pub fn disk(format: DiskFormat) -> Disk {
    let mut disk = Disk::new(format, &FileName::from_text("test disk"), *b"ID");
    disk.add_file(&FileName::from_text("notes"), FileKind::Sequential, b"ONE\rTWO\r").unwrap();
    disk.add_file(&FileName::from_text("level 1"), FileKind::Program, &payload()).unwrap();
    disk
}

pub fn name(name: &[u8]) -> String {
    let bytes: String = name.iter().map(|byte| format!(".byte {byte}\n")).collect();
    let length = name.len();
    format!("jmp *+3+{length}\n{bytes}ldx #<(*-{length})\nldy #>(*-2-{length})\nlda #{length}\njsr $ffbd\n")
}

/// Each line is a step: `open 2 NAME`, `send 2 TEXT`, `read 2` to the end, `take 2 COUNT`, `close 2`, `load NAME` to its
/// own address, `save NAME` from $2000 to $2255, `? COMMAND` to send that and read the answer, or `?` only to read it.
/// The number is both the file and its channel; 15 is always open. `\xNN` is a byte.
pub fn guest(steps: &str) -> String {
    let open =
        |channel: &str, text: &[u8]| format!("{}lda #{channel}\nldx #8\ntay\njsr $ffba\njsr $ffc0\n", name(text));
    let send = |channel: &str, text: &[u8]| format!("{}ldx #{channel}\njsr send\n", name(text));
    let read = |channel: &str, count: &str| format!("ldx #{channel}\nlda #{count}\njsr read\n");
    let transfer =
        |text: &[u8], call: &str| format!("{}lda #1\nldx #8\nldy #1\njsr $ffba\n{call}jsr outcome\n", name(text));
    let step = |line: &str| {
        let (verb, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        let (channel, text) = rest.split_once(' ').unwrap_or((rest, ""));
        match verb {
            "open" => open(channel, &bytes(text)),
            "send" => send(channel, &bytes(text)),
            "read" => read(channel, "0"),
            "take" => read(channel, text),
            "close" => format!("lda #{channel}\njsr $ffc3\n"),
            "load" => transfer(&bytes(rest), "lda #0\njsr $ffd5\n"),
            "save" => {
                transfer(&bytes(rest), "lda #0\nsta $fb\nldx #$20\nstx $fc\nlda #$fb\nldx #$56\nldy #$22\njsr $ffd8\n")
            }
            "?" if rest.is_empty() => read("15", "0"),
            "?" => send("15", &bytes(rest)) + &read("15", "0"),
            _ => panic!("{line}"),
        }
    };
    let steps: String = steps.lines().filter(|line| !line.trim().is_empty()).map(step).collect();
    format!("lda #0\njsr $ff90\n{}{steps}lda #0\nsta $d7ff\n{ROUTINES}", open("15", b""))
}

fn bytes(text: &str) -> Vec<u8> {
    let mut pieces = text.split("\\x");
    let first = pieces.next().unwrap().bytes();
    first
        .chain(
            pieces
                .flat_map(|piece| [u8::from_str_radix(&piece[..2], 16).unwrap()].into_iter().chain(piece[2..].bytes())),
        )
        .collect()
}

/// `read` ends what it puts out with `|`, and `outcome` puts out `ok` or the KERNAL's error number.
const ROUTINES: &str = "
send:   lda $b7
        sta $fd
        jsr $ffc9
        ldy #0
@next:  lda ($bb),y
        jsr $ffd2
        iny
        cpy $fd
        bne @next
        jmp $ffcc
read:   sta $fd
        jsr $ffc6
@next:  jsr $ffcf
        tax
        jsr $ffb7
        and #$83
        bne @done
        stx $d7fe
        lda $90
        bne @done
        lda $fd
        beq @next
        dec $fd
        bne @next
@done:  lda #'|'
        sta $d7fe
        jmp $ffcc
outcome:
        bcs @error
        lda #'o'
        sta $d7fe
        lda #'k'
        bne @show
@error: ora #'0'
@show:  sta $d7fe
        rts
";
