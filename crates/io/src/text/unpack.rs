//! Taking off gzip and wide encodings, and refusing what is no text at all.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use cellarium_notation::error::{Error, Result};
use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;
use infer::MatcherType;

/// The most layers of gzip around a text.
const MAX_LAYERS: usize = 4;

/// The kind of a file is told from this many of its first bytes.
const HEAD_BYTES: u64 = 512;

pub(crate) type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// The bytes inside any layers of gzip, and a copy of the first few.
pub(crate) fn ungzip(mut source: Bytes) -> Result<(Bytes, Vec<u8>)> {
    for _ in 0..=MAX_LAYERS {
        let mut head = Vec::new();
        let read = source.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
        read.map_err(|error| Error::unreadable(&error))?;
        source = Box::new(Cursor::new(head.clone()).chain(source));
        if !head.starts_with(&[0x1f, 0x8b]) {
            return Ok((source, head));
        }
        source = Box::new(Gzip(Some(GzDecoder::new(BufReader::new(source)))));
    }
    Err(Error::new(format!("the file is packed more than {MAX_LAYERS} times over")))
}

/// A stream of text in UTF-8 or an 8-bit encoding. It is meant to be `what`.
pub(super) fn unpack<'a>(source: Bytes<'a>, what: &str) -> Result<Bytes<'a>> {
    let (mut source, head) = ungzip(source)?;
    // The decoder goes by a byte-order mark. It knows neither UTF-32 nor unmarked UTF-16,
    // which show in where the zeros of ASCII letters fall.
    let unmarked = match head[..] {
        [0xff, 0xfe, 0, 0, ..] | [9..127, 0, 0, 0, 9..127, 0, 0, 0, ..] => {
            source = Utf32::boxed(source, u32::from_le_bytes);
            None
        }
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 9..127, 0, 0, 0, 9..127, ..] => {
            source = Utf32::boxed(source, u32::from_be_bytes);
            None
        }
        [0xff, 0xfe, ..] | [9..127, 0, 9..127, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 9..127, 0, 9..127, ..] => Some(UTF_16BE),
        _ => check_is_text(&head, what).map(|()| None)?,
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(unmarked).utf8_passthru(true).strip_bom(true);
    Ok(Box::new(decoder.build(source)))
}

/// Fails with the name of a binary file's kind, and what to do with it.
fn check_is_text(head: &[u8], what: &str) -> Result<()> {
    // Zeros may pad the end of a text.
    let padding = head.iter().position(|&byte| byte == 0).map(|start| (start, &head[start..]));
    let is_binary = padding.is_some_and(|(at, rest)| at == 0 || rest.iter().any(|&b| b != 0));
    // Some kinds are known by two letters, with which any text might begin.
    let kind = infer::get(head).filter(|kind| {
        let is_sure = ["png", "jpg", "pdf", "rtf", "zip", "bz2", "xz", "zst"];
        is_binary && kind.matcher_type() != MatcherType::Text || is_sure.contains(&kind.extension())
    });
    let kind = match kind {
        Some(kind) => kind,
        None if is_binary => return Err(Error::no_pattern(format!("a binary file, not {what}"))),
        None => return Ok(()),
    };
    let is_pattern = what == "a pattern";
    let (noun, advice) = match (kind.extension(), kind.matcher_type()) {
        ("png" | "gif", _) if is_pattern => {
            ("image", Some("to make cells of its pixels, use convert --from image"))
        }
        ("zip", _) if is_pattern => ("archive", Some("unpack it, or give it to classify")),
        ("pdf" | "rtf", _) | (_, MatcherType::Doc) => ("document", Some("save it as plain text")),
        (_, MatcherType::Archive) => ("archive", Some("unpack it first")),
        (_, MatcherType::Image) => ("image", None),
        _ => ("file", None),
    };
    let error =
        Error::no_pattern(format!("a {} {noun}, not {what}", kind.extension().to_uppercase()));
    Err(advice.into_iter().fold(error, Error::advise))
}

/// Gzip streams one after another, with errors that say what is wrong with the file. Blanks and
/// zeros may follow, as tapes and some servers add them.
struct Gzip<'a>(Option<GzDecoder<BufReader<Bytes<'a>>>>);

impl Read for Gzip<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        while let Some(stream) = self.0.as_mut().filter(|_| !bytes.is_empty()) {
            let length = stream.read(bytes).map_err(|error| match error.kind() {
                ErrorKind::UnexpectedEof => io::Error::other("the gzip stream ends early"),
                ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                    io::Error::other("the gzip stream is damaged")
                }
                _ => error,
            })?;
            if length > 0 {
                return Ok(length);
            }
            let rest = stream.get_mut();
            while let [b'\0' | b'\x1a' | b' ' | b'\r' | b'\n', ..] = rest.fill_buf()? {
                rest.consume(1);
            }
            let has_more = !rest.buffer().is_empty();
            self.0 = self.0.take().filter(|_| has_more).map(|old| GzDecoder::new(old.into_inner()));
        }
        Ok(0)
    }
}

/// UTF-32 as UTF-8.
struct Utf32<'a> {
    source: Bytes<'a>,
    unit: fn([u8; 4]) -> u32,
    decoded: Cursor<String>,
}

impl<'a> Utf32<'a> {
    fn boxed(source: Bytes<'a>, unit: fn([u8; 4]) -> u32) -> Bytes<'a> {
        Box::new(Utf32 { source, unit, decoded: Cursor::default() })
    }
}

impl Read for Utf32<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.decoded.fill_buf()?.is_empty() {
            let mut units = Vec::new();
            self.source.by_ref().take(1 << 16).read_to_end(&mut units)?;
            let decode =
                |&unit| char::from_u32((self.unit)(unit)).unwrap_or(char::REPLACEMENT_CHARACTER);
            self.decoded = Cursor::new(units.as_chunks().0.iter().map(decode).collect());
        }
        self.decoded.read(bytes)
    }
}
