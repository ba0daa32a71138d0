//! A pattern with all that its file says about it, and saving one.

use std::io::{BufWriter, Write};
use std::path::Path;

use cellarium_core::Snapshot;
use cellarium_notation::error::{Error, Result};
use cellarium_notation::pattern::database::Stated;
use cellarium_notation::pattern::{Annotated, Format, is_gzip};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::collection::Collection;
use crate::output::Output;

/// A pattern under its rule, with the notes from its file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Document {
    /// The cells, the rule, the grid and the generation.
    pub snapshot: Snapshot,
    /// The name that the file gives.
    pub name: Option<String>,
    /// The author that the file gives.
    pub author: Option<String>,
    /// The comments, a line each.
    pub comments: Vec<String>,
    /// What the user should know about how it was read.
    pub warnings: Vec<String>,
    /// The period and the displacement that a database gives for it.
    #[doc(hidden)]
    pub stated: Option<Stated>,
    /// Whether its notes were not Unicode, and were taken for Windows-1252.
    pub(crate) has_guessed_text: bool,
    /// The file that it came from, if that has more patterns.
    pub(crate) collection: Option<Collection>,
}

impl From<Snapshot> for Document {
    fn from(snapshot: Snapshot) -> Document {
        Document { snapshot, ..Document::default() }
    }
}

impl Document {
    /// Writes the file `path` in the format that its extension names, and gives a warning for each
    /// thing that the format cannot hold. If it fails, what was there is unharmed.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>> {
        self.save_as(Format::of(path.as_ref())?, Output::create(path)?)
    }

    /// Fills and commits `output`, packing it if its name ends in `.gz`.
    pub fn save_as(&self, format: Format, output: Output) -> Result<Vec<String>> {
        self.save_packed(format, is_gzip(output.path()), output)
    }

    /// Fills and commits `output`, packed or not whatever its name.
    #[doc(hidden)]
    pub fn save_packed(&self, format: Format, gzip: bool, output: Output) -> Result<Vec<String>> {
        save(std::slice::from_ref(self), format, gzip, output)
    }

    /// Like [`save_as`](Document::save_as), for several patterns one after another.
    #[doc(hidden)]
    pub fn save_all(documents: &[Document], format: Format, output: Output) -> Result<Vec<String>> {
        save(documents, format, is_gzip(output.path()), output)
    }

    /// Writes the text of a file, and gives a warning for each thing that the format cannot hold.
    /// A pattern that is too large for the format is refused before anything is written.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> Result<Vec<String>> {
        let Document { snapshot, name, author, comments, .. } = self;
        let mut warnings = format.write(Annotated { snapshot, name, author, comments }, out)?;
        if format != Format::Rle && self.snapshot.automaton.rule().carried_file().is_some() {
            warnings.push("only RLE can carry the rule's own table, so it is left out".into());
        }
        let mut notes = self.name.iter().chain(&self.author).chain(&self.comments);
        if self.has_guessed_text && notes.any(|note| !note.is_ascii()) {
            let warning =
                "the comments were not Unicode, and were read as Windows-1252; check their letters";
            warnings.push(warning.into());
        }
        Ok(warnings)
    }

    /// The text of an RLE file.
    pub fn to_rle(&self) -> Result<String> {
        let mut text = Vec::new();
        self.write(Format::Rle, &mut text)?;
        String::from_utf8(text).map_err(Error::new)
    }
}

fn save(
    documents: &[Document],
    format: Format,
    gzip: bool,
    mut output: Output,
) -> Result<Vec<String>> {
    let path = output.path().to_owned();
    let place = |error: Error| match error.io_kind() {
        Some(_) => error,
        None => error.within(format_args!("cannot write {}", path.display())),
    };
    documents
        .iter()
        .flat_map(|it| &it.collection)
        .try_for_each(|collection| collection.protect(&path))?;
    let mut warnings = Vec::new();
    let mut write = |out: &mut dyn Write| -> Result<()> {
        for document in documents {
            warnings.extend(document.write(format, out).map_err(place)?);
        }
        Ok(())
    };
    if gzip {
        let mut packed = BufWriter::new(GzEncoder::new(&mut output, Compression::default()));
        write(&mut packed)?;
        packed.into_inner().map_err(|error| error.into_error())?.finish()?;
    } else {
        write(&mut output)?;
    }
    output.commit()?;
    Ok(warnings)
}
