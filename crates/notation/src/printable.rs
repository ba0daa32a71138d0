//! Keeping outside text from commanding a terminal.

use std::borrow::Cow;

/// Whether a character could command a terminal, end a line, or make the text after it run backward.
pub fn is_command(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with such characters escaped, so that it shows as what it is.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| (b' '..127).contains(&byte)) || !text.contains(is_command) {
        return text.into();
    }
    let escape = |c: char| if is_command(c) { c.escape_debug().to_string() } else { c.into() };
    text.chars().map(escape).collect()
}
