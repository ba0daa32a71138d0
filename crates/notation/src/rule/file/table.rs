//! `@TABLE`: rows of states and variables, of which the first that matches gives the next state.

use cellarium_core::rule::{Definition, Family, Neighborhood};
use cellarium_core::{Lattice, Point, State};
use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use nom::Parser;
use nom::bytes::complete::{tag_no_case, take_till1};
use nom::character::complete::{char, one_of, space0, space1};
use nom::combinator::opt;
use nom::multi::{many0, many0_count};
use nom::sequence::{preceded, terminated};

use super::matcher::{Matcher, SetId};
use super::statements;
use crate::error::{Fault, shorten};
use crate::limits::{MAX_TABLE_ROWS, MAX_TABLE_SETS};
use crate::rule::life_like::state_count;
use crate::syntax::{Checked, Parsed, check_not_stopped, unsigned, whole};

/// A neighborhood as tables name it. Each symmetry has a number of turns, and perhaps a mirror.
struct Layout {
    name: &'static str,
    ring: &'static [Point],
    symmetries: &'static [(&'static str, usize, bool)],
}

#[rustfmt::skip]
const LAYOUTS: &[Layout] = &[
    Layout { name: "Moore", ring: Neighborhood::Moore.ring(), symmetries: &[
        ("rotate4", 4, false), ("rotate4reflect", 4, true), ("reflect_horizontal", 1, true),
        ("rotate8", 8, false), ("rotate8reflect", 8, true),
    ] },
    Layout { name: "vonNeumann", ring: Neighborhood::VonNeumann.ring(), symmetries: &[
        ("rotate4", 4, false), ("rotate4reflect", 4, true), ("reflect_horizontal", 1, true),
    ] },
    Layout { name: "hexagonal", ring: Neighborhood::Hex.ring(), symmetries: &[
        ("rotate2", 2, false), ("rotate3", 3, false), ("rotate6", 6, false),
        ("rotate6reflect", 6, true),
    ] },
    Layout { name: "oneDimensional", ring: &[Point::new(-1, 0), Point::new(1, 0)], symmetries: &[
        ("reflect", 2, false),
    ] },
];

impl Layout {
    fn named(name: &[u8]) -> Checked<'_, &'static Layout> {
        let found = LAYOUTS.iter().find(|each| name.eq_ignore_ascii_case(each.name.as_bytes()));
        found.ok_or_else(|| {
            Fault::new(name, format!("the neighborhood {} is not supported", shorten(name)))
                .advise("use Moore, vonNeumann, hexagonal or oneDimensional")
        })
    }

    /// The orders in which a row's neighbors may be read; `None` for any order at all.
    fn orders<'a>(&self, name: &'a [u8]) -> Checked<'a, Option<Vec<Vec<usize>>>> {
        let is = |wanted: &str| name.eq_ignore_ascii_case(wanted.as_bytes());
        if is("permute") {
            return Ok(None);
        }
        let mut known = [("none", 1, false)].iter().chain(self.symmetries);
        let &(_, turns, mirror) = known.find(|symmetry| is(symmetry.0)).ok_or_else(|| {
            let names: Vec<&str> = self.symmetries.iter().map(|symmetry| symmetry.0).collect();
            Fault::new(name, format!("{} has no symmetry {}", self.name, shorten(name)))
                .advise(format!("use none, {} or permute", names.join(", ")))
        })?;
        let size = self.ring.len();
        let steps = [1, size - 1].into_iter().take(if mirror { 2 } else { 1 });
        let order = |step: usize, turn: usize| -> Vec<usize> {
            (0..size).map(|place| (turn * size / turns + place * step) % size).collect()
        };
        Ok(Some(steps.flat_map(|step| (0..turns).map(move |turn| order(step, turn))).collect()))
    }
}

/// What Golly passes over without a word is added to `slips`.
pub(super) fn read<'a>(
    name: String,
    heading: &'a [u8],
    body: &'a [u8],
    slips: &mut Vec<Fault<'a>>,
) -> Checked<'a, Definition> {
    // As in Golly, the last value of each setting holds for the whole table.
    let setting = |key: &'static str| {
        let settings = statements(body).filter_map(|line| setting(line).ok());
        let matching = settings.filter(|(_, found)| found.eq_ignore_ascii_case(key));
        let missing = || Fault::new(heading, format!("the table has no `{key}:` line"));
        matching.last().map(|(value, _)| value).ok_or_else(missing)
    };
    let states = whole(setting("n_states")?, state_count)?;
    let layout = Layout::named(setting("neighborhood")?)?;
    let orders = layout.orders(setting("symmetries")?)?;
    let matcher = Matcher::new(states, layout.ring, orders);
    let columns = layout.ring.len() + 2;
    let mut table = Table { states, columns, variables: HashMap::new(), matcher, slips };
    for line in statements(body).filter(|line| self::setting(line).is_err()) {
        check_not_stopped(line)?;
        table.statement(line)?;
    }
    let lattice = if layout.ring.len() == 6 { Lattice::Hex } else { Lattice::Square };
    Ok(Definition::new(name, Family::RuleTable, states, lattice, table.matcher.into_transition()))
}

/// The key of a line such as `n_states: 4`, leaving its value.
fn setting(line: &[u8]) -> Parsed<'_, &'static str> {
    let key = |name: &'static str, meaning| tag_no_case(name).map(move |_| meaning);
    let neighborhood = key("neighborhood", "neighborhood").or(key("neighbourhood", "neighborhood"));
    let keys = key("n_states", "n_states").or(key("symmetries", "symmetries")).or(neighborhood);
    terminated(keys, (space0, one_of(":="), space0)).parse(line)
}

