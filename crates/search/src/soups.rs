//! The numbered soups of a seed.

use cellarium_analysis::Budget;
use cellarium_analysis::soup::{Care, Code, SoupEnd, SoupRunner};
use cellarium_core::soup::Recipe;
use cellarium_core::{Automaton, Cell, Pattern, Point, Rect, Snapshot};
use cellarium_engine::Options;
use cellarium_notation::rule::marks;

use crate::Error;

/// Makes and runs soups on one thread.
pub(crate) struct Soups {
    pub runner: SoupRunner,
    recipe: Recipe,
    /// Where a soup's top-left cell goes, to put it around the origin in the phases that it has there.
    corner: Point,
    automaton: Automaton,
    /// Under a rule with marks, such as History, what it takes to make a runner for each soup's live cells.
    marked: Option<Marked>,
    cells: Vec<Cell>,
}

struct Marked {
    /// The automaton of the present runner.
    running: Automaton,
    budget: Budget,
    care: Care,
    options: Options,
}

/// Fails unless soups can be run under `automaton`.
pub(crate) fn check(automaton: &Automaton) -> Result<(), Error> {
    if automaton.rule().has_chance() {
        return Err(Error::Chance(automaton.rule().name().into()));
    }
    let is_unbounded = automaton.topology().size().is_unbounded();
    if is_unbounded { Ok(()) } else { Err(Error::Bounded(automaton.to_string())) }
}

impl Soups {
    pub fn new(
        automaton: &Automaton,
        recipe: Recipe,
        budget: Budget,
        care: Care,
        all: &Options,
    ) -> Result<Soups, Error> {
        check(automaton)?;
        let (base, options) =
            (marks::base(automaton.rule()).map(Automaton::from), all.per_thread());
        let runner = SoupRunner::new(base.as_ref().unwrap_or(automaton), budget, care, &options)?;
        let marked = base.map(|running| Marked { running, budget, care, options });
        let corner = -Point::new(recipe.extent().x / 2, recipe.extent().y / 2);
        let corner = corner - automaton.rule().period().place(corner);
        Ok(Soups {
            runner,
            recipe,
            corner,
            automaton: automaton.clone(),
            marked,
            cells: Vec::new(),
        })
    }

    /// Runs soup `number` of `seed`.
    pub fn run(&mut self, seed: &str, number: u64) -> Result<SoupEnd, Error> {
        self.cells.clear();
        self.recipe.cells(format!("{seed}{number}").as_bytes(), |at, state| {
            self.cells.push((self.corner + at, state))
        })?;
        self.run_cells()
    }

    /// Runs a soup that is given.
    pub fn run_pattern(&mut self, soup: &Pattern) -> Result<SoupEnd, Error> {
        self.cells.clear();
        self.cells.extend(soup.cells().map_err(cellarium_engine::Error::from)?);
        let bounds = Rect::around(self.cells.iter().map(|cell| cell.0)).unwrap_or_default();
        let shift = -Point::new(bounds.width / 2, bounds.height / 2);
        let shift = shift - self.automaton.rule().period().place(shift);
        self.cells.iter_mut().for_each(|cell| cell.0 = cell.0 + shift);
        self.run_cells()
    }

    /// Runs `cells`, without any marks that cannot affect them, as `classify` does.
    fn run_cells(&mut self) -> Result<SoupEnd, Error> {
        if let Some(Marked { running, budget, care, options }) = &mut self.marked {
            let soup = Snapshot::new(self.automaton.clone(), self.cells.drain(..).collect());
            let soup = marks::see_through(&soup).unwrap_or(soup);
            if soup.automaton != *running {
                self.runner = SoupRunner::new(&soup.automaton, *budget, *care, options)?;
                *running = soup.automaton.clone();
            }
            self.cells.extend(soup.pattern.cells().map_err(cellarium_engine::Error::from)?);
        }
        Ok(self.runner.run(&self.cells)?)
    }

    /// What the last soup left, and how many of each.
    pub fn objects(&self) -> impl Iterator<Item = (&Code, u64)> {
        self.runner.objects().chunk_by(Code::eq).map(|equal| (&equal[0], equal.len() as u64))
    }
}
