//! Degas's pictures: a word for the resolution, sixteen colours, and the screen as it is or in runs.

const HEADER: usize = 34;
const SCREEN: usize = 32_000;
const COMPRESSED: u16 = 0x8000;

/// The palette and the screen's words. In monochrome, a set bit is white.
pub fn read(file: &[u8], planes: usize) -> Result<(Vec<u16>, Vec<u16>), String> {
    let words = |bytes: &[u8]| bytes.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect::<Vec<_>>();
    let (header, body) = file.split_at_checked(HEADER).unwrap_or_default();
    let header = words(header);
    let (found, wanted) = (header.first().map(|first| first & !COMPRESSED), if planes == 1 { 2 } else { 0 });
    let name = |resolution| ["low", "medium", "high"][usize::from(resolution)];
    match found {
        Some(found) if found == wanted => {}
        Some(found @ 0..=2) => {
            return Err(format!("this Degas picture is in {} resolution, and not in {}", name(found), name(wanted)));
        }
        _ => return Err("this is not a PNG, an Aseprite file, a Tiled map or a Degas picture".into()),
    }
    let bytes = if header[0] & COMPRESSED == 0 { body.get(..SCREEN).map(Vec::from) } else { unpack(body) };
    let mut screen = words(&bytes.ok_or("this Degas picture is cut short")?);
    if header[0] & COMPRESSED != 0 {
        // A packed line has one plane after the other.
        let line = if planes == 1 { 40 } else { 80 };
        screen = (0..screen.len())
            .map(|at| screen[at - at % line + at % planes * (line / planes) + at % line / planes])
            .collect();
    }
    if planes == 1 && header[1] & 1 != 0 {
        screen.iter_mut().for_each(|word| *word = !*word);
    }
    Ok((header[1..].iter().map(|colour| colour & 0x777).collect(), screen))
}

/// PackBits
fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let (mut packed, mut bytes) = (packed.iter().copied(), Vec::new());
    while bytes.len() < SCREEN {
        match packed.next()? {
            count @ 0..128 => bytes.extend(packed.by_ref().take(usize::from(count) + 1)),
            128 => {}
            count => bytes.extend(std::iter::repeat_n(packed.next()?, 257 - usize::from(count))),
        }
    }
    bytes.truncate(SCREEN);
    Some(bytes)
}
