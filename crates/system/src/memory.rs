//! How much memory to use.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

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
        let least = System::new().map_or([None; 2], |mut system| {
            system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
            [Some(system.total_memory()).filter(|&total| total > 0), control_group(&mut system)]
        });
        let bytes = least
            .into_iter()
            .chain([crate::ulimit()])
            .flatten()
            .min()
            .map_or(4 << 30, |bytes| bytes / 2);
        Memory(bytes.try_into().unwrap_or(usize::MAX / 2))
    }
}

/// The bytes that this process's control group and its ancestors allow.
fn control_group(system: &mut System) -> Option<u64> {
    let (own, nothing) =
        (sysinfo::get_current_pid().ok()?, ProcessRefreshKind::nothing().without_tasks());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    Some(system.process(own)?.cgroup_limits()?.total_memory)
}

impl FromStr for Memory {
    type Err = MemoryError;

    fn from_str(text: &str) -> Result<Memory, MemoryError> {
        let bytes = parse_size::Config::new().with_binary().parse_size(text.trim());
        let bytes = bytes.ok().map(|bytes| bytes.try_into().unwrap_or(usize::MAX));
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
}
