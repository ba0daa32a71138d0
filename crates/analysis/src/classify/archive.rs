//! The patterns in a zip archive, which may bring its own rules.

use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use cellarium_notation::limits::{MAX_PATTERN_BYTES, MAX_RULE_BYTES};
use tempfile::TempDir;
use zip::ZipArchive;

use super::inputs::{self, Input, Inputs};

/// The most members in an archive.
const MAX_MEMBERS: usize = 1 << 20;

/// The members of an archive, in the order in which they are stored.
pub(super) struct Archive<R> {
    zip: ZipArchive<R>,
    name: String,
    next: usize,
    rules: Option<Arc<TempDir>>,
}

impl<R: Read + Seek> Archive<R> {
    pub fn open(bytes: R, name: &str) -> io::Result<Archive<R>> {
        let zip = ZipArchive::new(bytes)?;
        if zip.len() > MAX_MEMBERS {
            return Err(io::Error::other(format!(
                "an archive may have at most {MAX_MEMBERS} members"
            )));
        }
        let mut archive = Archive { zip, name: name.into(), next: 0, rules: None };
        archive.unpack_rules()?;
        Ok(archive)
    }

    /// Rules are looked for in the folder of a pattern, so they get one. They share the limit of
    /// one rule, and only the last part of a member's name is used.
    fn unpack_rules(&mut self) -> io::Result<()> {
        let mut room = MAX_RULE_BYTES;
        for index in 0..self.zip.len() {
            let member = self.member_name(index);
            let path = Path::new(&member);
            let is_rule =
                inputs::has_extension(path, &["rule", "table", "tree"]) && !member.ends_with('/');
            let Some(file) = path.file_name().filter(|_| is_rule) else { continue };
            let text = self.read(index, room)?;
            room -= text.len();
            let folder = match &self.rules {
                Some(folder) => folder,
                None => self.rules.insert(Arc::new(TempDir::new()?)),
            };
            std::fs::write(folder.path().join(file), text)?;
        }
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
            Some(_) if inputs::has_extension(Path::new(&name), &["zip"]) => {
                inputs::unreadable(name, "an archive within an archive must be unpacked first")
            }
            Some(may_be_stray) => match self.read(index, MAX_PATTERN_BYTES) {
                Ok(bytes) => inputs::member(bytes, name, may_be_stray, self.rules.clone()),
                Err(cause) => inputs::unreadable(name, cause),
            },
        })
    }
}
