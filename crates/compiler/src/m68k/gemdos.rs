//! The file of a GEMDOS program.

use petri_media::gemdos::Header;

/// In the relocation table, 1 skips this far.
const SKIP: u32 = 254;

/// `bytes` are linked for `origin`. `relocations` are offsets in rising order.
pub fn file(mut bytes: Vec<u8>, origin: u32, header: Header, relocations: &[u32]) -> Vec<u8> {
    for &offset in relocations {
        let field = bytes[offset as usize..].first_chunk_mut().expect("a relocation covers four bytes");
        *field = u32::from_be_bytes(*field).wrapping_sub(origin).to_be_bytes();
    }
    let mut file = header.to_bytes().to_vec();
    file.extend(bytes);
    file.extend(relocations.first().unwrap_or(&0).to_be_bytes());
    for pair in relocations.windows(2) {
        let skips = (pair[1] - pair[0] - 1) / SKIP;
        file.extend(std::iter::repeat_n(1, skips as usize));
        file.push((pair[1] - pair[0] - skips * SKIP) as u8);
    }
    file.push(0);
    file
}
