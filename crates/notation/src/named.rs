//! Lists of names for rules: the built-in `named.txt`, and a user's own.
//!
//! ```text
//!   # a comment
//!   Day & Night, Day Night | B3678/S34678 | What it does. | What other programs mean by the name.
//! ```
//!
//! The last two fields may be left out. If the first `|` has a space beside it, only those that have
//! one end a field, so that `A|B` is one rule.

use crate::names::Likeness;

/// A line of a list.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    names: &'a str,
    /// The rule string.
    pub rule: &'a str,
    /// What the rule does.
    pub description: &'a str,
    /// What other programs mean by the name, if that is something else.
    pub caveat: Option<&'a str>,
}

impl<'a> Named<'a> {
    /// The rule's names. The first is the one that is listed.
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.names.split(',').map(str::trim)
    }

    /// How well the best of its names matches the one that is `asked` for.
    pub fn likeness(self, asked: &str) -> Option<Likeness> {
        self.names().filter_map(|own| Likeness::of(asked, own)).min()
    }
}

/// The number of each line of a list that is no comment, and what it says or why it makes no sense.
pub fn read(list: &str) -> impl Iterator<Item = (usize, Result<Named<'_>, &'static str>)> {
    let lines = (1..).zip(list.lines().map(str::trim));
    lines
        .filter(|(_, text)| !text.is_empty() && !text.starts_with('#'))
        .map(|(number, text)| (number, line(text)))
}

fn line(text: &str) -> Result<Named<'_>, &'static str> {
    const FORM: &str = "write a name and a rule, as in `Mine | B36/S23`";
    let (names, mut rest) = text.split_once('|').ok_or(FORM)?;
    let is_tight = !names.ends_with(char::is_whitespace) && !rest.starts_with(char::is_whitespace);
    let mut field = || {
        let is_end = |&at: &usize| {
            is_tight
                || rest[..at].ends_with([' ', '\t'])
                || rest[at + 1..].chars().next().is_none_or(char::is_whitespace)
        };
        let end = rest.match_indices('|').map(|(at, _)| at).find(is_end).unwrap_or(rest.len());
        let found = rest[..end].trim();
        rest = rest.get(end + 1..).unwrap_or_default();
        found
    };
    let (rule, description, caveat) = (field(), field(), Some(field()).filter(|it| !it.is_empty()));
    if names.trim().is_empty() || rule.is_empty() {
        Err(FORM)
    } else if !description.contains(' ') && is_rule(description) {
        Err("the description is a rule; to make rules take turns, write `Name | A|B`")
    } else {
        Ok(Named { names, rule, description, caveat })
    }
}

/// Every description in the built-in list has a space, so reading that list never comes here.
fn is_rule(word: &str) -> bool {
    crate::rule::parse(word).is_some_and(|it| it.is_ok()) || crate::builtin::named(word).is_some()
}
