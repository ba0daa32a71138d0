//! Any other system. `linux.rs` says what each function is for.
#![expect(missing_docs)]

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use memmap2::MmapMut;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::Signal;

pub fn path_of(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).as_ref().into()
}

pub fn create_nameless(_: &Path) -> Option<File> {
    None
}

pub fn give_name(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn copy_owner(_: &File, _: &Metadata) {}

pub fn stdout_file() -> io::Result<File> {
    #[cfg(windows)]
    let own = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    #[cfg(not(windows))]
    let own = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    own.map(File::from)
}

pub fn stdout_is_closed() -> bool {
    false
}

pub(crate) fn ulimit() -> Option<u64> {
    None
}

pub fn prefer_huge_pages(_: &MmapMut) {}

pub fn keep_heap_tight() {}

pub fn trim_heap() {}

#[expect(unsafe_code, clippy::missing_safety_doc)]
pub unsafe fn remap(_: &mut MmapMut, _: usize) -> Option<io::Result<()>> {
    None
}

pub fn listen(_: Arc<AtomicBool>, mut heed: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    let flags = [Signal::Interrupt, Signal::Terminate].map(|it| (it, Arc::<AtomicBool>::default()));
    signal_hook::flag::register(SIGINT, flags[0].1.clone())?;
    signal_hook::flag::register(SIGTERM, flags[1].1.clone())?;
    let listener = std::thread::Builder::new().spawn(move || {
        loop {
            std::thread::sleep(Duration::from_millis(50));
            flags.iter().filter(|it| it.1.swap(false, Ordering::SeqCst)).for_each(|it| heed(it.0));
        }
    });
    listener.map(drop)
}

pub fn die_of_ctrl_c() {}
