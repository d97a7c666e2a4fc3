//! A FIFO of which we hold both ends, so that a program can open it either way without waiting.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use rustix::io::ioctl_fionread;

pub(super) struct Fifo {
    pub path: PathBuf,
    /// A second name for our own use, so that a watch on the folder of `path` sees only the programs.
    own_path: PathBuf,
    /// While this is open, nobody gets a broken pipe.
    pub reader: Option<File>,
    /// While this is open, nobody sees an end of file.
    pub writer: Option<File>,
}

fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    options.custom_flags(libc::O_NONBLOCK).open(path)
}

impl Fifo {
    pub fn create(folder: &Path, name: &str) -> io::Result<Self> {
        let (path, own_path) = (folder.join(name), folder.join(".own").join(name));
        let name = std::ffi::CString::new(path.as_os_str().as_bytes())?;
        // SAFETY: the name ends in a zero byte. rustix has this call on Linux only.
        if unsafe { libc::mkfifo(name.as_ptr(), 0o600) } != 0 {
            return Err(io::Error::last_os_error());
        }
        fs::create_dir_all(own_path.with_file_name(""))?;
        fs::hard_link(&path, &own_path)?;
        let reader = Some(open(&own_path, OpenOptions::new().read(true))?);
        let writer = Some(open(&own_path, OpenOptions::new().write(true))?);
        Ok(Self { path, own_path, reader, writer })
    }

    pub fn holds_bytes(&self) -> bool {
        self.reader.as_ref().is_some_and(|reader| ioctl_fionread(reader).is_ok_and(|count| count > 0))
    }

    /// How many bytes came: 0 if it has no writer left, and `None` if it is only empty.
    pub fn read(&mut self, buffer: &mut [u8]) -> Option<usize> {
        self.reader.as_ref()?.read(buffer).ok()
    }

    /// How many of the bytes it took.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        if self.writer.is_none() {
            self.writer = open(&self.own_path, OpenOptions::new().write(true)).ok();
        }
        match &mut self.writer {
            Some(writer) => writer.write(bytes).unwrap_or(0),
            None => 0,
        }
    }

    /// Gives an end of file to a reader that has only now come to open it.
    pub fn release_a_late_reader(&self) {
        drop(open(&self.own_path, OpenOptions::new().write(true)));
    }
}
