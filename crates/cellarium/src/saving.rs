//! Writing what several commands write: patterns and galleries.

use std::io::{BufWriter, Write};
use std::path::Path;

use cellarium_io::Document;
use cellarium_io::output::Output;
use cellarium_notation::pattern::Format;
use cellarium_render::Gallery;

use crate::failure::Outcome;
use crate::terminal::{self, Stdout};

/// Begins the file at `path`. There is none for `-`, which stands for stdout.
pub fn open(path: &Path) -> Outcome<Option<Output>> {
    Ok((path != Path::new("-")).then(|| Output::create(path)).transpose()?)
}

/// Writes a pattern to `file`, or else to stdout, and warns of what the format cannot hold.
pub fn save(document: &Document, format: Format, file: Option<Output>) -> Outcome {
    let mut stdout = BufWriter::new(Stdout);
    let warnings = match file {
        Some(file) => document.save_as(format, file)?,
        None => document.write(format, &mut stdout)?,
    };
    stdout.flush()?;
    warnings.iter().for_each(terminal::warn);
    Ok(())
}

/// Puts the page in place, and says where it is.
pub fn publish(gallery: Gallery) -> Outcome {
    terminal::note(format!("wrote {}", gallery.finish()?.display()));
    Ok(())
}
