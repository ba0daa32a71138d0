//! The families that other programs have and Cellarium lacks, so that each is refused by its right name.

use crate::error::{Error, shorten};

/// How CAViewer and Catagolue end the names of isotropic rules with neighbors at range 2.
const FAR_NEIGHBORHOODS: [&str; 7] = ["fc", "fe", "v2", "c2", "c3", "/k", "/nk"];

/// Why text that is no rule here is a rule elsewhere, if that is the case.
pub fn unsupported(name: &str) -> Option<Error> {
    let text = name.replace(char::is_whitespace, "").to_lowercase();
    let numbered = |text: &str, start: &str| {
        text.strip_prefix(start).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let has_field = |field| numbered(&text, "r") && text.split(',').any(|it| numbered(it, field));
    let has_counts = (numbered(&text, "b") || numbered(&text, "g")) && text.contains('s');
    let family = if has_field("i") {
        "CAViewer's Integer rules"
    } else if numbered(&text, "r") && text.contains(",rb") {
        "CAViewer's Regenerating Generations rules"
    } else if text.starts_with("3d") && text.contains('/') {
        "3D rules"
    } else if has_counts
        && FAR_NEIGHBORHOODS.iter().any(|end| text.ends_with(end))
        && !text.contains("/c")
    {
        "isotropic rules at range 2"
    } else {
        return None;
    };
    Some(Error::new(format!("rule {}: {family} are not supported", shorten(name))))
}
