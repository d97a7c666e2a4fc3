//! What a jury that starts the solver is given to start: this program, under another name.
//!
//! The stand-in hands its standard input and output to us, and stays until we let it go. So we can run
//! the real solver ourselves, under its limits, and talk to the jury on the very pipes that it made.

use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};
use rustix::stdio::{dup2_stdin, dup2_stdout, stdin, stdout};

const NAME: &str = "toolkit-solver";
const SOCKET: &str = "socket";

/// The pipes of one start of the solver.
pub(crate) struct Handover {
    pub from_jury: OwnedFd,
    pub to_jury: OwnedFd,
    /// The stand-in exits once this is dropped.
    pub leash: OwnedFd,
}

pub(crate) struct StandIn {
    /// The command that the jury is to run.
    pub path: PathBuf,
    listener: UnixListener,
}

impl StandIn {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let path = folder.join(NAME);
        std::os::unix::fs::symlink(std::env::current_exe()?, &path)?;
        let listener = UnixListener::bind(folder.join(SOCKET))?;
        listener.set_nonblocking(true)?;
        Ok(Self { path, listener })
    }

    /// Readable when it has been started.
    pub fn wake_fd(&self) -> RawFd {
        self.listener.as_raw_fd()
    }

    /// `None` unless it has been started once more.
    pub fn take(&self) -> Option<Handover> {
        let (stream, _) = self.listener.accept().ok()?;
        stream.set_nonblocking(false).ok()?;
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        recvmsg(&stream, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::empty()).ok()?;
        let RecvAncillaryMessage::ScmRights(fds) = control.drain().next()? else { return None };
        let mut fds = fds.filter(|fd| fcntl_setfd(fd, FdFlags::CLOEXEC).is_ok());
        Some(Handover { from_jury: fds.next()?, to_jury: fds.next()?, leash: fds.next()? })
    }
}

/// Plays the stand-in, if this program was started as one.
pub(crate) fn run_if_named() -> Option<ExitCode> {
    let path = PathBuf::from(std::env::args_os().next()?);
    if path.file_name()? != NAME {
        return None;
    }
    Some(if hand_over(&path.with_file_name(SOCKET)).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn hand_over(socket: &Path) -> io::Result<()> {
    let (stream, (mut held, leash)) = (UnixStream::connect(socket)?, io::pipe()?);
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let (mut control, fds) = (SendAncillaryBuffer::new(&mut space), [stdin(), stdout(), leash.as_fd()]);
    control.push(SendAncillaryMessage::ScmRights(&fds));
    sendmsg(&stream, &[IoSlice::new(&[0])], &mut control, SendFlags::empty())?;
    drop(leash);
    // While we hold the pipes too, the jury would see no end of file.
    let nothing = std::fs::File::options().read(true).write(true).open("/dev/null")?;
    dup2_stdin(&nothing).and_then(|()| dup2_stdout(&nothing))?;
    held.read(&mut [0]).map(drop)
}
