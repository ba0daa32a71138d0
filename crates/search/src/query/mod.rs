//! Choosing, ordering and laying out what any search reports.
//!
//! A [`Query`] knows a record only by the keys that it serializes to, so `--where`, `--sort` and
//! `--stamp` mean the same in every search. A search's front uses one like this:
//!
//! ```text
//! let mut query = Query::new(&options, &typical_record, cellarium_lua::condition)?;
//! for each row:  if let Some(row) = query.offer(row)? { report(row) }
//! for row in query.sorted() { report(row) }
//! for warning in query.finish(&engine)? { warn(warning) }
//! ```

mod layout;
mod order;
mod row;
mod stamp;
mod values;

use std::path::{Path, PathBuf};

use cellarium_engine as engine;
use cellarium_io::output::identity;
use cellarium_notation::names::suggest;
use order::{Order, Rank};
pub use row::{Detector, Detectors, Row};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use stamp::Stamp;
pub use values::{check_text, is_speed_key, speed_value};

use crate::error::{Error, refusal};

/// A record's keys and their values.
pub type Fields = Map<String, Value>;

/// Which records to report, and how. The fields are named as the flags are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "clap", derive(clap::Args), group(skip), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct Options {
    /// Report only the records for which this Lua expression over their keys holds, as in
    /// 'kind == "spaceship" and period > 4'.
    #[serde(rename = "where")]
    #[cfg_attr(
        feature = "clap",
        arg(
            long = "where",
            value_name = "EXPR",
            allow_hyphen_values = true,
            help_heading = "Query"
        )
    )]
    pub condition: Option<String>,
    /// Order them by these keys, with commas between. -KEY puts the largest first.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "KEY", allow_hyphen_values = true, help_heading = "Query")
    )]
    pub sort: Vec<String>,
    /// Lay their objects out as one labeled pattern, in this .rle or .mc file.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE", help_heading = "Query"))]
    pub stamp: Option<PathBuf>,
}

impl Options {
    /// Fails if the stamp collection would replace one of the search's other `files`.
    pub fn spares(&self, files: impl IntoIterator<Item: AsRef<Path>>) -> Result<(), Error> {
        self.stamp.as_deref().map_or(Ok(()), |stamp| check_apart(stamp, files))
    }
}

/// Fails if an `output` is one of some other `files`.
pub(crate) fn check_apart(
    output: &Path,
    files: impl IntoIterator<Item: AsRef<Path>>,
) -> Result<(), Error> {
    let own = identity(output);
    if files.into_iter().any(|file| identity(file.as_ref()) == own) {
        let cause =
            format!("{} is given for two purposes, and would be overwritten", output.display());
        return Err(refusal(cause, "give each a file of its own"));
    }
    Ok(())
}

/// A test of records, made from the text of `--where`.
pub trait Condition {
    /// Whether a record passes, or else what is wrong with the test.
    fn holds(&self, record: &Fields) -> Result<bool, String>;
}

/// Makes the condition of an expression over some keys, or says what is wrong with it.
pub type Compiler = fn(expression: &str, keys: &[String]) -> Result<Box<dyn Condition>, String>;

/// A query over records of type `T`.
pub struct Query<T> {
    keys: Vec<String>,
    condition: Option<Box<dyn Condition>>,
    order: Option<Order>,
    stamp: Option<Stamp>,
    /// The rows that wait to be sorted.
    held: Vec<(Vec<Rank>, Row<T>)>,
}

impl<T: Serialize> Query<T> {
    /// Checks the options against a `typical` record, which has all the keys that the rows will
    /// have. The condition is tried on it, so the fewer of its values are null, the more mistakes
    /// show before any work is done.
    pub fn new(
        options: &Options,
        typical: &impl Serialize,
        compile: Compiler,
    ) -> Result<Query<T>, Error> {
        let typical = fields(typical);
        let keys: Vec<String> = typical.keys().cloned().collect();
        let tried = |expression: &String| {
            let condition = compile(expression, &keys)?;
            condition.holds(&typical).map(|_| condition)
        };
        let condition = options.condition.as_ref().map(tried).transpose().map_err(Error::Where)?;
        let order = Order::new(&options.sort, &keys)?;
        let stamp = options.stamp.as_deref().map(Stamp::create).transpose()?;
        Ok(Query { keys, condition, order, stamp, held: Vec::new() })
    }

    /// The keys of the rows, in order.
    pub fn keys(&self) -> &[String] {
        &self.keys
    }

    /// Whether all rows wait until the end.
    pub fn sorts(&self) -> bool {
        self.order.is_some()
    }

    /// The columns of a text table: the keys that it has always `shown`, those that the rows are sorted by,
    /// and those that `detectors` add.
    pub fn columns(&self, shown: &[impl AsRef<str>], detectors: &Detectors) -> Vec<String> {
        let mut columns: Vec<String> = shown.iter().map(|key| key.as_ref().into()).collect();
        for key in self.order.iter().flat_map(Order::keys).chain(detectors.keys()) {
            columns.extend((!columns.contains(key)).then(|| key.clone()));
        }
        columns
    }

    /// Takes a row, and gives it back if it is to be reported now. It is not if it fails the
    /// condition, or has to wait for [`sorted`](Query::sorted).
    pub fn offer(&mut self, row: Row<T>) -> Result<Option<Row<T>>, Error> {
        if self.condition.is_none() && self.order.is_none() && self.stamp.is_none() {
            return Ok(Some(row));
        }
        let record = fields(&row);
        if let Some(condition) = &self.condition
            && !condition.holds(&record).map_err(Error::Where)?
        {
            return Ok(None);
        }
        if let Some(order) = &self.order {
            self.held.push((order.ranks(&record), row));
            return Ok(None);
        }
        if let Some(stamp) = &mut self.stamp {
            stamp.add(&record, row.pattern.as_ref());
        }
        Ok(Some(row))
    }

    /// The rows that have waited, in order. Those that tie stay in the order in which they came.
    pub fn sorted(&mut self) -> Vec<Row<T>> {
        let (mut held, Some(order)) = (std::mem::take(&mut self.held), &self.order) else {
            return Vec::new();
        };
        held.sort_by(|(a, _), (b, _)| order.compare(a, b));
        if let Some(stamp) = &mut self.stamp {
            held.iter().for_each(|(_, row)| stamp.add(&fields(row), row.pattern.as_ref()));
        }
        held.into_iter().map(|(_, row)| row).collect()
    }

    /// Writes the stamp collection of all the rows that have been given back, if one was asked
    /// for. It gives warnings.
    pub fn finish(self, engine: &engine::Options) -> Result<Vec<String>, Error> {
        self.stamp.map_or(Ok(Vec::new()), |stamp| stamp.write(engine))
    }
}

fn fields(record: &impl Serialize) -> Fields {
    match serde_json::to_value(record) {
        Ok(Value::Object(fields)) => fields,
        _ => panic!("a record serializes as a map"),
    }
}

/// Says that `name` is none of the `keys`, and gives the nearest one or else all of them.
pub fn unknown_key(name: &str, keys: &[String]) -> String {
    let name = cellarium_notation::error::shorten(name);
    match suggest(&name, keys) {
        Some(near) => format!("the records have no key `{name}`; did you mean `{near}`?"),
        None => format!("the records have no key `{name}`; they have {}", keys.join(", ")),
    }
}
