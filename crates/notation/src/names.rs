//! Matching names as people remember them.

use std::path::Path;

/// The punctuation that people leave out of names, or put in. Signs such as `+` tell rules apart.
const PUNCTUATION: &str = "-‐–—_'’`\"“”.,;:!?()/";

/// `name` without case, spaces and punctuation. `&` is read as `and`, and a final `-` is a sign.
pub fn key(name: &str) -> String {
    let name = name.trim().replace('&', "and");
    let (start, signs) = name.split_at(name.trim_end_matches('-').len());
    let letters = start.chars().filter(|&c| !c.is_whitespace() && !PUNCTUATION.contains(c));
    letters.flat_map(char::to_lowercase).chain(signs.chars()).collect()
}

/// How well a name matches the one that was asked for, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// Letter for letter.
    Exact,
    /// If capitals are ignored.
    ButForCase,
    /// If spaces and punctuation are ignored too.
    ButForPunctuation,
}

impl Likeness {
    /// `None` if they are different names.
    pub fn of(asked: &str, name: &str) -> Option<Likeness> {
        if asked == name {
            Some(Likeness::Exact)
        } else if asked.to_lowercase() == name.to_lowercase() {
            Some(Likeness::ButForCase)
        } else {
            (key(asked) == key(name)).then_some(Likeness::ButForPunctuation)
        }
    }
}

/// Whether a file's name has one of these extensions, in either case.
pub fn has_extension(path: impl AsRef<Path>, among: &[&str]) -> bool {
    path.as_ref().extension().is_some_and(|own| among.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn suggest<T: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let word = Some(key(word)).filter(|word| (1..100).contains(&word.len()))?;
    let slips = |candidate: &T| {
        let candidate = key(candidate.as_ref());
        let distance = strsim::osa_distance(&word, &candidate);
        let is_part = word.len() >= 4 && candidate.contains(&word);
        (distance <= (word.len() + 1) / 4 || is_part).then_some(distance)
    };
    let close = candidates.into_iter().filter_map(|each| Some((slips(&each)?, each)));
    close.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}
