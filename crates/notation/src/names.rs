//! Matching names as people remember them.

/// `name` without case, spaces and punctuation. `&` is read as `and`.
pub(crate) fn key(name: &str) -> String {
    let name = name.replace('&', "and");
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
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
