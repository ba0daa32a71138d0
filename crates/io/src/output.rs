//! Writing a file without ever damaging what was there.
//!
//! The bytes go to a draft in the same folder, which takes the file's name only once it is whole
//! and on the disk. On Linux the draft has no name until then, so even `kill -9` leaves no litter.
//! Every error from here reads `cannot write PATH: cause` and keeps its [`io::ErrorKind`].

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cellarium_system as system;
use tempfile::TempPath;

/// The most symbolic links that are followed to reach a file.
const MAX_LINKS: usize = 40;

/// A buffered file that appears on [`commit`](Output::commit). Dropping it changes nothing.
///
/// A symbolic link stays, and the file that it names is replaced. A device, a pipe or an open
/// descriptor such as `/dev/stdout` cannot be replaced, so it is written directly.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    file: BufWriter<File>,
    draft: Option<Draft>,
}

#[derive(Debug)]
struct Draft {
    target: PathBuf,
    name: Option<TempPath>,
    /// Whether there is an older file, which a power cut must not cost.
    replaces: bool,
}

/// Makes the file `path` from what `fill` writes. If `fill` fails, nothing changes.
pub fn write<T, E: From<io::Error>>(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut Output) -> Result<T, E>,
) -> Result<T, E> {
    let mut output = Output::create(path)?;
    let value = fill(&mut output)?;
    output.commit()?;
    Ok(value)
}

/// Fails if the file could not be begun, and changes nothing. Opening a pipe would disturb its
/// reader, so pipes and devices pass.
pub fn check(path: impl AsRef<Path>) -> io::Result<()> {
    let is_stream = fs::metadata(&path).is_ok_and(|old| !old.is_file() && !old.is_dir());
    if is_stream { Ok(()) } else { Output::create(path).map(drop) }
}

/// One spelling for all paths to a file, which need not exist yet.
pub fn identity(path: &Path) -> PathBuf {
    let in_folder = || Some(folder(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

/// Makes a folder for outputs, and its parents.
pub fn create_folder(path: impl AsRef<Path>) -> io::Result<()> {
    // If something is in the way, looking at it tells what is wrong with it.
    let cause = |error: io::Error| match error.kind() {
        ErrorKind::AlreadyExists => fs::read_dir(&path).err().unwrap_or(error),
        _ => error,
    };
    fs::create_dir_all(&path).map_err(|error| explain(path.as_ref(), cause(error)))
}

impl Output {
    /// Begins the file. Call this before long work, so that a bad path costs no time.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Output> {
        let path = path.as_ref();
        let (file, draft) = open(path).map_err(|error| explain(path, error))?;
        Ok(Output { path: path.into(), file: BufWriter::with_capacity(1 << 16, file), draft })
    }

    /// The path that was asked for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The draft, unless the bytes go straight to their place.
    pub(crate) fn draft(&self) -> Option<&File> {
        self.draft.as_ref().map(|_| self.file.get_ref())
    }

    /// Puts the finished file in place.
    pub fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        let Some(draft) = self.draft.take() else { return Ok(()) };
        draft.publish(self.file.get_ref()).map_err(|error| explain(&self.path, error))
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| explain(&self.path, error))
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes).map_err(|error| explain(&self.path, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush().map_err(|error| explain(&self.path, error))
    }
}

impl Draft {
    fn publish(self, file: &File) -> io::Result<()> {
        if self.replaces {
            file.sync_data()?;
        }
        let name = match self.name {
            Some(name) => name,
            None => drafts()
                .make_in(folder(&self.target), |name| system::give_name(file, name))?
                .into_temp_path(),
        };
        Ok(name.persist(&self.target)?)
    }
}

fn open(path: &Path) -> io::Result<(File, Option<Draft>)> {
    // Opened afresh, a redirected stdout would get a position of its own and be overwritten.
    if path == Path::new("/dev/stdout") {
        return Ok((system::stdout_file()?, None));
    }
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        other => Some(other?),
    };
    let ends_in_slash = path.to_string_lossy().ends_with(std::path::is_separator);
    if ends_in_slash || old.as_ref().is_some_and(fs::Metadata::is_dir) {
        return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder; name a file in it"));
    }
    if path.file_name().is_none() {
        return Err(io::Error::new(ErrorKind::InvalidInput, "the file needs a name"));
    }
    let target = follow_links(path)?.filter(|_| old.as_ref().is_none_or(fs::Metadata::is_file));
    let Some(target) = target else {
        return Ok((OpenOptions::new().append(true).open(path)?, None));
    };
    if old.is_some() {
        // Renaming needs permission only for the folder, so check that the file is not read-only.
        OpenOptions::new().write(true).open(&target)?;
    }

    let folder = folder(&target);
    let (file, name) = match system::create_nameless(folder) {
        Some(file) => (file, None),
        None if !folder.try_exists()? => {
            let cause = format!("the folder {} does not exist", folder.display());
            return Err(io::Error::new(ErrorKind::NotFound, cause));
        }
        None => {
            let (file, name) =
                drafts().make_in(folder, |name| File::create_new(name))?.into_parts();
            (file, Some(name))
        }
    };
    if let Some(old) = &old {
        system::copy_owner(&file, old);
        // Some file systems have no permissions.
        let _ = file.set_permissions(old.permissions());
    }
    Ok((file, Some(Draft { target, name, replaces: old.is_some() })))
}

