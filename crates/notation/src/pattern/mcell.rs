//! MCell: keywords such as `#GAME`, `#RULE` and `#BOARD`, then runs of cells in `#L` lines.

use cellarium_core::{Pattern, Rule};
use nom::character::complete::{one_of, space0};
use nom::sequence::separated_pair;

use super::runs::{self, Dialect};
use super::{Head, Place, from_line, through_line};
use crate::error::{Fault, shorten};
use crate::syntax::{Checked, after, lines, text, unsigned, whole};

/// The families whose rules MCell spells in a way that is read here.
const GAMES: &[&str] = &["Life", "Generations", "Larger than Life", "Margolus"];

pub(super) fn recognize(text: &[u8]) -> Option<Checked<'_, Head<'_>>> {
    from_line(text, |line| after(line, "#MCell").or(after(line, "#GAME ")).is_some()).map(head)
}

fn head(all: &[u8]) -> Checked<'_, Head<'_>> {
    let values = |keyword| {
        let lines = lines(all).map(<[u8]>::trim_ascii);
        lines.filter_map(move |line| after(line, keyword))
    };
    let value = |keyword| values(keyword).next().map(<[u8]>::trim_ascii);
    let is_cells = |line: &[u8]| line.starts_with(b"#L");
    let body = from_line(all, is_cells)
        .ok_or_else(|| Fault::new(&all[..6], "there are no #L lines of cells"))?;
    let mut head = Head::new(through_line(body, is_cells), cells);
    values("#D").for_each(|comment| head.comment(comment));

    let is_known =
        |game: &&[u8]| GAMES.iter().any(|known| game.eq_ignore_ascii_case(known.as_bytes()));
    let (at, mut rule) = match (value("#GOLLY"), value("#GAME"), value("#RULE")) {
        (Some(name), ..) => (name, text(name)),
        (_, Some(game), _) if !is_known(&game) => {
            let message = format!("MCell's game {} is not supported", shorten(game));
            return Err(Fault::new(game, message).advise("name a rule in a #GOLLY line"));
        }
        (.., Some(first)) => (first, values("#RULE").map(text).collect()),
        (_, Some(game), _) if game.eq_ignore_ascii_case(b"Margolus") => {
            return Err(Fault::new(game, "there is no #RULE line for this game"));
        }
        _ => (all, "B3/S23".into()),
    };
    if let Some(board) = value("#BOARD") {
        let (width, height): (u32, u32) =
            whole(board, separated_pair(unsigned, (space0, one_of("xX"), space0), unsigned))?;
        let kind = if value("#WRAP") == Some(b"1") { 'T' } else { 'P' };
        rule = format!("{rule}:{kind}{width},{height}");
        head.place = Place::Board;
    }
    head.rule = Some((at, rule));
    Ok(head)
}

fn cells<'a>(head: &mut Head<'a>, rule: &Rule) -> Checked<'a, Pattern> {
    let body = head.body.trim_ascii_end();
    Ok(runs::read(body.strip_suffix(b"!").unwrap_or(body), Dialect::MCell, rule)?.0)
}
