//! A page of animated thumbnails and facts, which needs no server and no network.
//!
//! The rows are JSON inside the page, and its script puts them on show as text, a screenful at a
//! time. A thumbnail is named for its pattern, and the page is put in place last, so an older
//! gallery in the same folder works until the new one is whole.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use cellarium_core::{Digest, Snapshot};
use cellarium_io::Document;
use cellarium_io::output::{Output, create_folder};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::error::{Result, refuse};
use crate::name::{own_name, without_folders};
use crate::output::{Medium, Target};
use crate::plan::{Allowance, Plan};
use crate::shoot::shoot;
use crate::space_time::line_of;
use crate::text::escape;
use crate::{Error, Options, Size};

const PAGE: &str = include_str!("page.html");
/// Where the rows go in the page.
const ROWS: &str = "ROWS";
/// The tag by which we recognize a page as our own, and so as safe to replace.
const MARK: &str = r#"<meta name="generator" content="Cellarium">"#;
const THUMBNAILS: &str = "thumbnails";
/// The hexadecimal digits in a thumbnail's name.
const NAME_LENGTH: usize = 16;
const THUMBNAIL_SIZE: Size = Size { width: 132, height: 132 };
/// The pixels to a cell in the space-time diagram of a line that is too long to show whole.
const THUMBNAIL_LINE_CELL: u32 = 2;
const THUMBNAIL_FRAMES: u64 = 64;
/// How far a pattern is run to learn how to show it.
const THUMBNAIL_GENERATIONS: u32 = 2000;
/// A pattern with more cells gets a still thumbnail, and no RLE to copy.
const MAX_CELLS: u32 = 50_000;
/// The most characters of a comment that are kept.
const MAX_COMMENT: usize = 2000;
/// The rows whose thumbnails are drawn side by side.
const BATCH: usize = 64;

/// A gallery that is being written. Its page appears on [`finish`](Gallery::finish).
pub struct Gallery {
    folder: PathBuf,
    page: Output,
    /// The threads draw one thumbnail each.
    pool: rayon::ThreadPool,
    engine: cellarium_engine::Options,
    waiting: Vec<(Value, Option<Snapshot>)>,
    /// About how much memory their patterns hold.
    waiting_bytes: usize,
    /// The thumbnails that the page shows.
    pictures: HashSet<PathBuf>,
    /// The most time for one thumbnail.
    time: Option<Duration>,
}

impl Gallery {
    /// Begins a gallery in `folder`, which is made if need be.
    pub fn create(
        folder: impl AsRef<Path>,
        title: &str,
        engine: &cellarium_engine::Options,
    ) -> Result<Gallery> {
        let folder = folder.as_ref().to_owned();
        let index = folder.join("index.html");
        if is_foreign(&index) {
            refuse!("{} is no gallery and would be replaced; use another folder", index.display())
        }
        create_folder(folder.join(THUMBNAILS))?;
        let mut page = Output::create(index)?;
        page.write_all(halves().0.replace("TITLE", &escape(title)).as_bytes())?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(engine.threads).build();
        Ok(Gallery {
            folder,
            page,
            pool: pool.map_err(std::io::Error::other)?,
            engine: engine.per_thread(),
            waiting: Vec::new(),
            waiting_bytes: 0,
            pictures: HashSet::new(),
            time: None,
        })
    }