/// Where links lead, even if nothing is there yet. `None` if they lead to an open descriptor.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(next) = fs::read_link(&path) else {
            return Ok(Some(path).filter(|path| !path.starts_with("/dev/fd")));
        };
        if folder(&path).canonicalize()?.starts_with("/proc") {
            return Ok(None);
        }
        path = folder(&path).join(next);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn drafts() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".cellarium-").suffix(".tmp");
    builder
}

/// `error` as `cannot write PATH: cause`.
pub fn explain(path: &Path, error: io::Error) -> io::Error {
    let cause = cellarium_notation::error::cause(&error);
    io::Error::new(error.kind(), format!("cannot write {}: {cause}", path.display()))
}

#[cfg(all(test, unix))]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn put(path: &Path, text: &str) -> io::Result<()> {
        write(path, |output| output.write_all(text.as_bytes()))
    }

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_failure_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        put(&path, "old").unwrap();
        let failed: io::Result<()> = write(&path, |output| {
            output.write_all(&[b'x'; 1 << 17])?;
            Err(io::Error::other("halfway"))
        });
        assert!(failed.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn permissions_are_ordinary_or_kept() {
        let folder = tempfile::tempdir().unwrap();
        let [ours, plain] = ["ours", "plain"].map(|name| folder.path().join(name));
        put(&ours, "1").unwrap();
        fs::write(&plain, "1").unwrap();
        assert_eq!(mode(&ours), mode(&plain));
        fs::set_permissions(&ours, fs::Permissions::from_mode(0o640)).unwrap();
        put(&ours, "2").unwrap();
        assert_eq!(mode(&ours), 0o640);
    }

    #[test]
    fn links_are_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        symlink("file", &link).unwrap();
        for text in ["dangling", "there"] {
            put(&link, text).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read_to_string(folder.path().join("file")).unwrap(), text);
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn any_name_will_do() {
        let folder = tempfile::tempdir().unwrap();
        for name in [&b"caf\xe9"[..], &[b'n'; 255]] {
            let path = folder.path().join(OsStr::from_bytes(name));
            put(&path, "text").unwrap();
            assert_eq!(fs::read_to_string(path).unwrap(), "text");
        }
    }

    #[test]
    fn errors_name_the_path_and_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        symlink("loop", at("loop")).unwrap();
        let mut cases =
            vec![(at("no/a"), "does not exist"), (at(""), "is a folder"), (at("loop"), "links")];
        if cfg!(target_os = "linux") {
            cases.push(("/dev/full".into(), "no space left"));
        }
        for (path, cause) in cases {
            let message = put(&path, "text").unwrap_err().to_string();
            assert!(message.starts_with(&format!("cannot write {}", path.display())), "{message}");
            assert!(message.contains(cause), "{message}");
        }
    }
}
