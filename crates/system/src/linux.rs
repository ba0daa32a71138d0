//! Linux.

use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use memmap2::{Advice, MmapMut, RemapOptions};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat};
use rustix::process::{Resource, getrlimit};
use signal_hook::consts::{SIGINT, SIGPIPE, SIGTERM, SIGXFSZ};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

use crate::Signal;

/// A file's name, which need not be UTF-8.
pub fn path_of(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// A new file in `folder` that has no name, and so vanishes however the process ends.
pub fn create_nameless(folder: &Path) -> Option<File> {
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?;
    Path::new("/proc/self/fd").exists().then(|| file.into())
}

/// Gives such a file a name.
pub fn give_name(file: &File, name: &Path) -> io::Result<()> {
    let nameless = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(linkat(CWD, nameless, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

/// Gives a file the owner and group of an `old` one, as far as that is allowed.
pub fn copy_owner(file: &File, old: &Metadata) {
    let _ = fchown(file, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(file, None, Some(old.gid())));
}

/// Standard output, at its present position.
pub fn stdout_file() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

/// Whether standard output is a pipe that nothing reads any more.
pub fn stdout_is_closed() -> bool {
    let stdout = io::stdout();
    let mut polled = [PollFd::new(&stdout, PollFlags::OUT)];
    poll(&mut polled, Some(&Timespec::default())).is_ok()
        && polled[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// The bytes that `ulimit` allows.
pub(crate) fn ulimit() -> Option<u64> {
    [Resource::As, Resource::Data].into_iter().filter_map(|it| getrlimit(it).current).min()
}

/// Asks for huge pages. It is only advice: small ones work too.
pub fn prefer_huge_pages(map: &MmapMut) {
    let _ = map.advise(Advice::HugePage);
}

static IS_HEAP_TIGHT: AtomicBool = AtomicBool::new(false);

/// Has the allocator give large blocks back to the system as they are freed, and small ones at [`trim_heap`].
/// Left alone, glibc's keeps tens of megabytes.
pub fn keep_heap_tight() {
    IS_HEAP_TIGHT.store(true, Relaxed);
    #[cfg(target_env = "gnu")]
    #[expect(unsafe_code, reason = "it takes 25 MB off a peak of 150")]
    // SAFETY: it takes no pointer, and changes only where later blocks are put.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
}

/// Gives the heap's free pages back to the system, if it is [kept tight](keep_heap_tight).
pub fn trim_heap() {
    if IS_HEAP_TIGHT.load(Relaxed) {
        #[cfg(target_env = "gnu")]
        #[expect(unsafe_code, reason = "it takes 20 MB off a peak of 150")]
        // SAFETY: it takes no pointer, and touches only blocks that are free.
        unsafe {
            libc::malloc_trim(0);
        }
    }
}

/// Resizes a map without copying it. `None` if this system cannot.
///
/// # Safety
///
/// No file may back the map.
#[expect(unsafe_code, reason = "a copy would need room for a table twice")]
pub unsafe fn remap(map: &mut MmapMut, bytes: usize) -> Option<io::Result<()>> {
    // SAFETY: without a file, all of the new length is valid memory.
    Some(unsafe { map.remap(bytes, RemapOptions::new().may_move(true)) })
}

/// Has a thread tell `heed` of each signal that the caller has not turned off. A broken pipe also
/// sets the flag, before the write that met it fails.
pub fn listen(
    broken_pipe: Arc<AtomicBool>,
    mut heed: impl FnMut(Signal) + Send + 'static,
) -> io::Result<()> {
    signal_hook::flag::register(SIGPIPE, broken_pipe)?;
    let wanted = [SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    // With SIGXFSZ caught, passing `ulimit -f` is a write error like a full disk.
    let mut signals = SignalsInfo::<WithRawSiginfo>::new(wanted.chain([SIGPIPE, SIGXFSZ]))?;
    let has_terminal = || io::stdout().is_terminal() || io::stderr().is_terminal();
    let listener = std::thread::Builder::new().spawn(move || {
        for info in signals.forever() {
            match info.si_signo {
                // What the kernel sends, as it does for a key, has a positive code.
                SIGINT if info.si_code > 0 || has_terminal() => heed(Signal::Key),
                SIGINT => heed(Signal::Interrupt),
                SIGTERM => heed(Signal::Terminate),
                SIGPIPE => heed(Signal::BrokenPipe),
                _ => {}
            }
        }
    });
    listener.map(drop)
}

/// Ends the process as Ctrl-C does when nothing listens.
pub fn die_of_ctrl_c() {
    let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
}

/// Whether whoever started the process has turned a signal off, as a shell does for `command &`.
#[expect(unsafe_code, reason = "no crate asks this without also setting a handler")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only writes to it.
    unsafe {
        let mut old: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut old) == 0
            && old.sa_sigaction == libc::SIG_IGN
    }
}
