//! A place in the tree of a hunt, with the work that is left there.

use serde::{Deserialize, Serialize};

/// A fork on the way down: a condition that could have been on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fork {
    /// The side that was taken.
    pub is_on: bool,
    /// Whether the other side is still to be searched.
    pub is_open: bool,
}

/// A way down the tree. It stands for all that lies below its end, and beyond its open forks.
///
/// As text it is the number of the root, then `0` or `1` for each fork, or `a` or `b` if that is open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Branch {
    /// Which of the plan's roots it starts from.
    pub root: u8,
    pub forks: Vec<Fork>,
}

/// The letters for forks, by `is_on + 2 * is_open`.
const LETTERS: &str = "01ab";

impl Branch {
    /// The branch that goes one fork further, to one side only.
    pub fn then(&self, is_on: bool) -> Branch {
        let forks = [&self.forks[..], &[Fork { is_on, is_open: false }]].concat();
        Branch { root: self.root, forks }
    }

    /// Gives away what lies beyond the highest open fork, which is likely to be the most.
    pub fn split(&mut self) -> Option<Branch> {
        let at = self.forks.iter().position(|fork| fork.is_open)?;
        self.forks[at].is_open = false;
        let above = Branch { root: self.root, forks: self.forks[..at].into() };
        Some(above.then(!self.forks[at].is_on))
    }
}

impl From<Branch> for String {
    fn from(branch: Branch) -> String {
        let letter = |fork: &Fork| {
            LETTERS.as_bytes()[usize::from(fork.is_on) + 2 * usize::from(fork.is_open)]
        };
        let letters = [b'0' + branch.root].into_iter().chain(branch.forks.iter().map(letter));
        letters.map(char::from).collect()
    }
}

impl TryFrom<String> for Branch {
    type Error = String;

    fn try_from(text: String) -> Result<Branch, String> {
        let mut letters = text.chars();
        let fork = |letter| {
            LETTERS.find(letter).map(|index| Fork { is_on: index % 2 == 1, is_open: index >= 2 })
        };
        let root = letters.next().and_then(|digit| digit.to_digit(10));
        let branch = root.zip(letters.map(fork).collect());
        let branch = branch.map(|(root, forks)| Branch { root: root as u8, forks });
        branch.ok_or_else(|| format!("`{text}` is no branch of a hunt"))
    }
}
