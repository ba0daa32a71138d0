//! Choosing which finds to keep, and writing those to an `.sss` file.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use cellarium_core::{Cell, Digest, Point, Rect, Rule};
use cellarium_io::output::Output;
use cellarium_io::text;
use cellarium_notation::limits::MAX_PATTERN_BYTES;
use cellarium_notation::names::has_extension;
use cellarium_notation::pattern::database::SssRow;
use cellarium_notation::pattern::rle;

use super::branch::Branch;
use super::plan::Plan;
use super::{Event, Kind, Options, Record};
use crate::error::{Error, Result, count, refusal};
use crate::query::{self, Compiler, Query, Row};

/// A period, and a displacement whatever its direction. As in the 5S project, c/2 and 2c/4 are two speeds.
type Speed = (u64, (i64, i64));

fn speed(plan: &Plan, period: u64, shift: Point) -> Speed {
    (period, plan.lattice.geometry().legs(shift))
}

/// Where events go.
pub(super) type Watch<'a> = &'a mut dyn FnMut(Event) -> std::io::Result<()>;

/// The finds go through `known`, `where`, `smallest`, `limit` and `sort`, in that order.
pub(super) struct Harvest {
    /// The least population that is known for each speed.
    known: BTreeMap<Speed, u64>,
    condition: Query<Record>,
    /// The smallest find of each speed so far, if only those are kept.
    smallest: Option<BTreeMap<Speed, (Branch, Record)>>,
    limit: u64,
    order: Query<Record>,
    needs_patterns: bool,
    file: Option<Output>,
    /// How many finds are kept.
    pub count: u64,
    /// The branches of those that have been reported, if there is a checkpoint.
    reported: Option<Vec<Branch>>,
    /// Those of the finds that came after the limit was reached.
    pub surplus: Vec<Branch>,
    warnings: Vec<String>,
}

impl Harvest {
    pub fn new(
        plan: &Plan,
        options: &Options,
        asked: &query::Options,
        compile: Compiler,
    ) -> Result<Harvest> {
        if plan.target.is_some()
            && (options.smallest || options.known.is_some() || options.output.is_some())
        {
            let cause = "`smallest`, `known` and `output` go by speeds, which a hunt for a target does not find";
            return Err(refusal(cause, "leave them out"));
        }
        check_files(options, asked)?;
        let (mut filter, mut rest) = (query::Options::default(), asked.clone());
        filter.condition = rest.condition.take();
        let known = options.known.as_deref().map(|path| read_known(path, plan));
        let (known, warnings) = known.transpose()?.unwrap_or_default();
        Ok(Harvest {
            known,
            condition: Query::new(&filter, &Record::typical(), compile)?,
            smallest: options.smallest.then(BTreeMap::new),
            limit: options.limit.map_or(Ok(u64::MAX), |limit| count("limit", limit))?,
            order: Query::new(&rest, &Record::typical(), compile)?,
            needs_patterns: asked.stamp.is_some(),
            file: options.output.as_deref().map(Output::create).transpose()?,
            count: 0,
            reported: options.checkpoint.is_some().then(Vec::new),
            surplus: Vec::new(),
            warnings,
        })
    }

    /// A digest of what is known, if anything is.
    pub fn known_digest(&self) -> Option<String> {
        let numbers = self
            .known
            .iter()
            .flat_map(|(&(period, (x, y)), &cells)| [period, x as u64, y as u64, cells]);
        (!self.known.is_empty()).then(|| Digest::of_numbers("known", numbers).to_string())
    }

    pub fn is_full(&self) -> bool {
        self.count >= self.limit
    }

    /// The finds from which this harvest could be made again.
    pub fn branches(&self) -> Vec<Branch> {
        let smallest = self.smallest.iter().flat_map(BTreeMap::values).map(|(branch, _)| branch);
        smallest.chain(self.reported.iter().flatten()).chain(&self.surplus).cloned().collect()
    }

    pub fn add(
        &mut self,
        plan: &Plan,
        (branch, record): (Branch, Record),
        watch: Watch,
    ) -> Result<()> {
        if self.is_full() {
            self.surplus.push(branch);
            return Ok(());
        }
        let speed = speed(plan, record.period, record.shift());
        let is_known =
            self.known.get(&speed).is_some_and(|&cells| cells <= record.cells.len() as u64);
        let best = self.smallest.as_ref().and_then(|smallest| smallest.get(&speed));
        if is_known || best.is_some_and(|(_, best)| size(best) <= size(&record)) {
            return Ok(());
        }
        let Some(Row { record, .. }) = self.condition.offer(Row::new(record, None))? else {
            return Ok(());
        };
        let Some(smallest) = &mut self.smallest else {
            self.count += 1;
            self.reported.iter_mut().for_each(|reported| reported.push(branch.clone()));
            return self.offer(plan, record, watch);
        };
        if smallest.get(&speed).is_none_or(|(_, best)| record.cells.len() < best.cells.len()) {
            watch(Event::Smallest(&record))?;
        }
        smallest.insert(speed, (branch, record));
        self.count = smallest.len() as u64;
        Ok(())
    }

