//! Puts the two sides of a sample in the order in which they were said, or says why that can't be known.

use std::borrow::Cow;

use super::NEXT_PASS;
use super::document::{Collector, Document, check_count};
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::transcript::{Events, Kind};

/// What a jury says to an answer, rather than to a query.
const ACKNOWLEDGEMENTS: [&str; 5] = ["correct", "ok", "accepted", "ac", "success"];
const ADVICE: &str = "leave a blank line in each block wherever the other side speaks";

/// What the user knows about the order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hints {
    /// A built-in problem's rules hold: the jury opens with one line, and gives one to each query.
    pub has_rules: bool,
    /// Who speaks first.
    pub first: Option<Kind>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    Rules,
    /// No row has both sides, so the rows are in time order.
    Rows,
    /// The sides take turns, and this one starts.
    Alternating(Kind),
}

struct Said<'a> {
    row: usize,
    /// Where its line starts in the file.
    offset: usize,
    text: Cow<'a, str>,
}

impl Said<'_> {
    fn starts_with(&self, marks: &[char]) -> bool {
        self.text.trim_start().starts_with(marks)
    }
}

/// Lines that one side says before the other speaks.
type Turn<'s, 'a> = &'s [Said<'a>];
type Script<'s, 'a> = Vec<(Kind, Turn<'s, 'a>)>;

/// The lines of each side that are not blank.
#[derive(Default)]
pub(super) struct Sides<'a> {
    jury: Vec<Said<'a>>,
    solver: Vec<Said<'a>>,
}

impl<'a> Sides<'a> {
    pub fn add(
        &mut self,
        side: Kind,
        row: usize,
        offset: usize,
        text: impl Into<Cow<'a, str>>,
    ) -> Result<(), String> {
        let text = text.into();
        if !text.trim().is_empty() {
            check_count(self.jury.len() + self.solver.len())?;
            let lines = if side == Kind::Jury { &mut self.jury } else { &mut self.solver };
            lines.push(Said { row, offset, text });
        }
        Ok(())
    }

    pub fn is_empty(&self, side: Kind) -> bool {
        if side == Kind::Jury { self.jury.is_empty() } else { self.solver.is_empty() }
    }
}

pub(super) fn merge(document: &Document, sides: &Sides, hints: Hints) -> Result<(Events, Order)> {
    let is_break = |said: &Said| said.text.trim() == NEXT_PASS;
    let breaks = |lines: &[Said]| lines.iter().filter(|said| is_break(said)).count();
    // Dashes on one side alone are something that it says.
    let has_passes = breaks(&sides.jury) == breaks(&sides.solver);
    let splits = |said: &Said| has_passes && is_break(said);
    // An indented block's margin is layout.
    let margin = |lines: &[Said]| {
        lines.iter().map(|said| said.text.len() - said.text.trim_ascii_start().len()).min().unwrap_or(0)
    };
    let (jury_margin, solver_margin) = (margin(&sides.jury), margin(&sides.solver));

    let mut collector = Collector::default();
    let mut overall = Order::Rows;
    for (index, (jury, solver)) in sides.jury.split(splits).zip(sides.solver.split(splits)).enumerate() {
        if index > 0 {
            collector.push(Kind::NextPass, b"").map_err(|cause| Error::in_file(document.path, cause))?;
        }
        let (script, order) = arrange(document, jury, solver, hints)?;
        for (side, said) in
            script.into_iter().flat_map(|(side, turn)| turn.iter().map(move |said| (side, said)))
        {
            let margin = if side == Kind::Jury { jury_margin } else { solver_margin };
            let line = said.text.as_bytes()[margin..].trim_ascii_end();
            collector.push(side, line).map_err(|cause| document.error(said.offset, cause))?;
        }
        if overall == Order::Rows {
            overall = order;
        }
    }
    Ok((collector.events, overall))
}

fn arrange<'s, 'a>(
    document: &Document,
    jury: Turn<'s, 'a>,
    solver: Turn<'s, 'a>,
    hints: Hints,
) -> Result<(Script<'s, 'a>, Order)> {
    let by_rows = || {
        let script = by_rows(jury, solver)?;
        let starts_right = hints.first.is_none_or(|first| script.first().is_none_or(|turn| turn.0 == first));
        starts_right.then_some((script, Order::Rows))
    };
    if hints.has_rules {
        // A solver that broke the rules can still be followed by the rows. Spare replies are damage.
        let by_rows = || by_rows().filter(|_| jury.len() <= solver.len() + 1);
        let script = by_rules(document, jury, solver);
        return script.map(|script| (script, Order::Rules)).or_else(|error| by_rows().ok_or(error));
    }
    // Blank lines that make no sense as turns are strays, if each query has just one line to answer it.
    let despite_gaps = |reason| {
        let is_regular = jury.len() == solver.len()
            && hints.first != Some(Kind::Solver)
            && solver.split_last().is_some_and(|(answer, queries)| {
                answer.starts_with(&['!']) && queries.iter().all(|query| query.starts_with(&['?']))
            });
        let script = by_rules(document, jury, solver).ok().filter(|_| is_regular);
        script.map(|script| (script, Order::Alternating(Kind::Jury))).ok_or(reason)
    };
    by_rows().map_or_else(|| alternate(jury, solver, hints.first), Ok).or_else(despite_gaps).map_err(
        |reason| {
            Error::in_file(document.path, format!("the order of the turns is ambiguous: {reason}; {ADVICE}"))
        },
    )
}