    /// Gives up on a thumbnail after so many seconds, if there is a limit.
    pub fn with_time_limit(self, seconds: Option<f64>) -> Gallery {
        Gallery { time: seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()), ..self }
    }

    /// Adds a row. `facts` is a record, whose keys can be sorted by. A row with no pattern, such
    /// as a file that could not be read, has no picture.
    pub fn add(
        &mut self,
        name: &str,
        pattern: Option<&Snapshot>,
        facts: &impl Serialize,
    ) -> Result {
        self.add_named(name, None, &[], pattern, facts)
    }

    /// The same for a pattern from some `source`, whose file may give it a name and comments. The
    /// folders of a source are left out, since the page may be published.
    pub fn add_named(
        &mut self,
        source: &str,
        name: Option<&str>,
        comments: &[String],
        pattern: Option<&Snapshot>,
        facts: &impl Serialize,
    ) -> Result {
        let Ok(Value::Object(mut facts)) = serde_json::to_value(facts) else {
            refuse!("the facts of {source:?} in a gallery must be a record of keys and values")
        };
        facts.retain(|key, value| !value.is_null() && key != "name");
        let (name, file) = (own_name(name, source), without_folders(source));
        if let Some(Value::String(detail)) = facts.get_mut("detail") {
            *detail = detail.replace(&source[..source.len() - file.len()], "");
        }
        let mut row = json!({ "name": name, "facts": facts });
        if file != name && file != source {
            row["file"] = file.into();
        }
        let comment = comments.join("\n");
        if !comment.trim().is_empty() {
            row["comment"] = comment.trim().chars().take(MAX_COMMENT).collect::<String>().into();
        }
        self.waiting.push((row, pattern.cloned()));
        self.waiting_bytes +=
            pattern.map_or(0, |it| it.automaton.rule().bytes() + 16 * it.pattern.tree().size());
        let is_full = self.waiting.len() == BATCH || self.waiting_bytes > self.engine.memory / 4;
        if is_full { self.flush() } else { Ok(()) }
    }

    /// Puts the page in place, removes the thumbnails of earlier pages, and gives its path.
    pub fn finish(mut self) -> Result<PathBuf> {
        self.flush()?;
        self.page.write_all(halves().1.as_bytes())?;
        let path = self.page.path().to_owned();
        self.page.commit()?;
        let files = fs::read_dir(self.folder.join(THUMBNAILS))?.flatten().map(|entry| entry.path());
        for stale in files.filter(|file| is_thumbnail(file) && !self.pictures.contains(file)) {
            // The gallery is whole even if one stays.
            let _ = fs::remove_file(stale);
        }
        Ok(path)
    }

    fn flush(&mut self) -> Result {
        let mut rows = std::mem::take(&mut self.waiting);
        self.waiting_bytes = 0;
        let illustrate = |(row, pattern): &mut (Value, Option<Snapshot>)| {
            pattern.as_ref().map_or(Ok(()), |pattern| self.illustrate(row, pattern))
        };
        self.pool.install(|| rows.par_iter_mut().try_for_each(illustrate))?;
        for (row, _) in rows {
            self.pictures.extend(row["picture"].as_str().map(|picture| self.folder.join(picture)));
            // Only `<` can end the element that holds the rows.
            writeln!(self.page, "{}", row.to_string().replace('<', "\\u003c"))?;
        }
        Ok(())
    }

    /// Gives a row its thumbnail and its RLE.
    fn illustrate(&self, row: &mut Value, start: &Snapshot) -> Result {
        let is_small = start.pattern.population() <= MAX_CELLS.into();
        if is_small {
            let mut document = Document::from(start.clone());
            document.name = row["name"].as_str().map(String::from);
            row["rle"] = document.to_rle().ok().into();
        }
        // The name is a digest of all that decides the picture: rule, colors, cells and phase.
        let (automaton, cells) = (&start.automaton, &start.pattern);
        let (colors, period) = (&automaton.rule().definition().colors, automaton.rule().period());
        let draws = automaton.rule().has_chance().then_some(&start.generation);
        let look =
            (colors, cells.fingerprint(), cells.bounds(), period.time(&start.generation), draws);
        let name = Digest::of(format!("{} {look:?}", automaton.digest())).to_string();
        let picture = format!("{THUMBNAILS}/{}.gif", &name[..NAME_LENGTH]);
        if self.pictures.contains(&self.folder.join(&picture)) {
            row["picture"] = picture.into();
            return Ok(());
        }

        let is_line = line_of(start).is_some();
        let fits = automaton.topology().size().width.is_some_and(|it| it <= THUMBNAIL_SIZE.width);
        let cell_size = (is_line && !fits).then_some(THUMBNAIL_LINE_CELL);
        let options = Options { size: Some(THUMBNAIL_SIZE), cell_size, ..Options::default() };
        let mut allowance = Allowance { frames: THUMBNAIL_FRAMES, ..Allowance::new(&self.engine) };
        allowance.classify.generations = Some(THUMBNAIL_GENERATIONS.into());
        allowance.classify.population = Some(MAX_CELLS.into());
        if let Some(time) = self.time {
            allowance.engine.cancel = self.engine.cancel.after(time);
        }
        let medium = if is_small && !is_line { Medium::Film } else { Medium::Still };
        let drawn = Plan::new(start, &options, medium, None, &allowance).and_then(|plan| {
            let target = Target::new(&self.folder.join(&picture), &options)?;
            shoot(&[plan], None, target, &allowance.engine, |_, _| {})
        });
        // One pattern that cannot be run should not cost the gallery.
        match drawn {
            Ok(_) => row["picture"] = picture.into(),
            Err(Error::Write(error)) => return Err(error.into()),
            Err(error) => {
                self.engine.cancel.check()?;
                row["trouble"] = error.to_string().into();
            }
        }
        Ok(())
    }
}

/// Whether a file is named as our thumbnails are.
fn is_thumbnail(file: &Path) -> bool {
    let name = file.file_name().and_then(|name| name.to_str()?.strip_suffix(".gif"));
    name.is_some_and(|name| {
        name.len() == NAME_LENGTH && name.bytes().all(|it| it.is_ascii_hexdigit())
    })
}

/// Whether there is a page that someone else made.
fn is_foreign(page: &Path) -> bool {
    let mut head = Vec::new();
    let mut read = || File::open(page)?.take(1024).read_to_end(&mut head);
    page.is_file() && read().is_ok() && !String::from_utf8_lossy(&head).contains(MARK)
}

/// The page before and after its rows.
fn halves() -> (&'static str, &'static str) {
    PAGE.split_once(ROWS).expect("the page has a place for its rows")
}
