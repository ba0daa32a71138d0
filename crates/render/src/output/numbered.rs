//! A file for each frame, named like `frames/%04d.png`.

use std::path::{Path, PathBuf};

use cellarium_io::output::{self, create_folder};

use super::{Encoder, WriteStill};
use crate::error::Result;
use crate::paint::Panel;
use crate::sheet::Sheet;

/// A file name with a place for a number in it.
pub(crate) struct Numbering {
    folder: PathBuf,
    before: String,
    digits: u8,
    after: String,
}

impl Numbering {
    /// The numbering of a path whose file name holds `%d` or the like of `%04d`.
    pub(super) fn of(path: &Path) -> Option<Numbering> {
        let name = path.file_name()?.to_string_lossy();
        name.match_indices('%').find_map(|(at, _)| {
            let (digits, after) = name[at + 1..].split_once('d')?;
            // Names such as `a%20dog` and `100%done` are no numbering.
            let digits =
                if digits.is_empty() { 0 } else { digits.strip_prefix('0')?.parse().ok()? };
            if after.starts_with(char::is_alphabetic) {
                return None;
            }
            let folder = path.parent()?.into();
            Some(Numbering { folder, before: name[..at].into(), digits, after: after.into() })
        })
    }
}

struct Numbered {
    names: Numbering,
    write: WriteStill,
    sheet: Sheet,
    next: u64,
}

pub(super) fn open(names: Numbering, write: WriteStill, sheet: Sheet) -> Result<Box<dyn Encoder>> {
    create_folder(&names.folder)?;
    Ok(Box::new(Numbered { names, write, sheet, next: 0 }))
}

impl Encoder for Numbered {
    fn frame(&mut self, frame: &[Panel]) -> Result {
        let Numbering { folder, before, digits, after } = &self.names;
        let name = format!("{before}{:0digits$}{after}", self.next, digits = usize::from(*digits));
        self.next += 1;
        Ok(output::write(folder.join(name), |file| (self.write)(file, &self.sheet, frame))?)
    }

    fn finish(self: Box<Self>) -> Result {
        Ok(())
    }
}
