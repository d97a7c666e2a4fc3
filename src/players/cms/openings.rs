//! Sees the programs open and close their FIFOs, on Linux. Since we hold both ends, nothing else shows that.

use std::path::{Path, PathBuf};

#[cfg(linux_path)]
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

#[cfg(linux_path)]
thread_local! {
    /// Closing one takes the kernel many milliseconds, so each thread keeps its own.
    static QUEUE: Option<std::os::fd::OwnedFd> = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok();
}

/// The watched folder, and the number of its watch.
#[cfg_attr(not(linux_path), expect(dead_code, reason = "only Linux has a watch"))]
pub(super) struct Openings(Option<(PathBuf, i32)>);

#[cfg(linux_path)]
impl Openings {
    pub fn watch(folder: &Path) -> Self {
        let flags = WatchFlags::OPEN | WatchFlags::CLOSE_WRITE;
        let watch = QUEUE.with(|queue| inotify::add_watch(queue.as_ref()?, folder, flags).ok());
        Self(watch.map(|watch| (folder.to_owned(), watch)))
    }

    /// Since the last call: the files that were opened, and those that a writer closed, in order.
    pub fn news(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let (mut opened, mut closed) = (Vec::new(), Vec::new());
        QUEUE.with(|queue| {
            let (Some(queue), Some((folder, watch))) = (queue, &self.0) else { return };
            let mut buffer = [std::mem::MaybeUninit::uninit(); 4096];
            let mut reader = inotify::Reader::new(queue, &mut buffer);
            while let Ok(event) = reader.next() {
                if let Some(name) = event.file_name()
                    && event.wd() == *watch
                {
                    let list =
                        if event.events().contains(ReadFlags::OPEN) { &mut opened } else { &mut closed };
                    list.push(folder.join(&*name.to_string_lossy()));
                }
            }
        });
        (opened, closed)
    }
}

#[cfg(not(linux_path))]
impl Openings {
    pub fn watch(_folder: &Path) -> Self {
        Self(None)
    }

    pub fn news(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        (Vec::new(), Vec::new())
    }
}
