//! The host folder that is drive C, and the only way from a guest's path to a host's.
//!
//! A path is followed one name at a time. `..` stops at the root, and a symbolic link counts only if it leads to
//! something inside the root. Only files and folders are visible, as a pipe or a device could block the host.

use std::fs;
use std::path::{Path, PathBuf};

use super::error::GemdosError;
use super::names;

/// A listing shows no more of a folder than this.
const ENTRY_LIMIT: usize = 10_000;
/// The longest current folder that fits the buffers that programs pass to `Dgetpath`.
const CURRENT_LIMIT: usize = 127;

pub struct Folder {
    /// Without links. `None` if there is no such folder.
    root: Option<PathBuf>,
    /// The names that lead from the root to the current folder.
    current: Vec<String>,
}

impl Folder {
    pub fn new(root: Option<&Path>) -> Self {
        Self { root: root.and_then(|root| root.canonicalize().ok()), current: Vec::new() }
    }

    pub fn current(&self) -> String {
        self.current.iter().map(|name| format!("\\{}", names::shorten(name))).collect()
    }

    pub fn change(&mut self, path: &str) -> Result<(), GemdosError> {
        let names = self.names(path)?;
        self.descend(&names)?;
        if names.iter().map(|name| names::shorten(name).len() + 1).sum::<usize>() > CURRENT_LIMIT {
            return Err(GemdosError::PathNotFound);
        }
        self.current = names;
        Ok(())
    }

    /// The host's path for an entry that exists, or for a new one in a folder that exists.
    pub fn locate(&self, path: &str) -> Result<PathBuf, GemdosError> {
        let mut names = self.names(path)?;
        let name = names.pop().ok_or(GemdosError::FileNotFound)?;
        self.find(&self.descend(&names)?, &name)
    }

    /// The entries of a folder by their short names, in order. Below the root, `.` and `..` come first.
    pub fn list(&self, path: &str) -> Result<Vec<(String, PathBuf)>, GemdosError> {
        let names = self.names(path)?;
        let folder = self.descend(&names)?;
        let dots = [".", ".."].into_iter().filter(|_| !names.is_empty()).map(|name| (name.into(), folder.clone()));
        let entries = entry_names(&folder).into_iter().map(|name| (names::shorten(&name), folder.join(name)));
        let mut entries: Vec<_> = entries.filter(|(_, path)| self.is_visible(path)).collect();
        entries.sort();
        entries.dedup_by(|a, b| a.0 == b.0);
        Ok(dots.chain(entries).collect())
    }

    /// The names that lead from the root along a path.
    fn names(&self, path: &str) -> Result<Vec<String>, GemdosError> {
        let path = match path.split_once(':') {
            Some(("c" | "C", rest)) => rest,
            Some((drive, _)) if drive.len() == 1 => return Err(GemdosError::BadDrive),
            _ => path,
        };
        let mut names = if path.starts_with(['\\', '/']) { Vec::new() } else { self.current.clone() };
        for name in path.split(['\\', '/']) {
            match name {
                "" | "." => {}
                ".." => drop(names.pop().ok_or(GemdosError::PathNotFound)?),
                _ => names.push(name.into()),
            }
        }
        Ok(names)
    }

    fn descend(&self, names: &[String]) -> Result<PathBuf, GemdosError> {
        names.iter().try_fold(self.root.clone().ok_or(GemdosError::BadDrive)?, |folder, name| {
            self.find(&folder, name).ok().filter(|path| path.is_dir()).ok_or(GemdosError::PathNotFound)
        })
    }

    /// Prefers the very name, then the name in another case, then one that is the same when shortened.
    fn find(&self, folder: &Path, name: &str) -> Result<PathBuf, GemdosError> {
        if !names::is_plain(name) {
            return Err(GemdosError::FileNotFound);
        }
        let short = names::shorten(name);
        let alike = entry_names(folder).into_iter().filter(|entry| names::shorten(entry) == short);
        let best = alike.min_by_key(|entry| (entry != name, !entry.eq_ignore_ascii_case(name), entry.clone()));
        let path = folder.join(best.unwrap_or(short));
        if path.symlink_metadata().is_err() || self.is_visible(&path) {
            Ok(path)
        } else {
            Err(GemdosError::AccessDenied)
        }
    }

    fn is_visible(&self, path: &Path) -> bool {
        let inside = |target: &PathBuf| self.root.as_ref().is_some_and(|root| target.starts_with(root));
        path.canonicalize().ok().filter(inside).is_some_and(|target| target.is_file() || target.is_dir())
    }
}

fn entry_names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(ENTRY_LIMIT);
    entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| names::is_plain(name)).collect()
}
