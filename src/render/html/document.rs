//! The shell of every page: styles, scripts and data in one file that can load nothing else.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;
use sha2::{Digest, Sha256};

const STYLE: &str = include_str!("styles/page.css");
const SCRIPTS: [&str; 2] = [include_str!("scripts/dom.js"), include_str!("scripts/theme.js")];

pub(super) struct Document<'a> {
    pub title: &'a str,
    pub subtitle: &'a str,
    pub styles: &'a [&'static str],
    /// They share one scope, and run in this order.
    pub scripts: &'a [&'static str],
    pub body: Markup,
}

impl Document<'_> {
    /// The finished page. Its scripts find `data` in `DATA`.
    pub fn with_data(self, data: &impl Serialize) -> String {
        let style = [&[STYLE], self.styles].concat().join("\n");
        let script = format!("\"use strict\";\n{}", [&SCRIPTS, self.scripts].concat().join("\n"));
        // A checkout may have given the files CRLF, which a browser would drop before it hashes them.
        let [style, script] = [style, script].map(|source| source.replace('\r', ""));
        let policy = format!(
            "default-src 'none'; style-src {}; script-src {}; base-uri 'none'; form-action 'none'",
            fingerprint(&style),
            fingerprint(&script),
        );
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(policy);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    style { (PreEscaped(style)) }
                }
                body {
                    header.masthead {
                        h1 { (self.title) }
                        p { (self.subtitle) }
                        button #theme { "Light / dark" }
                    }
                    noscript { p.note { "The conversation and the pictures need JavaScript." } }
                    (self.body)
                    script #data type="application/json" { (inert_json(data)) }
                    script { (PreEscaped(script)) }
                }
            }
        };
        page.into_string() + "\n"
    }
}

/// How a content security policy names the one style or script that it allows.
fn fingerprint(source: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(source)))
}

/// With no `<`, nothing in the data can end its element or open a comment.
fn inert_json(data: &impl Serialize) -> Markup {
    let json = serde_json::to_string(data).expect("the page's data has only strings for keys");
    PreEscaped(json.replace('<', "\\u003c"))
}
