//! The patterns in a zip archive, which may bring its own rules.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cellarium_notation::limits::{MAX_PATTERN_BYTES, MAX_RULE_BYTES};
use cellarium_notation::names::has_extension;
use tempfile::TempDir;
use zip::ZipArchive;

use crate::RULE_EXTENSIONS;
use crate::inputs::{self, Input, Inputs, Origin};

/// The most members in an archive.
const MAX_MEMBERS: usize = 1 << 20;

/// The members of an archive, in the order in which they are stored.
pub(super) struct Archive<R> {
    zip: ZipArchive<R>,
    name: String,
    next: usize,
    rules: Option<Arc<ArchiveRules>>,
}

/// The rules of an archive, in a folder that lasts as long as this does.
pub struct ArchiveRules {
    folder: TempDir,
    archive: String,
    /// The member that each file came from.
    members: BTreeMap<PathBuf, String>,
}

impl ArchiveRules {
    /// A message with places in the archive instead of those in the folder.
    pub fn relocate(&self, mut message: String) -> String {
        for (file, member) in &self.members {
            let place = format!("{}/{member}", self.archive);
            message = message.replace(&*file.to_string_lossy(), &place);
        }
        message.replace(&*self.folder.path().to_string_lossy(), &self.archive)
    }
}

impl<R: Read + Seek> Archive<R> {
    pub fn open(bytes: R, name: &str) -> io::Result<Archive<R>> {
        let zip = ZipArchive::new(bytes)?;
        if zip.len() > MAX_MEMBERS {
            let message = format!("an archive may have at most {MAX_MEMBERS} members");
            return Err(io::Error::other(message));
        }
        let mut archive = Archive { zip, name: name.into(), next: 0, rules: None };
        archive.unpack_rules()?;
        Ok(archive)
    }

    /// Unpacks the rule files into a temporary folder, since rules are looked for in a pattern's
    /// folder. Together they may be as large as one rule. Paths within the archive are dropped.
    fn unpack_rules(&mut self) -> io::Result<()> {
        let (mut room, mut unpacked) = (MAX_RULE_BYTES, None);
        for index in 0..self.zip.len() {
            let member = self.member_name(index);
            let path = Path::new(&member);
            let is_rule = has_extension(path, RULE_EXTENSIONS)
                && !has_extension(path, &["lua"])
                && !member.ends_with('/');
            let Some(file) = path.file_name().filter(|_| is_rule) else { continue };
            let text = self.read(index, room)?;
            room -= text.len();
            let rules: &mut ArchiveRules = match &mut unpacked {
                Some(rules) => rules,
                None => unpacked.insert(ArchiveRules {
                    folder: TempDir::new()?,
                    archive: self.name.clone(),
                    members: BTreeMap::new(),
                }),
            };
            let file = rules.folder.path().join(file);
            std::fs::write(&file, text)?;
            rules.members.insert(file, member);
        }
        self.rules = unpacked.map(Arc::new);
        Ok(())
    }

    fn member_name(&self, index: usize) -> String {
        self.zip.name_for_index(index).and_then(Result::ok).unwrap_or_default().replace('\\', "/")
    }

    fn read(&mut self, index: usize, most: usize) -> io::Result<Vec<u8>> {
        let (member, mut bytes) = (self.zip.by_index(index)?, Vec::new());
        // The size that a member declares may be a lie.
        if member.size() > most as u64
            || member.take(most as u64 + 1).read_to_end(&mut bytes)? > most
        {
            return Err(io::Error::other(format!("it unpacks to more than {} MB", most >> 20)));
        }
        Ok(bytes)
    }
}

impl<R: Read + Seek> Iterator for Archive<R> {
    type Item = Inputs<'static>;

    fn next(&mut self) -> Option<Inputs<'static>> {
        let index =
            (self.next..self.zip.len()).find(|&index| !self.member_name(index).ends_with('/'))?;
        self.next = index + 1;
        let name = format!("{}/{}", self.name, self.member_name(index));
        Some(match inputs::may_be_stray(Path::new(&name)) {
            None => Box::new(std::iter::once(Input::Stray)),
            Some(_) if has_extension(Path::new(&name), &["zip"]) => {
                inputs::unreadable(name, "an archive within an archive must be unpacked first")
            }
            Some(may_be_stray) => match self.read(index, MAX_PATTERN_BYTES) {
                Ok(bytes) => {
                    let origin = Origin { name, may_be_stray, rules: self.rules.clone() };
                    let folder = self.rules.as_ref().map(|rules| rules.folder.path());
                    inputs::entries(Cursor::new(bytes), origin, folder)
                }
                Err(cause) => inputs::unreadable(name, cause),
            },
        })
    }
}
