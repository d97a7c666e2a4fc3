//! Opens a page in headless Chromium and works it with a script, as a reader would.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Output, Sandbox, skip};

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --window-size=1360,900 --dump-dom";
const DRIVER: &str = include_str!("browser.js");

pub struct Browser(PathBuf);

impl Browser {
    /// The program that `TOOLKIT_BROWSER` names, else one on PATH. With none, the test is skipped aloud.
    pub fn find() -> Option<Self> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let installed = std::env::split_paths(&path).flat_map(|folder| NAMES.map(|name| folder.join(name)));
        let chosen = std::env::var_os("TOOLKIT_BROWSER").filter(|name| !name.is_empty()).map(PathBuf::from);
        let found = chosen.or_else(|| installed.into_iter().find(|program| program.is_file()));
        if found.is_none() {
            skip("no Chromium is on PATH, and TOOLKIT_BROWSER names none");
        }
        found.map(Self)
    }

    /// Runs `steps`, which may use the functions of `browser.js`, in a copy of `page`. Fails if one
    /// of their checks does, if a script throws, or if the page tries anything that its policy forbids.
    #[track_caller]
    pub fn drive(&self, sandbox: &Sandbox, page: &str, steps: &str) {
        let driver =
            format!("<script nonce=\"test\">{{\n{DRIVER}\nonLoad(() => {{ {steps} }});\n}}</script>");
        let page = page.replacen("script-src ", "script-src 'nonce-test' ", 1);
        sandbox.write("driven.html", page.replacen("</head>", &format!("{driver}</head>"), 1));

        let mut command = sandbox.command(self.0.to_str().unwrap());
        command.args(FLAGS.split_whitespace());
        command.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
        // Chromium won't start as root with its sandbox on.
        if sandbox.path("driven.html").metadata().unwrap().uid() == 0 {
            command.arg("--no-sandbox");
        }
        command.arg(sandbox.path("driven.html"));
        // Chromium itself now and then dies of a signal as it starts, which says nothing of the page.
        let mut tries = std::iter::repeat_with(|| Output::of(&mut command)).take(3);
        let output = tries.find(|output| output.code.is_some()).expect("Chromium crashed three times");
        let output = output.exits(0).says("<output>");
        let result = output.stdout.split_once("<output>").and_then(|(_, rest)| rest.split_once("</output>"));
        let result: Value = serde_json::from_str(result.unwrap().0).unwrap();
        assert_eq!(result["failures"], Value::Array(Vec::new()), "{:#}", result["failures"]);
        assert_ne!(result["checks"], 0, "the steps checked nothing");
    }
}
