//! Undoing what editors, e-mail, forums and web pages do to a line of a pattern.

use cellarium_notation::syntax::is_comment;

/// HTML and BBCode tags that stand for a line break, and those that only style text.
const BREAKS: &[&str] = &["br", "code", "div", "p", "pre", "quote", "spoiler", "td", "textarea"];
const STYLES: &[&str] = &["b", "font", "i", "span", "tt", "wbr"];

/// A whole text, cleaned line by line.
pub fn unquote(text: &str) -> String {
    let mut unquoter = Unquoter::default();
    let clean = |line: &str| {
        let mut line = line.to_owned();
        unquoter.clean(&mut line);
        line + "\n"
    };
    text.lines().map(clean).collect()
}

/// Cleans the lines of one file in turn.
#[derive(Default)]
pub(crate) struct Unquoter {
    /// Comments keep their brackets unless the text around them has turned out to be markup.
    has_markup: bool,
}

impl Unquoter {
    /// Makes `line` plain. Where markup broke it, it holds line ends afterward.
    pub fn clean(&mut self, line: &mut String) {
        // Without short circuits this is one pass of vector compares.
        let is_odd =
            |b: u8| !(b' '..127).contains(&b) | (b | 2 == b'>') | (b == b'[') | (b == b'&');
        let is_fenced = |b: u8| (b == b'`') | (b == b'~');
        if !line.bytes().fold(false, |any, byte| any | is_odd(byte) | is_fenced(byte)) {
            return;
        }
        let mut decoded: String = line.chars().filter_map(plain).collect();
        // Text that is copied from a terminal's log comes with color codes.
        if decoded.contains("\x1b[") {
            decoded = anstream::adapter::strip_str(&decoded).to_string();
        }
        let mut text = without_quoting(&decoded).to_owned();
        if self.has_markup || !is_comment(text.as_bytes()) {
            text = self.without_markup(&text);
        }
        if !is_comment(text.as_bytes()) {
            text = text.replace(['\u{2010}', '\u{2011}', '\u{2013}', '\u{2212}'], "-");
            text = text.replace('\u{2026}', "...");
        }
        *line = text;
    }

    fn without_markup(&mut self, line: &str) -> String {
        let (mut text, mut rest) = (String::new(), line);
        while let Some(start) = rest.find(['<', '[']) {
            let (length, replacement) = tag(&rest[start..]).unwrap_or((1, &rest[start..=start]));
            text.push_str(&rest[..start]);
            text.push_str(replacement);
            self.has_markup |= length > 1;
            rest = &rest[start + length..];
        }
        text.push_str(rest);
        let decoded = html_escape::decode_html_entities(&text);
        decoded.trim_matches('\n').chars().filter_map(plain).collect()
    }
}

/// The length of the known tag that begins `text`, and what stands for it.
fn tag(text: &str) -> Option<(usize, &'static str)> {
    let close = if text.starts_with('<') { b'>' } else { b']' };
    let end = text.bytes().take(200).position(|byte| byte == close)?;
    let name = text[1..end].trim_start_matches('/').split([' ', '=', '/', ':']).next()?;
    let is_among = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let replacement = if is_among(BREAKS) { "\n" } else { is_among(STYLES).then_some("")? };
    Some((end + 1, replacement))
}

/// Takes off e-mail's `>` and markdown's fences and backticks.
fn without_quoting(mut line: &str) -> &str {
    while let Some(rest) = line.trim_start().strip_prefix('>') {
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    match line.trim().strip_prefix("```").or(line.trim().strip_prefix("~~~")) {
        Some(language) if language.chars().all(|c| c.is_alphabetic() || "`~ ".contains(c)) => "",
        _ if line.trim_start().starts_with('`') => line.trim().trim_matches('`'),
        _ if is_comment(line.as_bytes()) => line,
        _ => line.trim_end().trim_end_matches('`'),
    }
}

/// Every kind of space as a space, and nothing for what cannot be seen.
fn plain(character: char) -> Option<char> {
    match character {
        '\t' | '\n' => Some(character),
        '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\0' | '\x1a' => None,
        '\u{2028}' | '\u{2029}' | '\u{85}' => Some('\n'),
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    }
}
