//! How much memory to use.

use std::fs;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};

/// An amount of memory in bytes. It is read from `500M`, `1.5G` or `64 MB`; units step by 1024.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory(pub usize);

/// Text that is no [`Memory`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not an amount of memory of at least 1M; write it like 500M or 4G")]
pub struct MemoryError(String);

impl Memory {
    /// Half of what the machine, the control group and `ulimit` allow, or 4 GiB where none of
    /// them can be asked.
    pub fn share() -> Memory {
        let read = |path| fs::read_to_string(path).unwrap_or_default();
        let limits = read("/proc/self/limits");
        let least = [
            number_after(&read("/proc/meminfo"), "MemTotal:").map(|kilobytes| kilobytes << 10),
            number_after(&limits, "Max address space"),
            number_after(&limits, "Max data size"),
            control_group_limit(&read("/proc/self/cgroup"), Path::new("/sys/fs/cgroup")),
        ];
        let bytes = least.into_iter().flatten().min().map_or(4 << 30, |bytes| bytes / 2);
        Memory(bytes.try_into().unwrap_or(usize::MAX / 2))
    }
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next()?.parse().ok())
}

/// The tightest limit on any of the `groups` or their ancestors, in either version's layout.
fn control_group_limit(groups: &str, root: &Path) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read =
            |group| fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit).min()
}

impl FromStr for Memory {
    type Err = MemoryError;

    fn from_str(text: &str) -> Result<Memory, MemoryError> {
        let lower = text.trim().to_ascii_lowercase();
        let number = lower.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let unit = &lower[number.len()..];
        let unit = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(unit);
        let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == unit);
        let amount = number.trim().parse::<f64>().ok().zip(power);
        let bytes = amount.map(|(number, power)| (number * 1024f64.powi(power as i32)) as usize);
        bytes.filter(|&bytes| bytes >= 1 << 20).map(Memory).ok_or_else(|| MemoryError(text.into()))
    }
}

impl<'de> Deserialize<'de> for Memory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Memory, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_sizes() {
        for (text, megabytes) in [("500M", 500), ("1.5g", 1536), ("64 MiB", 64), ("2048KB", 2)] {
            assert_eq!(text.parse(), Ok(Memory(megabytes << 20)), "{text}");
        }
        for text in ["", "500", "-1G", "M", "4X", "nanG"] {
            assert_eq!(text.parse::<Memory>(), Err(MemoryError(text.into())));
        }
    }

    #[test]
    fn an_ancestor_group_may_set_the_limit() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("job/step")).unwrap();
        fs::write(root.path().join("job/memory.max"), "5000\n").unwrap();
        fs::write(root.path().join("job/step/memory.max"), "max\n").unwrap();
        assert_eq!(control_group_limit("3:cpu:/\n0::/job/step\n", root.path()), Some(5000));
        assert_eq!(control_group_limit("0::/\n", root.path()), None);
    }
}
