//! Opens a page in a headless browser and works it with a script, as a reader would.
//!
//! Every page test runs in Chromium. Firefox takes seconds to start, so only one test of each kind of page
//! runs there too.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::support::{Output, Sandbox, skip};

/// The first is Chromium without its window's code, which starts in a quarter of the time.
const CHROMIUM_NAMES: [&str; 5] =
    ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
/// Virtual time makes the page's timers fire in order and at once, however busy the machine is.
const CHROMIUM_FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --window-size=1400,1000 --virtual-time-budget=60000 --dump-dom";
const FIREFOX_NAMES: [&str; 2] = ["firefox-esr", "firefox"];
/// Lets the page print its result and close the browser, and keeps the browser off the network.
const FIREFOX_SETTINGS: &str = r#"
user_pref("browser.dom.window.dump.enabled", true);
user_pref("dom.allow_scripts_to_close_windows", true);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
"#;
const DRIVER: &str = include_str!("browser.js");

pub struct Browser {
    program: PathBuf,
    is_firefox: bool,
    width: usize,
}

impl Browser {
    /// The program that `TOOLKIT_BROWSER` names, else one on PATH. With none, the test is skipped aloud.
    pub fn find() -> Option<Self> {
        let program = match std::env::var_os("TOOLKIT_BROWSER") {
            Some(name) if !name.is_empty() => Some(PathBuf::from(name)),
            _ => CHROMIUM_NAMES.into_iter().find_map(|name| which::which(name).ok()),
        };
        if program.is_none() {
            skip("no Chromium is on PATH, and TOOLKIT_BROWSER names none");
        }
        Some(Self { program: program?, is_firefox: false, width: 1360 })
    }

    /// Chromium and Firefox, or those of them that are there.
    pub fn both() -> Vec<Self> {
        let program = FIREFOX_NAMES.into_iter().find_map(|name| which::which(name).ok());
        if program.is_none() {
            skip("no Firefox is on PATH");
        }
        let firefox = program.map(|program| Self { program, is_firefox: true, width: 1360 });
        Self::find().into_iter().chain(firefox).collect()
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
        let report = if self.is_firefox {
            // With no result, the browser closes all the same, and the test fails.
            "setTimeout(close, 120000); onmessage = ({ data }) => { dump(`<output>${data}</output>`); close(); }"
        } else {
            "onmessage = ({ data }) => (document.querySelector('output').textContent = data)"
        };
        let frame = format!("<iframe src=driven.html width={} height=844></iframe>", self.width);
        sandbox.write("frame.html", format!("<script>{report}</script><output></output>{frame}"));

        let mut command = if self.is_firefox { self.firefox(sandbox) } else { self.chromium(sandbox) };
        command.arg(format!("file://{}", sandbox.path("frame.html").display()));
        // Whatever the profile, browsers with one home share a font cache and a database of crash reports.
        command.env("HOME", sandbox.path("")).env_remove("XDG_CONFIG_HOME").env_remove("XDG_CACHE_HOME");
        let output = Output::of(&mut command).exits(0).says("<output>{");
        let result = output.stdout.split_once("<output>").and_then(|(_, rest)| rest.split_once("</output>"));
        let result: Value = serde_json::from_str(result.unwrap().0).unwrap();
        let failures = &result["failures"];
        assert_eq!(*failures, Value::Array(Vec::new()), "in {}: {failures:#}", self.program.display());
        assert_ne!(result["checks"], 0, "the steps checked nothing");
    }

    fn chromium(&self, sandbox: &Sandbox) -> Command {
        let mut command = sandbox.command(self.program.to_str().unwrap());
        command.args(CHROMIUM_FLAGS.split_whitespace());
        command.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
        // Chromium won't start as root with its sandbox on.
        if sandbox.path("driven.html").metadata().unwrap().uid() == 0 {
            command.arg("--no-sandbox");
        }
        command
    }

    fn firefox(&self, sandbox: &Sandbox) -> Command {
        sandbox.write("firefox/user.js", FIREFOX_SETTINGS);
        let mut command = sandbox.command(self.program.to_str().unwrap());
        command.args(["--headless", "--offline", "--no-remote", "--profile"]).arg(sandbox.path("firefox"));
        command
    }
}
