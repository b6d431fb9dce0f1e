//! File names as GEMDOS has them: eight characters and three more, in capitals.

/// Names that Windows takes for devices in every folder.
const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "COM", "LPT"];

/// What GEMDOS makes of a name: it drops the characters that do not fit.
pub fn shorten(name: &str) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let clip = |part: &str, length| part.chars().filter(|&c| c != '.').take(length).collect::<String>();
    let (stem, extension) = (clip(stem, 8), clip(extension, 3));
    if extension.is_empty() { stem } else { format!("{stem}.{extension}") }.to_ascii_uppercase()
}

/// Whether a name means one ordinary entry of a folder, on every host.
pub fn is_plain(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let is_device = cfg!(windows) && DEVICES.contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' '));
    !stem.trim().is_empty()
        && !is_device
        && name.chars().all(|c| (' '..='~').contains(&c) && !r#"/\:*?"<>|"#.contains(c))
}

/// Whether a short name fits a pattern, in which `?` is any character or none and `*` is the rest of its part.
pub fn matches(pattern: &str, name: &str) -> bool {
    fn parts(name: &str) -> (&str, &str) {
        if name.starts_with('.') && name.ends_with('.') {
            (name, "")
        } else {
            name.split_once('.').unwrap_or((name, ""))
        }
    }
    fn part_matches(pattern: &str, part: &str, length: usize) -> bool {
        let (mut pattern, mut part) = (pattern.chars(), part.chars());
        for _ in 0..length {
            match (pattern.next(), part.next()) {
                (Some('*'), _) => break,
                (wanted, found) if wanted == Some('?') || wanted.map(|c| c.to_ascii_uppercase()) == found => {}
                _ => return false,
            }
        }
        true
    }
    let (pattern, name) = (parts(pattern), parts(name));
    part_matches(pattern.0, name.0, 8) && part_matches(pattern.1, name.1, 3)
}
