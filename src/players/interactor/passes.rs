//! The files that lead from one pass to the next, and passes in which the solver only reads a file.

use std::fs;
use std::io;
use std::path::Path;

use super::command::Staging;
use super::protocol::{INPUT, NEXT_INPUT, OUTPUT};
use crate::base::error::{Error, Result};
use crate::base::input::read_bytes;
use crate::package::SecondRun;
use crate::transcript::{Events, Kind, Mark};

const FIRST_INPUT: &str = "first-input";

impl Staging {
    /// `pass` counts from 1.
    pub(super) fn is_batch(self, pass: usize) -> bool {
        self == Self::Batch || self == Self::Twice(SecondRun::Batch) && pass == 2
    }

    /// Makes what the last pass left into the input of the next.
    pub(super) fn hand_over(self, folder: &Path) -> Result<()> {
        let rename = |from, to| fs::rename(folder.join(from), folder.join(to));
        let moved = match self {
            Self::Twice(_) => rename(INPUT, FIRST_INPUT)
                .and_then(|()| rename(OUTPUT, INPUT))
                .and_then(|()| fs::write(folder.join(OUTPUT), "")),
            _ => rename(NEXT_INPUT, INPUT),
        };
        moved.map_err(|error| Error::io("pass on the jury's files in", folder, &error))
    }

    /// A checker gets the input of the first run.
    pub(super) fn restore_the_input(self, folder: &Path) -> io::Result<()> {
        match self {
            Self::Twice(_) => fs::rename(folder.join(FIRST_INPUT), folder.join(INPUT)),
            _ => Ok(()),
        }
    }
}

/// Says the whole input, and then an end of file.
pub(super) fn say_the_input(folder: &Path, events: &mut Events) -> Result<()> {
    let input = read_bytes(&folder.join(INPUT))?;
    if !input.is_empty() {
        events.push_lines(Kind::Jury, &input);
        if !input.ends_with(b"\n") {
            events.mark(Mark::NoNewline);
        }
    }
    events.mark(Mark::JuryCloses);
    Ok(())
}
