//! From a file's bytes to text: gzip, UTF-16 and UTF-32, and what is no text at all.

use std::io::{self, Cursor, ErrorKind, Read};

use flate2::read::MultiGzDecoder;

use crate::error::{Error, Result};

/// The most layers of gzip and wide encodings around a text.
const MAX_LAYERS: usize = 4;

/// The kind of a file is told from this many of its first bytes.
const HEAD_BYTES: u64 = 512;

/// The first bytes of files that people mistake for patterns, and the advice for each.
const STRANGERS: &[(&[u8], &str, Option<&str>)] = {
    const IMPORT: Option<&str> = Some("to make cells of its pixels, use convert --from image");
    const UNPACK: Option<&str> = Some("unpack it first");
    &[
        (b"\x89PNG", "a PNG image", IMPORT),
        (b"GIF8", "a GIF image", IMPORT),
        (b"\xff\xd8\xff", "a JPEG image", None),
        (b"%PDF", "a PDF document", None),
        (b"{\\rtf", "a rich text document", Some("save it as plain text")),
        (b"PK\x03\x04", "a zip archive", Some("unpack it, or give it to classify")),
        (b"BZh", "a bzip2 archive", UNPACK),
        (b"\xfd7zXZ", "an xz archive", UNPACK),
        (b"\x28\xb5\x2f\xfd", "a Zstandard archive", UNPACK),
    ]
};

pub(crate) type Source<'a> = Box<dyn Read + Send + 'a>;

/// A stream of text in UTF-8 or an 8-bit encoding.
pub(crate) fn unpack(mut source: Source<'_>) -> Result<Source<'_>> {
    for _ in 0..=MAX_LAYERS {
        let mut head = Vec::new();
        source
            .by_ref()
            .take(HEAD_BYTES)
            .read_to_end(&mut head)
            .map_err(|e| Error::unreadable(&e))?;
        if let Some((_, what, advice)) = STRANGERS.iter().find(|each| head.starts_with(each.0)) {
            let error = Error::no_pattern(format!("{what}, not a pattern"));
            return Err(advice.iter().fold(error, |error, &advice| error.advise(advice)));
        }
        let (is_gzip, encoding) = (head.starts_with(b"\x1f\x8b"), wide_encoding(&head));
        // Zeros may pad the end of a text.
        let padding = head.iter().position(|&byte| byte == 0).map(|start| (start, &head[start..]));
        let is_binary = padding.is_some_and(|(at, rest)| at == 0 || rest.iter().any(|&b| b != 0));
        source = Box::new(Cursor::new(head).chain(source));
        source = match encoding {
            _ if is_gzip => Box::new(Gzip(MultiGzDecoder::new(source))),
            Some((width, big_endian)) => {
                Box::new(Wide { source, width, big_endian, decoded: Cursor::default() })
            }
            None if is_binary => return Err(Error::no_pattern("a binary file, not a pattern")),
            None => return Ok(source),
        };
    }
    Err(Error::new(format!("the file is packed more than {MAX_LAYERS} times over")))
}

/// The bytes in a unit, and whether the high one comes first: by the byte-order mark, or by
/// where the zeros fall in ASCII text.
fn wide_encoding(head: &[u8]) -> Option<(usize, bool)> {
    match head {
        [0xff, 0xfe, 0, 0, ..] => Some((4, false)),
        [0, 0, 0xfe, 0xff, ..] => Some((4, true)),
        [0xff, 0xfe, ..] | [9..127, 0, 9..127, 0, ..] => Some((2, false)),
        [0xfe, 0xff, ..] | [0, 9..127, 0, 9..127, ..] => Some((2, true)),
        _ => None,
    }
}

/// Gzip whose errors say what is wrong with the file.
struct Gzip<'a>(MultiGzDecoder<Source<'a>>);

impl Read for Gzip<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => io::Error::other("the gzip stream ends early"),
            ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                io::Error::other("the gzip stream is damaged")
            }
            _ => error,
        })
    }
}

/// UTF-16 or UTF-32 as UTF-8.
struct Wide<'a> {
    source: Source<'a>,
    width: usize,
    big_endian: bool,
    decoded: Cursor<String>,
}

impl Wide<'_> {
    fn units(&mut self, count: usize) -> io::Result<Vec<u32>> {
        let mut bytes = Vec::new();
        self.source.by_ref().take((count * self.width) as u64).read_to_end(&mut bytes)?;
        let append = |unit: u32, &byte: &u8| unit << 8 | u32::from(byte);
        let unit = |bytes: &[u8]| match self.big_endian {
            true => bytes.iter().fold(0, append),
            false => bytes.iter().rfold(0, append),
        };
        Ok(bytes.chunks(self.width).map(unit).collect())
    }
}

impl Read for Wide<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.decoded.position() == self.decoded.get_ref().len() as u64 {
            let mut units = self.units(1 << 14)?;
            if let Some(0xd800..0xdc00) = units.last() {
                units.extend(self.units(1)?);
            }
            self.decoded = Cursor::new(match self.width {
                2 => String::from_utf16_lossy(&units.iter().map(|&u| u as u16).collect::<Vec<_>>()),
                _ => units.into_iter().filter_map(char::from_u32).collect(),
            });
        }
        self.decoded.read(bytes)
    }
}
