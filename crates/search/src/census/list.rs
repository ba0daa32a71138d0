//! Soups that are given, in place of random ones.

use std::ffi::OsString;

use cellarium_core::{Automaton, Digest, Pattern, Snapshot};
use cellarium_engine as engine;
use cellarium_io::inputs::{self, Input};
use cellarium_io::{Document, Library, Overrides};
use cellarium_notation::pattern::rle;
use cellarium_notation::printable::printable;

use crate::error::{Error, Result};
use crate::{objects, parallel};

/// The digest of a list takes in this many soups at a time.
const CHUNK: usize = 1024;

/// Soups of one rule, numbered from 0. All are read before any is run, since shards need their number
/// and a census file their digest. Each is kept as a line of RLE.
#[derive(Debug, Default)]
pub struct SoupList {
    /// That of the first soup.
    automaton: Option<Automaton>,
    soups: Vec<Listed>,
    /// The most cells in any of them.
    pub(super) largest: u64,
}

#[derive(Debug)]
pub(super) struct Listed {
    pub name: Box<str>,
    pub rle: Box<str>,
}

impl SoupList {
    /// Every pattern in a file, a folder, an archive or `-`. One that cannot be read is an error.
    pub(super) fn read(
        library: &Library,
        overrides: &Overrides,
        input: OsString,
        engine: &engine::Options,
    ) -> Result<SoupList> {
        let (mut list, inputs) = (SoupList::default(), [input]);
        let work = |(): &mut (), input| document(library, overrides, input);
        parallel::ordered(inputs::open(&inputs), engine, work, |found| {
            let Some((name, document)) = found? else { return Ok(()) };
            library.warn_once(document.warnings);
            list.push(&name, &document.snapshot, engine)
        })?;
        Ok(list)
    }

    /// Adds a soup, which must have the rule of the others.
    pub fn push(
        &mut self,
        name: &str,
        soup: &Snapshot,
        engine: &engine::Options,
    ) -> Result<(), Error> {
        let mut add = || {
            engine.cancel.check()?;
            let first = self.automaton.get_or_insert_with(|| soup.automaton.clone());
            if *first != soup.automaton {
                return Err(Error::TwoRules {
                    first: first.to_string(),
                    other: soup.automaton.to_string(),
                });
            }
            crate::soups::check(first)?;
            // Soups are run from generation 0.
            let soup = objects::in_phase(soup, 0, engine)?;
            if first.rule().period().time(&soup.generation)
                != first.rule().period().time(&0u8.into())
            {
                return Err(Error::LateSoup);
            }
            self.soups.push(Listed {
                name: name.into(),
                rle: rle::line(&soup).map_err(|_| Error::HugeSoup)?.into(),
            });
            self.largest =
                self.largest.max(soup.pattern.population().try_into().unwrap_or(u64::MAX));
            Ok(())
        };
        add().map_err(|error| error.at(printable(name)))
    }

    pub(super) fn automaton(&self) -> Result<&Automaton> {
        self.automaton.as_ref().ok_or(Error::Nothing("soups in the input"))
    }

    pub(super) fn count(&self) -> u64 {
        self.soups.len() as u64
    }

    pub(super) fn get(&self, number: u64) -> &Listed {
        &self.soups[number as usize]
    }

    pub(super) fn pattern(&self, number: u64) -> Result<Pattern> {
        Ok(rle::read_line(&self.get(number).rle, self.automaton()?.rule())?)
    }

    /// A digest of the cells of each soup in turn. Their names and their file's format do not count.
    pub(super) fn digest(&self) -> String {
        let absorb = |digest: String, soups: &[Listed]| {
            Digest::of(soups.iter().fold(digest, |text, soup| text + &soup.rle)).to_string()
        };
        self.soups.chunks(CHUNK).fold(String::new(), absorb)
    }
}

/// The name and the pattern of one input, unless it is not meant to be a pattern.
fn document(
    library: &Library,
    overrides: &Overrides,
    input: Input,
) -> Result<Option<(String, Document)>> {
    match input {
        Input::End | Input::Stray => Ok(None),
        Input::Unreadable { cause, .. } => Err(cellarium_notation::Error::new(cause).into()),
        Input::Named(name) => {
            Ok(Some((name.to_string_lossy().into(), library.load(&name, overrides)?)))
        }
        Input::Entry { origin, entry, is_alone } => {
            let line = entry.as_ref().ok().filter(|_| !is_alone).map(|entry| entry.line());
            match entry.and_then(|entry| library.read(&entry, overrides)) {
                Err(error) if origin.may_be_stray && error.holds_no_pattern() => Ok(None),
                Err(error) => Err(error.into()),
                Ok(document) => {
                    Ok(Some((origin.name_of(line, document.name.as_deref()), document)))
                }
            }
        }
    }
}
