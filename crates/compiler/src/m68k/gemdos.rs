//! The file of a GEMDOS program.

const MAGIC: [u8; 2] = [0x60, 0x1a];
/// In the relocation table, 1 skips this far.
const SKIP: u32 = 254;

/// `bytes` are linked for `origin`, and their first `text` are code. `relocations` are offsets in rising order.
pub fn file(mut bytes: Vec<u8>, origin: u32, text: u32, zeroed: u32, relocations: &[u32]) -> Vec<u8> {
    for &offset in relocations {
        let field = bytes[offset as usize..].first_chunk_mut().expect("a relocation covers four bytes");
        *field = u32::from_be_bytes(*field).wrapping_sub(origin).to_be_bytes();
    }
    let mut file = MAGIC.to_vec();
    // After the sizes come those of the symbols, a reserved field, the flags, and a word that allows relocation.
    file.extend([text, bytes.len() as u32 - text, zeroed, 0, 0, 0].iter().flat_map(|field| field.to_be_bytes()));
    file.extend([0, 0]);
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
