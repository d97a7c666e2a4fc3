//! The files of `/proc`. A process may end at any moment, so one that can't be read counts as empty.

use std::fs::{self, File};
use std::io::Read;

use rustix::process::{Pid, getpgid, getpid};

pub(super) fn read(id: Pid, name: &str) -> String {
    let mut bytes = Vec::with_capacity(4096);
    if let Ok(file) = File::open(format!("/proc/{id}/{name}")) {
        // Through `take`, nobody asks for the file's size, which here is always 0.
        let _ = file.take(u64::MAX).read_to_end(&mut bytes);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The first word after `name` in a file such as `status`.
pub(super) fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()
}

fn parse_id(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

pub(super) fn threads(pid: Pid) -> Vec<Pid> {
    let Ok(entries) = fs::read_dir(format!("/proc/{pid}/task")) else { return Vec::new() };
    entries.filter_map(|entry| parse_id(entry.ok()?.file_name().to_str()?)).collect()
}

fn children(thread: Pid) -> Vec<Pid> {
    read(thread, &format!("task/{thread}/children")).split_whitespace().filter_map(parse_id).collect()
}

/// A child, the orphans of its process group that have passed to us, and the descendants of them all.
pub(super) fn family(child: Pid) -> Vec<Pid> {
    let mut roots = children(getpid());
    roots.retain(|&other| other != child && getpgid(Some(other)) == Ok(child));
    roots.insert(0, child);
    with_descendants(roots)
}

pub(super) fn with_descendants(mut members: Vec<Pid>) -> Vec<Pid> {
    let mut next = 0;
    while let Some(&parent) = members.get(next) {
        members.extend(threads(parent).into_iter().flat_map(children));
        next += 1;
    }
    members
}
