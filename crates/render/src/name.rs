//! What a pattern is called in a title or a gallery.

/// The name that a pattern's file gives, or else what it was loaded from, without any folders.
pub fn own_name(given: Option<&str>, source: &str) -> String {
    match given.map(str::trim).filter(|name| !name.is_empty()) {
        // Some programs write a file's whole path as its pattern's name, but a phrase is no path.
        Some(name)
            if name.split('/').next().is_some_and(|it| it.contains(' '))
                && !name.contains('\\') =>
        {
            name
        }
        name => without_folders(name.unwrap_or(source)),
    }
    .into()
}

/// The end of a path. Other text stays whole, though rules and speeds have slashes too.
pub(crate) fn without_folders(text: &str) -> &str {
    let last = text.rsplit(['/', '\\']).next().unwrap_or(text);
    // One of several patterns in a file has its number after a colon.
    let file = last.split(':').next().unwrap_or(last);
    let is_extension =
        |it: &str| it.starts_with(char::is_alphabetic) && it.chars().all(char::is_alphanumeric);
    let is_file = file.rsplit_once('.').is_some_and(|(_, extension)| is_extension(extension));
    let is_rooted = ["/", "./", "../"].iter().any(|start| text.starts_with(start));
    if is_rooted
        || std::path::Path::new(&text[..text.len() - last.len() + file.len()]).is_file()
        || (is_file && !is_description(text))
    {
        last
    } else {
        text
    }
}

/// Whether text has a speed in it, as `c/4 ship.rle` does.
fn is_description(text: &str) -> bool {
    let mut around = text.split("c/").zip(text.split("c/").skip(1));
    let is_speed = |(before, after): (&str, &str)| {
        !before.ends_with(char::is_alphabetic) && after.starts_with(|it: char| it.is_ascii_digit())
    };
    text.matches('/').count() == 1 && around.any(is_speed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_folders_are_left_out() {
        let paths = [
            ("/home/me/a b.rle", "a b.rle"),
            ("zoo/all.zip/x.mc.gz:3", "x.mc.gz:3"),
            ("./ship", "ship"),
            ("src/../Cargo.toml", "Cargo.toml"),
            ("music/4.rle", "4.rle"),
        ];
        paths.iter().for_each(|(path, name)| assert_eq!(own_name(None, path), *name));
        for name in [
            "B3/S23",
            "R5,C0,M1,S34..58/x",
            "2c/5 ship.rle",
            "soup:8x8:a:0.5",
            "3o$o!",
            "p4 in B3/S23 by J.Conway",
        ] {
            assert_eq!(own_name(Some(name), "a/b.rle"), name);
        }
    }
}
