//! Short names for long things.

use std::fmt;

use sha2::{Digest as _, Sha256};

/// A SHA-256 hash, the same on every machine. It prints in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(pub(crate) [u8; 32]);

impl Digest {
    /// The digest of some bytes.
    pub fn of(bytes: impl AsRef<[u8]>) -> Digest {
        Digest(Sha256::digest(bytes).into())
    }

    /// The digest of a list of numbers, under a `label` that says what they mean.
    pub fn of_numbers(label: &str, numbers: impl IntoIterator<Item = u64>) -> Digest {
        let mut hasher = Sha256::new_with_prefix(Digest::of(label).0);
        numbers.into_iter().for_each(|number| hasher.update(number.to_le_bytes()));
        Digest(hasher.finalize().into())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}
