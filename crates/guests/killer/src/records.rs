//! The high scores on disk.
//!
//! GEMDOS cannot replace a file in one step. So a new table is written under another name, the old one becomes the
//! backup, and the new one takes its name. Whenever the power fails, one of the two can be read.

use petri_automata::killer::scores::{Entry, FILE_BYTES, Table, Unreadable};
use petri_guest::st::fs::{self, File};

const FILE: &str = "KILLER.DAT";
const BACKUP: &str = "KILLER.BAK";
const DRAFT: &str = "KILLER.NEW";
/// Open for writing during a save, so that games which share the folder take turns.
const LOCK: &str = "KILLER.LCK";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    Unreadable(Unreadable),
    Disk(fs::Error),
}

impl From<fs::Error> for Trouble {
    fn from(error: fs::Error) -> Self {
        Self::Disk(error)
    }
}

#[derive(Default)]
pub struct Records {
    /// What the file holds, with the wins that are not in it yet.
    pub table: Table,
    unsaved: Table,
}

impl Records {
    /// Reads the file again, as another game may have added to it.
    pub fn refresh(&mut self) -> Result<(), Trouble> {
        self.table = match read(FILE) {
            Err(Trouble::Disk(fs::Error::NotFound)) => read(BACKUP).unwrap_or_default(),
            table => table?,
        };
        for &entry in self.unsaved.entries() {
            self.table.insert(entry);
        }
        Ok(())
    }

    pub fn add(&mut self, entry: Entry) {
        self.table.insert(entry);
        self.unsaved.insert(entry);
    }

    pub fn is_saved(&self) -> bool {
        self.unsaved.entries().is_empty()
    }

    /// Never touches a file that it cannot read.
    pub fn save(&mut self) -> Result<(), Trouble> {
        let lock = File::create(LOCK)?;
        let result = self.refresh().and_then(|()| Ok(replace(&self.table)?));
        drop(lock);
        // Another game may have it by now, and it does no harm if it stays.
        let _ = fs::remove(LOCK);
        result.inspect(|()| self.unsaved = Table::default())
    }
}

/// Gives the file a name that no other has, so that a new one can be started.
pub fn set_aside() -> Result<(), Trouble> {
    let mut result = Ok(());
    for last in *b"D123456789" {
        let mut name = *b"KILLER.BAD";
        name[9] = last;
        result = fs::rename(FILE, str::from_utf8(&name).unwrap_or_default());
        if result.is_ok() {
            break;
        }
    }
    Ok(result?)
}

fn read(name: &str) -> Result<Table, Trouble> {
    // One byte more shows a file that is too long.
    Table::decode(File::open(name)?.read(&mut [0; FILE_BYTES + 1])?).map_err(Trouble::Unreadable)
}

fn replace(table: &Table) -> Result<(), fs::Error> {
    let result = write_draft(table).and_then(|()| {
        if File::open(FILE).is_ok() {
            fs::remove(BACKUP).or_else(|error| if error == fs::Error::NotFound { Ok(()) } else { Err(error) })?;
            fs::rename(FILE, BACKUP)?;
        }
        fs::rename(DRAFT, FILE)
    });
    // The file that is left over would only confuse. The failure to report is the first.
    let _ = fs::remove(if result.is_ok() { BACKUP } else { DRAFT });
    result
}

fn write_draft(table: &Table) -> Result<(), fs::Error> {
    let mut draft = File::create(DRAFT)?;
    draft.write(&table.encode())?;
    draft.close()
}
