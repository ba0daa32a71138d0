//! Golly's `.rule` files: a name, a table or a tree, colors and icons.

pub mod export;
pub mod icons;
mod matcher;
mod table;
mod tree;

use std::path::Path;
use std::sync::Arc;

use cellarium_core::rule::{Color, Definition, Diagram, Function};
use cellarium_core::{Point, Rule, State, Transition};
use nom::Parser;
use nom::character::complete::one_of;
use nom::multi::{many0, many0_count};
use nom::sequence::preceded;

use crate::builtin;
use crate::error::{Error, Fault, Result, offset};
use crate::names::has_extension;
use crate::syntax::{Checked, after, lines, text, unsigned};

/// No more slips than this are reported for one file.
const MAX_SLIPS: usize = 10;

/// Reads the text of a rule file, whose first line is number `first_line`. It also gives the
/// slips that were passed over. A `.table` or `.tree` file is that section alone, named by its `path`.
pub fn read(path: &Path, source: &[u8], first_line: usize) -> Result<(Rule, Vec<Error>)> {
    let (mut slips, placed) = (Vec::new(), |fault: Fault| fault.in_file(source, first_line));
    let definition = define(path, source, &mut slips).map_err(placed)?;
    let rule = Rule::new(definition).map_err(Error::new)?;
    let rule = icons::section(source).into_iter().fold(rule, Rule::with_icons);
    Ok((rule, slips.into_iter().take(MAX_SLIPS).map(placed).collect()))
}

/// The name after `@RULE`, made [plain](plain_name).
pub fn name(source: &[u8]) -> Option<String> {
    let (heading, _) = section(source, &["@RULE"])?;
    let name = heading[5..].trim_ascii().split(u8::is_ascii_whitespace).next()?;
    Some(plain_name(&text(name))).filter(|name| !name.is_empty())
}

/// A name without the punctuation that means something in a pattern's header.
pub fn plain_name(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric() && !"-+()".contains(c), "_")
}

/// Whether a rule file says what cells do, rather than only how they look.
pub fn has_transitions(source: &[u8]) -> bool {
    section(source, &["@TABLE", "@TREE"]).is_some()
}

fn define<'a>(
    path: &Path,
    source: &'a [u8],
    slips: &mut Vec<Fault<'a>>,
) -> Checked<'a, Definition> {
    let first = lines(source).find(|line| !line.trim_ascii().is_empty()).unwrap_or(source);
    let (name, is_tree, heading, body) = match name(source) {
        Some(name) => {
            let (heading, body) = section(source, &["@TABLE", "@TREE"])
                .ok_or_else(|| Fault::new(first, "the rule has no @TABLE or @TREE section"))?;
            (name, after(heading, "@TREE").is_some(), heading, body)
        }
        None if has_extension(path, &["table", "tree"]) => {
            (plain_name(builtin::stem(path)), has_extension(path, &["tree"]), first, source)
        }
        None => {
            return Err(Fault::new(first, "this is no rule file")
                .advise("one begins with @RULE and a name"));
        }
    };
    let mut definition = match is_tree {
        true => tree::read(name, heading, body)?,
        false => table::read(name, heading, body, slips)?,
    };
    definition.colors = colors(source, definition.states);
    Ok(definition)
}

/// The heading and the body of the first section with one of these names.
fn section<'a>(source: &'a [u8], names: &[&str]) -> Option<(&'a [u8], &'a [u8])> {
    let mut headings = lines(source).map(<[u8]>::trim_ascii).filter(|line| line.starts_with(b"@"));
    let is_named = |line: &&[u8]| {
        let mut rests = names.iter().filter_map(|name| after(line, name));
        rests.any(|rest| !rest.first().is_some_and(u8::is_ascii_alphanumeric))
    };
    let heading = headings.find(is_named)?;
    let end = headings.next().map_or(source.len(), |next| offset(source, next));
    Some((heading, &source[offset(source, heading) + heading.len()..end]))
}

/// The lines of a section, without comments and blank ones.
fn statements(body: &[u8]) -> impl Iterator<Item = &[u8]> {
    let code = lines(body).filter_map(|line| line.split(|&byte| byte == b'#').next());
    code.map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

/// The colors in a rule file. Like Golly, this passes over whatever is no color: a fault in
/// the colors is no reason to refuse a rule.
pub fn colors(source: &[u8], states: usize) -> Vec<(State, Color)> {
    let (_, body) = section(source, &["@COLORS"]).unwrap_or_default();
    let mut colors = vec![None; states];
    for line in statements(body) {
        let number = preceded(many0_count(one_of(" \t,")), unsigned::<u8>);
        match many0(number).parse(line).unwrap_or_default().1[..] {
            [r, g, b, last_r, last_g, last_b, ..] => {
                let steps = (states as i32 - 2).max(1);
                for (step, color) in (0..).zip(&mut colors[1..]) {
                    let blend = |(first, last): (u8, u8)| {
                        let (first, last) = (i32::from(first), i32::from(last));
                        (first + (last - first) * step / steps) as u8
                    };
                    *color = Some([(r, last_r), (g, last_g), (b, last_b)].map(blend));
                }
            }
            [state, r, g, b, ..] if usize::from(state) < states => {
                colors[usize::from(state)] = Some([r, g, b]);
            }
            _ => {}
        }
    }
    (0..=State::MAX).zip(colors).filter_map(|(state, color)| Some((state, color?))).collect()
}

/// A rule file means its cells literally. A two-state diagram that gives birth amid empty cells
/// would be lowered to B0 and run against a background, so it becomes a function instead.
fn literal(diagram: Diagram) -> Transition {
    if diagram.states() > 2 || diagram.next(std::iter::repeat(0)) == 0 {
        return Transition::Diagram(Arc::new(diagram));
    }
    let mut neighbors = diagram.offsets().to_vec();
    let center = neighbors.iter().position(|&at| at == Point::ORIGIN).unwrap_or(0);
    neighbors.remove(center);
    let digest = diagram.digest();
    let next = move |cells: &[State]| {
        let (early, late) = cells[1..].split_at(center);
        Ok(diagram.next(early.iter().chain(&cells[..1]).chain(late).copied()))
    };
    Transition::Function(Arc::new(Function::new(2, &neighbors, false, digest, next)))
}