fn by_rows<'s, 'a>(jury: Turn<'s, 'a>, solver: Turn<'s, 'a>) -> Option<Script<'s, 'a>> {
    let lines = |side, all: Turn<'s, 'a>| all.chunks(1).map(move |line| (side, line));
    let mut script: Script = lines(Kind::Jury, jury).chain(lines(Kind::Solver, solver)).collect();
    script.sort_by_key(|(_, line)| line[0].row);
    script.is_sorted_by(|a, b| a.1[0].row < b.1[0].row).then_some(script)
}

fn by_rules<'s, 'a>(document: &Document, jury: Turn<'s, 'a>, solver: Turn<'s, 'a>) -> Result<Script<'s, 'a>> {
    let mut replies = jury.chunks(1);
    let mut script: Script = replies.next().map(|opening| (Kind::Jury, opening)).into_iter().collect();
    for turn in solver.chunk_by(|_, next| !next.starts_with(&['?', '!'])) {
        script.push((Kind::Solver, turn));
        if !turn[0].starts_with(&['!']) {
            let missing = || document.error(turn[0].offset, "the input has no reply left for this query");
            script.push((Kind::Jury, replies.next().ok_or_else(missing)?));
        }
    }
    match replies.next() {
        Some(extra) => {
            Err(document.error(extra[0].offset, "no query asks for this reply; is the file cut off?"))
        }
        None => Ok(script),
    }
}

fn alternate<'s, 'a>(
    jury: Turn<'s, 'a>,
    solver: Turn<'s, 'a>,
    first: Option<Kind>,
) -> Result<(Script<'s, 'a>, Order), String> {
    let (jury_turns, solver_turns) = (turns(jury, Kind::Jury), turns(solver, Kind::Solver));
    let (said, asked) = (jury_turns.len(), solver_turns.len());
    let solver_ends_with = |mark| solver_turns.last().is_some_and(|turn| turn[0].starts_with(&[mark]));
    let is_acknowledged = jury.last().is_some_and(|last| {
        ACKNOWLEDGEMENTS
            .iter()
            .any(|word| last.text.trim().trim_end_matches(['!', '.']).eq_ignore_ascii_case(word))
    });
    let starter = match first {
        Some(first) => first,
        None if said < asked || said == asked && (solver_ends_with('?') || is_acknowledged) => Kind::Solver,
        None => Kind::Jury,
    };
    let (leader, follower) = if starter == Kind::Jury { (said, asked) } else { (asked, said) };
    if leader != follower && leader != follower + 1 {
        return Err(format!("the jury has {} and the solver has {asked}", counted(said, "turn")));
    }
    if said > asked && solver_ends_with('!') && !is_acknowledged && !has_gaps(jury) {
        return Err(
            "the jury's extra line may belong to its opening, to a reply, or after the answer".to_owned()
        );
    }
    let goes_on_after_query = |turn: &Turn| {
        turn.iter()
            .skip_while(|said| !said.starts_with(&['?']))
            .skip(1)
            .any(|said| said.starts_with(&['?', '!']))
    };
    if solver_turns.iter().any(goes_on_after_query) {
        return Err("a query and the message after it may or may not be one turn".to_owned());
    }

    let mut queues = [(Kind::Jury, jury_turns.into_iter()), (Kind::Solver, solver_turns.into_iter())];
    let order = (usize::from(starter != Kind::Jury)..).map(|count| count % 2);
    let script = order.map_while(|next| Some((queues[next].0, queues[next].1.next()?))).collect();
    Ok((script, Order::Alternating(starter)))
}

fn has_gaps(lines: Turn) -> bool {
    lines.windows(2).any(|pair| pair[1].row > pair[0].row + 1)
}

/// Blank lines separate turns. With none, a turn is a line, or the lines from one `?` or `!` to the next.
fn turns<'s, 'a>(lines: Turn<'s, 'a>, side: Kind) -> Vec<Turn<'s, 'a>> {
    let is_marked = |said: &Said| said.starts_with(&['?', '!']);
    if has_gaps(lines) {
        lines.chunk_by(|last, next| next.row == last.row + 1).collect()
    } else if side == Kind::Solver && lines.first().is_some_and(is_marked) {
        lines.chunk_by(|_, next| !is_marked(next)).collect()
    } else {
        lines.chunks(1).collect()
    }
}