fn word(input: &[u8]) -> Parsed<'_, &[u8]> {
    take_till1(|byte| b" \t,={}".contains(&byte))(input)
}

fn words(input: &[u8]) -> Parsed<'_, Vec<&[u8]>> {
    let gap = || many0_count(one_of(" \t,"));
    preceded(gap(), many0(terminated(word, gap()))).parse(input)
}

struct Table<'a, 's> {
    states: usize,
    /// The center, the neighbors and the result.
    columns: usize,
    variables: HashMap<&'a [u8], Vec<State>>,
    matcher: Matcher,
    slips: &'s mut Vec<Fault<'a>>,
}

impl<'a> Table<'a, '_> {
    fn statement(&mut self, line: &'a [u8]) -> Checked<'a, ()> {
        let Ok((rest, _)) = (tag_no_case::<_, _, Fault>("var"), space1).parse(line) else {
            return self.row(line);
        };
        let braced = (
            preceded((space0, opt(char('=')), space0, char('{')), words),
            opt(char('}')).map(|end| end.is_some()),
        );
        let bare = preceded((space0, char('=')), words).map(|members| (members, true));
        let (name, (members, is_closed)) =
            whole(rest, terminated((word, braced.or(bare)), many0_count(one_of(" \t,;"))))
                .map_err(|fault| fault.advise("write it as var a = {1, 2}"))?;
        // The values keep the order in which they are declared, which decides among rows that overlap.
        let (mut values, mut seen, slips) = (Vec::new(), HashSet::new(), self.slips.len());
        for member in members {
            values.extend(self.values(member)?.into_iter().filter(|&value| seen.insert(value)));
        }
        if !is_closed && self.slips.len() == slips {
            self.slips.push(Fault::new(line, "the variable's `}` is missing"));
        }
        if values.is_empty() {
            return Err(Fault::new(name, "the variable has no values"));
        }
        self.variables.insert(name, values);
        Ok(())
    }

    /// The states that a variable or a number stands for.
    fn values(&mut self, entry: &'a [u8]) -> Checked<'a, Vec<State>> {
        if let Some(values) = self.variables.get(entry) {
            return Ok(values.clone());
        }
        let unknown = |_| Fault::new(entry, format!("no variable is called {}", shorten(entry)));
        let (rest, state) = unsigned::<usize>(entry).map_err(unknown)?;
        if state >= self.states {
            let fault = Fault::new(entry, format!("the rule has no state {state}"));
            return Err(fault.advise(format!("its states are 0 to {}", self.states - 1)));
        }
        if !rest.is_empty() {
            let message = format!("`{}` is read as {state}, as Golly reads it", shorten(entry));
            self.slips.push(Fault::new(entry, message));
        }
        Ok(vec![state as State])
    }

    fn row(&mut self, line: &'a [u8]) -> Checked<'a, ()> {
        let mut entries = whole(line, words)
            .map_err(|fault| fault.advise("a row holds only states and variables"))?;
        if entries.len() == 1 && self.states <= 10 {
            entries = entries[0].chunks(1).collect();
        }
        if entries.len() < self.columns {
            let message = format!("a row needs {} entries, not {}", self.columns, entries.len());
            return Err(Fault::new(line, message).advise("center, neighbors, result"));
        }
        entries.truncate(self.columns);
        let values = entries.iter().map(|entry| self.values(entry)).collect::<Checked<Vec<_>>>()?;

        // A name that occurs twice is bound, and the row stands for one row for each of its values.
        let first = |column: usize| entries.iter().position(|&entry| entry == entries[column]);
        let sources: Vec<usize> = (0..self.columns).filter_map(first).collect();
        let is_bound = |column: usize| sources[column + 1..].contains(&column);
        let last = self.columns - 1;
        if sources[last] == last && values[last].len() > 1 {
            let message = "the result is a variable that the row does not bind";
            return Err(Fault::new(entries[last], message));
        }
        let choices = |column: usize| if is_bound(column) { values[column].len() } else { 1 };
        let rows = (0..last).map(choices).fold(1, usize::saturating_mul);
        if !self.matcher.has_room(rows) {
            let message = format!("the table stands for more than {MAX_TABLE_ROWS} rows");
            return Err(Fault::new(line, message).advise("bind fewer variables"));
        }
        let too_many =
            || Fault::new(line, format!("the table has over {MAX_TABLE_SETS} different sets"));
        let free = values.iter().map(|values| self.matcher.set(values).ok_or_else(too_many));
        let mut sets = free.collect::<Checked<Vec<SetId>>>()?;
        let mut states: Vec<State> = values.iter().map(|values| values[0]).collect();
        // As in Golly, the bound variables go by the order of their names, the first changing fastest.
        let mut bound: Vec<usize> = (0..last).filter(|&column| is_bound(column)).collect();
        bound.sort_by_key(|&column| entries[column]);
        for mut row in 0..rows {
            for &column in &bound {
                states[column] = values[column][row % values[column].len()];
                sets[column] = Matcher::only(states[column]);
                row /= values[column].len();
            }
            (0..last).for_each(|column| sets[column] = sets[sources[column]]);
            self.matcher.add(sets[0], &sets[1..last], states[sources[last]]);
        }
        Ok(())
    }
}
