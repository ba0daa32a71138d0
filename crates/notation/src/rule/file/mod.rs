//! Golly's `.rule` files: a name, a table or a tree, and colors.

pub(crate) mod export;
mod matcher;
mod table;
mod tree;

use std::sync::Arc;

use cellarium_core::rule::{Color, Definition, Diagram, Function};
use cellarium_core::{Point, Rule, State, Transition};
use nom::Parser;
use nom::character::complete::one_of;
use nom::multi::{many0, many0_count};
use nom::sequence::preceded;

use crate::error::{Error, Fault, Result, offset};
use crate::syntax::{Checked, after, lines, text, unsigned};

/// Reads the text of a rule file, whose first line is number `first_line`.
pub(crate) fn read(source: &[u8], first_line: usize) -> Result<Rule> {
    let definition = define(source).map_err(|fault| fault.in_file(source, first_line))?;
    Rule::new(definition).map_err(Error::new)
}

/// The name after `@RULE`, without the punctuation that means something in a pattern's header.
pub(crate) fn name(source: &[u8]) -> Option<String> {
    let (heading, _) = section(source, &["@RULE"])?;
    let name = heading[5..].trim_ascii().split(u8::is_ascii_whitespace).next()?;
    let name = text(name).replace(|c: char| !c.is_alphanumeric() && !"-+()".contains(c), "_");
    Some(name).filter(|name| !name.is_empty())
}

fn define(source: &[u8]) -> Checked<'_, Definition> {
    let first = lines(source).find(|line| !line.trim_ascii().is_empty()).unwrap_or(source);
    let name = name(source).ok_or_else(|| {
        Fault::new(first, "this is no rule file").advise("one begins with @RULE and a name")
    })?;
    let (heading, body) = section(source, &["@TABLE", "@TREE"])
        .ok_or_else(|| Fault::new(first, "the rule has no @TABLE or @TREE section"))?;
    let read = if after(heading, "@TREE").is_some() { tree::read } else { table::read };
    let mut definition = read(name, heading, body)?;
    if let Some((_, body)) = section(source, &["@COLORS"]) {
        definition.colors = colors(body, definition.states);
    }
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

/// Like Golly, this passes over whatever is no color: a picture is no reason to refuse a rule.
fn colors(body: &[u8], states: usize) -> Vec<(State, Color)> {
    let mut colors = vec![None; states];
    for line in statements(body) {
        let number = preceded(many0_count(one_of(" \t,")), unsigned::<u8>);
        match many0(number).parse(line).unwrap_or_default().1[..] {
            [r, g, b, last_r, last_g, last_b, ..] => {
                let steps = (states as i32 - 2).max(1);
                for (step, color) in (0..).zip(&mut colors[1..]) {
                    let ends = [(r, last_r), (g, last_g), (b, last_b)];
                    let ends = ends.map(|(first, last)| (i32::from(first), i32::from(last)));
                    *color = Some(
                        ends.map(|(first, last)| (first + (last - first) * step / steps) as u8),
                    );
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
    Transition::Function(Arc::new(Function::new(2, &neighbors, false, move |cells| {
        let (early, late) = cells[1..].split_at(center);
        Ok(diagram.next(early.iter().chain(&cells[..1]).chain(late).copied()))
    })))
}
