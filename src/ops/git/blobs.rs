//! Reads many files of a repository through two processes that stay, since starting git for each takes far longer.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

/// A git command that answers one request after another.
struct GitBatch {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl GitBatch {
    fn start(mut command: Command) -> io::Result<Self> {
        let mut child = command
            .env("GIT_FLUSH", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let answers = BufReader::new(child.stdout.take().expect("it was piped"));
        Ok(Self { child, answers })
    }

    fn ask(&mut self, request: &[u8], ending: u8) -> io::Result<()> {
        self.child.stdin.as_mut().expect("it was piped").write_all(&[request, &[ending]].concat())
    }

    fn answer(&mut self, ending: u8) -> io::Result<Vec<u8>> {
        let mut answer = Vec::new();
        self.answers.read_until(ending, &mut answer)?;
        if answer.pop() == Some(ending) { Ok(answer) } else { Err(io::Error::other("git stopped")) }
    }
}

impl Drop for GitBatch {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(super) struct BlobReader {
    attributes: GitBatch,
    objects: GitBatch,
}

impl BlobReader {
    /// `git` makes a command that runs in the repository.
    pub fn start(git: impl Fn(&[&str]) -> Command) -> io::Result<Self> {
        Ok(Self {
            attributes: GitBatch::start(git(&["check-attr", "--stdin", "-z", "filter"]))?,
            objects: GitBatch::start(git(&["cat-file", "--batch"]))?,
        })
    }

    /// The object's bytes, if they are at most `most`, and no filter such as Git LFS stands between them and `path`.
    pub fn read(&mut self, object: &str, path: &Path, most: usize) -> io::Result<Option<Vec<u8>>> {
        self.attributes.ask(path.as_os_str().as_bytes(), 0)?;
        self.objects.ask(object.as_bytes(), b'\n')?;
        let [_path, _name, filter] = [(); 3].map(|()| self.attributes.answer(0));
        let is_filtered = !matches!(&filter?[..], b"unspecified" | b"unset");
        let header = String::from_utf8_lossy(&self.objects.answer(b'\n')?).into_owned();
        let Some(size) = header.rsplit(' ').next().and_then(|size| size.parse::<usize>().ok()) else {
            return Ok(None);
        };
        let mut content = (&mut self.objects.answers).take(size as u64 + 1);
        if is_filtered || size > most {
            return io::copy(&mut content, &mut io::sink()).map(|_| None);
        }
        let mut bytes = vec![0; size + 1];
        content.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(Some(bytes))
    }
}
