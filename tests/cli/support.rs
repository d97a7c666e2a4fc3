//! A scratch folder to run `toolkit` in, and checks on what it prints.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

/// Cargo's value when the tests were built, unless they have been moved and are told another.
macro_rules! cargo_path {
    ($name:literal) => {
        PathBuf::from(std::env::var($name).unwrap_or(env!($name).to_owned()))
    };
}

pub fn toolkit() -> PathBuf {
    cargo_path!("CARGO_BIN_EXE_toolkit")
}

pub fn repository(path: &str) -> PathBuf {
    cargo_path!("CARGO_MANIFEST_DIR").join(path)
}

/// A place for what is built once and used by many tests.
pub fn shared_scratch(name: &str) -> PathBuf {
    cargo_path!("CARGO_TARGET_TMPDIR").join(name)
}

/// The `bin` folder of an empty virtual environment of the `python3` on the PATH.
///
/// The tests start Python thousands of times, and a version manager's script or a hook of an installed package
/// makes each start several times as long. So does PyPy, which `pack` prefers, so `pypy3` is CPython here too.
fn folder_of_python() -> Option<PathBuf> {
    const MAKE: &str = "
import contextlib, os, sys, tempfile, venv
home = os.path.join(sys.argv[1], 'python' + sys.executable.replace('/', '-'))
if not os.path.isdir(home):
    os.makedirs(sys.argv[1], exist_ok=True)
    fresh = tempfile.mkdtemp(dir=sys.argv[1])
    venv.create(fresh, symlinks=True)
    os.symlink('python3', fresh + '/bin/pypy3')
    with contextlib.suppress(OSError):  # Another test process was first.
        os.rename(fresh, home)
print(home + '/bin', end='')";
    static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let mut python = Command::new(which::which("python3").ok()?);
        Some(Output::of(python.args(["-c", MAKE]).arg(shared_scratch(""))).exits(0).stdout.into())
    });
    FOLDER.clone()
}

/// Whether this system shows `toolkit` when a child waits for input.
pub fn sees_waits() -> bool {
    static SEES: LazyLock<bool> = LazyLock::new(|| {
        let mut child = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let is_readable = fs::read(format!("/proc/{}/syscall", child.id())).is_ok();
        child.wait().unwrap();
        cfg!(linux_path) && is_readable
    });
    *SEES
}

/// For a test that can run only where waits are seen. CI may skip it only on the systems that hide them on purpose.
pub fn needs_to_see_waits() -> bool {
    let why = "this system does not show when a child waits for input";
    match sees_waits() {
        true => {}
        false if !cfg!(linux_path) || std::env::var_os("TOOLKIT_TEST_UNSEEN").is_some() => say_skipped(why),
        false => skip(why),
    }
    sees_waits()
}

/// The verdict on two sides that wait for each other.
pub fn stalled() -> &'static str {
    if sees_waits() { "deadlock" } else { "time-limit" }
}

/// Whether `program` is installed. If not, the test is skipped aloud, except in CI, where it fails.
pub fn has(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_installed = std::env::split_paths(&path).any(|folder| folder.join(program).is_file());
    if !is_installed {
        skip(&format!("{program} is not installed"));
    }
    is_installed
}

pub fn skip(why: &str) {
    assert!(std::env::var_os("CI").is_none(), "{why}, and CI skips nothing");
    say_skipped(why);
}

fn say_skipped(why: &str) {
    // Written past the test harness, which would hide it.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    std::io::stderr().write_all(format!("skipped {test}: {why}\n").as_bytes()).unwrap();
}

pub struct Sandbox {
    folder: TempDir,
    variables: Vec<(&'static str, PathBuf)>,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), variables: Vec::new() }
    }

    /// A packed program then neither compiles its modules nor starts again to seed its hashes, which halves its time.
    pub fn with_quick_starts(self) -> Self {
        let bytecode = shared_scratch("bytecode");
        fs::create_dir_all(&bytecode).unwrap();
        Self { variables: vec![("TOOLKIT_BYTECODE", bytecode), ("PYTHONHASHSEED", "0".into())], ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Where a stall lasts until the idle limit, this brings that near. Elsewhere no limit may be what ends it.
    pub fn expect_a_stall(&self) -> &Self {
        let settings =
            if sees_waits() { "(time_limit: 100)" } else { "(time_limit: 2, judge: (idle_limit: 4))" };
        self.write("toolkit.ron", settings)
    }

    /// Whether the process with the id in this file is dead. An orphan may die late, and be reaped later still.
    pub fn has_died(&self, pid_file: &str) -> bool {
        let is_alive = format!("ps -o stat= -p {} | grep -qv Z", self.read(pid_file).trim());
        let wait = format!("for i in $(seq 100); do {is_alive} || exit 0; sleep 0.05; done; exit 1");
        has("ps") && self.shell(&wait).code == Some(0)
    }

    /// Copies a file or folder of the repository in, under its last name.
    pub fn copy(&self, path: &str) -> &Self {
        assert!(
            Command::new("cp")
                .arg("-R")
                .arg(repository(path))
                .arg(self.folder.path())
                .status()
                .unwrap()
                .success()
        );
        self
    }

    /// A command that runs here, with `toolkit` on its PATH and none of the caller's settings.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let own = [toolkit().parent().map(PathBuf::from), folder_of_python()];
        let folders = own.into_iter().flatten().chain(std::env::split_paths(&path));
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .stdin(Stdio::null())
            .env("PATH", std::env::join_paths(folders).unwrap());
        command
            .env("TOOLKIT_CACHE", shared_scratch("cache"))
            .env("TERM", "xterm")
            .envs(self.variables.clone());
        for name in ["PYTHONUNBUFFERED", "NO_COLOR", "CLICOLOR_FORCE", "COLUMNS"] {
            command.env_remove(name);
        }
        command
    }

    /// Runs `toolkit` with these arguments, split into words as a shell would.
    pub fn run(&self, arguments: &str) -> Output {
        Output::of(self.command(toolkit()).args(shlex::split(arguments).unwrap()))
    }

    pub fn shell(&self, script: &str) -> Output {
        Output::of(self.command("sh").args(["-c", script]))
    }
}

pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// The command and all that it printed, for a failed assertion.
    story: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let story =
            format!("{:?} gave {}\n{stdout:.4000}\n{stderr:.4000}", command.get_args(), output.status);
        Self { code: output.status.code(), stdout, stderr, story }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.story);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "expected {text:?} on stdout: {}", self.story);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "expected {text:?} on stderr: {}", self.story);
        self
    }

    /// Whether it panicked or was killed.
    pub fn has_crashed(&self) -> bool {
        matches!(self.code, None | Some(101))
    }

    /// A crash fails this too, since it would leave out any text.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.has_crashed(), "{}", self.story);
        assert!(!self.stdout.contains(text) && !self.stderr.contains(text), "found {text:?}: {}", self.story);
        self
    }

    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("{}", self.story)))
            .collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let [object] =
            self.json_lines().try_into().unwrap_or_else(|_| panic!("expected one object: {}", self.story));
        object
    }

    /// Checks the keys that `expected` has against the one JSON object printed.
    #[track_caller]
    pub fn has(self, expected: Value) -> Self {
        let object = self.json();
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(object.get(key), Some(value), "{key}: {}", self.story);
        }
        self
    }
}