    /// Reports the finds that had to wait for the end, and puts the files in place. It gives warnings.
    pub fn finish(
        mut self,
        plan: &Plan,
        engine: &cellarium_engine::Options,
        watch: Watch,
    ) -> Result<Vec<String>> {
        for (_, record) in self.smallest.take().unwrap_or_default().into_values() {
            self.offer(plan, record, watch)?;
        }
        for row in self.order.sorted() {
            self.report(plan, &row.record, watch)?;
        }
        match self.file {
            Some(file) if self.count == 0 => {
                self.warnings.push(format!(
                    "there are no finds, so {} is not written",
                    file.path().display()
                ));
            }
            file => _ = file.map(Output::commit).transpose()?,
        }
        self.warnings.extend(self.order.finish(engine)?);
        Ok(self.warnings)
    }

    fn offer(&mut self, plan: &Plan, record: Record, watch: Watch) -> Result<()> {
        let pattern = self.needs_patterns.then(|| record.snapshot()).transpose()?;
        let passed = self.order.offer(Row::new(record, pattern))?;
        passed.map_or(Ok(()), |row| self.report(plan, &row.record, watch))
    }

    fn report(&mut self, plan: &Plan, record: &Record, watch: Watch) -> Result<()> {
        if let Some(file) = &mut self.file {
            writeln!(file, "{}", sss_row(plan, record))?;
        }
        Ok(watch(Event::Find(record))?)
    }
}

/// What makes one find smaller than another. Names break ties, so that the order of the search does not.
fn size(record: &Record) -> (usize, usize, &str) {
    (record.cells.len(), record.min_rule.len(), &record.min_rule)
}

/// The row of a find. As in the 5S project, a spaceship is turned to go right and, if it must, down.
fn sss_row(plan: &Plan, record: &Record) -> SssRow {
    let turns = plan.symmetries.iter().filter(|_| record.kind == Kind::Spaceship).rev();
    let heading = |turn: &&cellarium_core::Transform| {
        let shift = turn.apply(record.shift());
        (shift.x, shift.y)
    };
    let turn = turns.max_by_key(heading).copied().unwrap_or(cellarium_core::Transform::IDENTITY);
    let mut cells: Vec<Cell> =
        record.cells.iter().map(|&(at, state)| (turn.apply(at), state)).collect();
    cells.sort_unstable();
    let corner = Rect::around(cells.iter().map(|cell| cell.0)).map_or(Point::ORIGIN, Rect::corner);
    let rle =
        rle::line_of_cells(cells.iter().map(|&(at, state)| (at - corner, state)), plan.states);
    let Point { x: dx, y: dy } = turn.apply(record.shift());
    SssRow {
        population: cells.len() as u64,
        rule: record.min_rule.clone(),
        dx,
        dy,
        period: record.period,
        rle,
    }
}

/// The least population of each speed in a file, and a warning if it has rows of another kind of rule.
fn read_known(path: &Path, plan: &Plan) -> Result<(BTreeMap<Speed, u64>, Vec<String>)> {
    let text = text::read_file(path, "an .sss file", MAX_PATTERN_BYTES)?;
    let (mut known, mut foreign) = (BTreeMap::new(), 0);
    let is_akin = |rule: Rule| {
        rule.lattice() == plan.lattice
            && rule.states() == plan.states
            && rule.range() as i32 == plan.reach
    };
    for row in SssRow::read_all(&text).map_err(|error| Error::from(error).at(path.display()))? {
        if !cellarium_notation::rule::parse(&row.rule).is_some_and(|rule| rule.is_ok_and(is_akin)) {
            foreign += 1;
            continue;
        }
        let least =
            known.entry(speed(plan, row.period, Point::new(row.dx, row.dy))).or_insert(u64::MAX);
        *least = row.population.min(*least);
    }
    let warning = format!(
        "{foreign} of the rows of {} are passed over, since their rules have another lattice, range or number of states",
        path.display()
    );
    Ok((known, Vec::from_iter((foreign > 0).then_some(warning))))
}

/// Fails if one file would replace another, or get rows that its name does not promise.
fn check_files(options: &Options, asked: &query::Options) -> Result<()> {
    if let Some(path) = options.output.as_deref().filter(|path| !has_extension(path, &["sss"])) {
        let cause = format!("a hunt writes .sss files, and {} is not named as one", path.display());
        return Err(refusal(
            cause,
            "end the name in .sss; for CSV or JSON, save what the hunt prints",
        ));
    }
    let files = [&options.known, &options.output, &options.checkpoint, &asked.stamp];
    let files: Vec<&Path> = files.into_iter().flat_map(Option::as_deref).collect();
    (0..files.len()).try_for_each(|index| query::check_apart(files[index], &files[..index]))
}
