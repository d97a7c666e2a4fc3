//! Opens a page in headless Chromium and works it with a script, as a reader would.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Output, Sandbox, skip};

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
/// Virtual time makes the page's timers fire in order and at once, however busy the machine is.
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --window-size=1400,1000 --virtual-time-budget=60000 --dump-dom";
const DRIVER: &str = include_str!("browser.js");

pub struct Browser {
    program: PathBuf,
    width: usize,
}

impl Browser {
    /// The program that `TOOLKIT_BROWSER` names, else one on PATH. With none, the test is skipped aloud.
    pub fn find() -> Option<Self> {
        let program = match std::env::var_os("TOOLKIT_BROWSER") {
            Some(name) if !name.is_empty() => Some(PathBuf::from(name)),
            _ => NAMES.into_iter().find_map(|name| which::which(name).ok()),
        };
        if program.is_none() {
            skip("no Chromium is on PATH, and TOOLKIT_BROWSER names none");
        }
        Some(Self { program: program?, width: 1360 })
    }

    pub fn on_a_phone(self) -> Self {
        Self { width: 390, ..self }
    }

    /// Runs `steps`, which may use the functions of `browser.js`, in a copy of `page`. Fails if one
    /// of their checks does, if a script throws, or if the page tries anything that its policy forbids.
    #[track_caller]
    pub fn drive(&self, sandbox: &Sandbox, page: &str, steps: &str) {
        let driver =
            format!("<script nonce=\"test\">{{\n{DRIVER}\nonLoad(async () => {{ {steps} }});\n}}</script>");
        let page = page.replacen("script-src ", "script-src 'nonce-test' ", 1);
        sandbox.write("driven.html", page.replacen("</head>", &format!("{driver}</head>"), 1));
        // A frame can be narrower than a window, and outlasts a reload of the page in it.
        let frame = format!(
            "<script>onmessage = ({{ data }}) => (document.querySelector('output').textContent = data)</script>
             <output></output><iframe src=driven.html width={} height=844></iframe>",
            self.width
        );
        sandbox.write("frame.html", frame);

        let mut command = sandbox.command(self.program.to_str().unwrap());
        command.args(FLAGS.split_whitespace());
        command.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
        // Chromium won't start as root with its sandbox on.
        if sandbox.path("driven.html").metadata().unwrap().uid() == 0 {
            command.arg("--no-sandbox");
        }
        command.arg(sandbox.path("frame.html"));
        // Whatever the profile, browsers with one home share a font cache and a database of crash reports.
        command.env("HOME", sandbox.path("")).env_remove("XDG_CONFIG_HOME").env_remove("XDG_CACHE_HOME");
        let output = Output::of(&mut command).exits(0).says("<output>{");
        let result = output.stdout.split_once("<output>").and_then(|(_, rest)| rest.split_once("</output>"));
        let result: Value = serde_json::from_str(result.unwrap().0).unwrap();
        assert_eq!(result["failures"], Value::Array(Vec::new()), "{:#}", result["failures"]);
        assert_ne!(result["checks"], 0, "the steps checked nothing");
    }
}
