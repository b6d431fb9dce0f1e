//! The directory as `LOAD"$"` gives it: a BASIC program whose line numbers are the files' lengths.

use petri_media::{FileKind, Label};

use super::volume::Listed;

const LOAD_ADDRESS: u16 = 0x0401;
const REVERSE_ON: u8 = 0x12;
const SHIFTED_SPACE: u8 = 0xa0;
/// The text of each file's line has this length, and programs count on it.
const FILE_LINE: usize = 27;

pub fn listing(label: &Label, files: &[Listed], blocks_free: u16) -> Vec<u8> {
    let spaced =
        |bytes: &[u8]| bytes.iter().map(|&byte| if byte == SHIFTED_SPACE { b' ' } else { byte }).collect::<Vec<_>>();
    let title = [&[REVERSE_ON, b'"'], &spaced(&label.name)[..], b"\" ", &spaced(&label.tag)].concat();
    let lines = [(0, title)].into_iter().chain(files.iter().map(|file| (file.blocks, file_line(file))));
    let lines = lines.chain([(blocks_free, format!("{:25}", "BLOCKS FREE.").into_bytes())]);
    // BASIC mends the links.
    let lines = lines.flat_map(|(number, text)| [&[1, 1], &number.to_le_bytes(), &text[..], &[0]].concat());
    LOAD_ADDRESS.to_le_bytes().into_iter().chain(lines).chain([0, 0]).collect()
}

fn file_line(file: &Listed) -> Vec<u8> {
    let entry = file.entry();
    let mut name = [&entry.map_or(file.name.padded(), |entry| entry.padded_name)[..], &[SHIFTED_SPACE]].concat();
    // The quote closes at the end of the name, and whatever lies hidden behind that shows.
    let end = name.iter().position(|&byte| byte == SHIFTED_SPACE || byte == b'"').unwrap_or_default();
    name[end..].iter_mut().for_each(|byte| *byte &= 0x7f);
    name[end] = b'"';
    let mut line = vec![b' '; 3_usize.saturating_sub(file.blocks.max(1).ilog10() as usize).max(1)];
    line.push(b'"');
    line.extend(name);
    line.push(if entry.is_some_and(|entry| !entry.is_closed) { b'*' } else { b' ' });
    line.extend(file.kind.unwrap_or(FileKind::Program).abbreviation().bytes());
    line.push(if entry.is_some_and(|entry| entry.is_locked) { b'<' } else { b' ' });
    line.resize(FILE_LINE, b' ');
    line
}
