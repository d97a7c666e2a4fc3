//! Colour and width of the terminal.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::base::verdict::Verdict;

#[derive(Clone, Copy)]
pub(crate) struct Screen {
    pub color: bool,
    pub width: usize,
    /// Whether longer lines would be wrapped, as a terminal does and a pipe doesn't.
    pub has_edge: bool,
}

/// How much of a long report is shown. `--all` asks for the whole.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Clipped,
    Whole,
}

impl Extent {
    /// The most that is shown of something that is usually cut at `limit`.
    pub fn cap(self, limit: usize) -> usize {
        if self == Self::Whole { usize::MAX } else { limit }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Warning,
    Old,
    New,
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default().bold(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::Warning => AnsiColor::Yellow.on_default().bold(),
            Self::Old => AnsiColor::Red.on_default(),
            Self::New => AnsiColor::Green.on_default(),
        }
    }
}

impl Screen {
    /// For files and pipes.
    pub const PLAIN: Self = Self { color: false, width: 100, has_edge: false };

    pub fn paint(self, tone: Tone, text: impl Display) -> String {
        self.styled(tone.style(), text)
    }

    /// Marks changed tokens. Without colour it takes the brackets of `git diff --word-diff`.
    pub fn mark(self, tone: Tone, text: &str) -> String {
        match tone {
            _ if self.color => self.styled(tone.style().invert(), text),
            Tone::Old => format!("[-{text}-]"),
            _ => format!("{{+{text}+}}"),
        }
    }

    pub fn verdict(self, verdict: Verdict) -> String {
        let tone = match verdict {
            Verdict::Accepted => Tone::Good,
            Verdict::Unjudged | Verdict::Interrupted => Tone::Warning,
            _ => Tone::Bad,
        };
        self.paint(tone, verdict)
    }

    /// The columns that painted text takes.
    pub fn width_of(text: &str) -> usize {
        anstream::adapter::strip_str(text).map(unicode_width::UnicodeWidthStr::width).sum()
    }

    pub fn padded(text: &str, width: usize) -> String {
        text.to_owned() + &" ".repeat(width.saturating_sub(Self::width_of(text)))
    }

    fn styled(self, style: Style, text: impl Display) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.to_string() }
    }
}
