//! The shell of every page: styles, scripts and data in one file that can load nothing else.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;
use serde_json::ser::Formatter;
use sha2::{Digest, Sha256};

const STYLE: &str = include_str!("styles/page.css");
const SCRIPTS: [&str; 2] = [include_str!("scripts/dom.js"), include_str!("scripts/theme.js")];

pub(super) struct Page<'a> {
    pub title: &'a str,
    pub subtitle: &'a str,
    pub styles: &'a [&'static str],
    /// They share one scope, and run in this order.
    pub scripts: &'a [&'static str],
    pub body: Markup,
}

impl Page<'_> {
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
                }
            }
        };
        const END: &str = "</body></html>";
        let start =
            page.0.trim_end_matches(END).to_owned() + "<script id=\"data\" type=\"application/json\">";
        followed_by_json(start, data) + &format!("</script><script>{script}</script>{END}\n")
    }
}

/// How a content security policy names the one style or script that it allows.
fn fingerprint(source: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(source)))
}

/// JSON with no `<`, so that nothing in it can end its element or open a comment.
struct InertJson;

impl Formatter for InertJson {
    fn write_string_fragment<W: io::Write + ?Sized>(&mut self, writer: &mut W, text: &str) -> io::Result<()> {
        writer.write_all(text.replace('<', "\\u003c").as_bytes())
    }
}

/// The data may be tens of megabytes, so it is written in place.
fn followed_by_json(text: String, data: &impl Serialize) -> String {
    let mut bytes = text.into_bytes();
    let mut serializer = serde_json::Serializer::with_formatter(&mut bytes, InertJson);
    data.serialize(&mut serializer).expect("the page's data has only strings for keys");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

pub(super) fn inert_json(data: &impl Serialize) -> Markup {
    PreEscaped(followed_by_json(String::new(), data))
}
