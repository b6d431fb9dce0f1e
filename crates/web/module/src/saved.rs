//! What a guest has saved, as the browser keeps it. `docs/browser.md` has the format.

use std::collections::BTreeMap;

use petri_machine::storage::{Link, Memory, Storage};
use petri_session::MAX_FILE_BYTES;
use serde::{Deserialize, Serialize};

use crate::bytes::Bytes;

const VERSION: u32 = 1;
/// A host's folder may lead back into itself through a link.
const DEEPEST: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    path: Vec<String>,
    /// A folder has none.
    bytes: Option<Bytes>,
}

impl File {
    pub fn named(name: &str, bytes: &[u8]) -> Self {
        Self { path: vec![name.to_owned()], bytes: Some(Bytes(bytes.into())) }
    }
}

/// Only what differs from the page's own files, so that a new version of a game brings its new ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saved {
    version: u32,
    files: Vec<File>,
    removed: Vec<Vec<String>>,
    /// Disks and cartridges, by the fingerprints that they had when new.
    media: BTreeMap<String, Bytes>,
}

impl Default for Saved {
    fn default() -> Self {
        Self { version: VERSION, files: Vec::new(), removed: Vec::new(), media: BTreeMap::new() }
    }
}

impl Saved {
    /// Gives nothing for text that is damaged, or of another version.
    pub fn parse(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().filter(|saved: &Self| saved.version == VERSION)
    }

    /// A medium as the guest has left it.
    pub fn newest<'a>(&'a self, original: &'a Bytes) -> &'a [u8] {
        &self.media.get(&original.fingerprint()).unwrap_or(original).0
    }

    pub fn keep_medium(&mut self, original: &Bytes, written: Bytes) {
        self.media.insert(original.fingerprint(), written);
    }

    pub fn keep_files(&mut self, first: &[File], mut now: Vec<File>) {
        let is_gone = |old: &&File| now.iter().all(|file| file.path != old.path);
        self.removed = first.iter().filter(is_gone).map(|file| file.path.clone()).collect();
        now.retain(|file| !first.contains(file));
        self.files = now;
    }

    /// The page's own files, as the guest has left them. One that has lost its place is left out.
    pub fn storage(&self, first: &[File]) -> Memory {
        let mut memory = Memory::default();
        for File { path, bytes } in first.iter().filter(|file| !self.removed.contains(&file.path)).chain(&self.files) {
            _ = match bytes {
                Some(bytes) => memory.claim(path, true).and_then(|_| memory.write(path, 0, 0, &bytes.0)).map(drop),
                None => memory.make_folder(path),
            };
        }
        memory
    }
}

/// All that a storage holds, each folder before what is in it.
pub fn read_files(link: &Link) -> Result<Vec<File>, String> {
    let (mut link, mut files, mut folders, mut room) = (link.afresh(), Vec::new(), vec![Vec::new()], MAX_FILE_BYTES);
    while let Some(folder) = folders.pop() {
        for name in link.list(&folder).unwrap_or_default() {
            let path = [&folder[..], &[name]].concat();
            // What cannot be read is not there for a guest either.
            let Ok(entry) = link.describe(&path) else { continue };
            let too_much =
                || format!("it holds more than {} MB, or is over {DEEPEST} folders deep", MAX_FILE_BYTES >> 20);
            room = room
                .checked_sub(u64::from(entry.length).max(256))
                .filter(|_| path.len() <= DEEPEST)
                .ok_or_else(too_much)?;
            if entry.is_folder {
                folders.push(path.clone());
                files.push(File { path, bytes: None });
            } else if let Ok(bytes) = link.read(&path, 0, entry.length) {
                files.push(File { path, bytes: Some(Bytes(bytes.into())) });
            }
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(path: &str, text: Option<&str>) -> File {
        File { path: path.split('/').map(String::from).collect(), bytes: text.map(|it| Bytes(it.as_bytes().into())) }
    }

    #[test]
    fn version_1_is_read_and_no_other() {
        let text = r#"{"version":1,"files":[{"path":["A"],"bytes":null},{"path":["A","B"],"bytes":"aGk="}],
                       "removed":[["OLD"]],"media":{"af63dc4c8601ec8c":"Yg=="}}"#;
        let saved = Saved::parse(text).unwrap();
        let files = read_files(&Link::new(saved.storage(&[file("OLD", Some(""))])));
        assert_eq!(files.unwrap(), [file("A", None), file("A/B", Some("hi"))]);
        assert_eq!(saved.newest(&Bytes(b"a"[..].into())), b"b");
        assert_eq!([Saved::parse(&text.replace(":1,", ":2,")), Saved::parse(&text[..50])], [None, None]);
    }

    #[test]
    fn a_new_version_of_a_game_keeps_the_scores_and_brings_its_own_levels() {
        let mut saved = Saved::default();
        let first = [file("LEVEL", Some("old")), file("SCORE", Some("0"))];
        saved.keep_files(&first, vec![first[0].clone(), file("SCORE", Some("99"))]);
        let files = read_files(&Link::new(saved.storage(&[file("LEVEL", Some("new")), first[1].clone()])));
        assert_eq!(files.unwrap(), [file("LEVEL", Some("new")), file("SCORE", Some("99"))]);
    }
}
