//! A problem's forms, all read and checked against each other.

use super::choice::{Start, check_distinct_starts};
use super::expression_parser::integer_formula;
use super::form_parser::{jury_form, solver_move};
use super::names::{Sort, VisibleNames};
use super::scalar::LetterCase;
use super::{
    Excerpt, Formula, Item, MessageForm, Move, MoveKind, RulesError, RulesSpec, RulesText, Scalar, Type,
};
use crate::base::error::{Error, Result};

/// These two bound the work that one token can cause.
const LONGEST_STRING: usize = 2000;
const MOST_MOVES: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct Forms {
    pub spec: RulesSpec,
    pub source: RulesText,
    pub tests: Option<MessageForm>,
    pub opening: Option<MessageForm>,
    pub setup: Option<Move>,
    pub prompt: Option<MessageForm>,
    /// The queries, then the answers.
    pub moves: Vec<Move>,
    pub starts: Vec<Start>,
    pub budget: Option<Formula>,
    pub total_budget: Option<Formula>,
    /// One of the opening's values, and the most that it may add up to.
    pub sums: Vec<[Formula; 2]>,
    pub case: LetterCase,
    pub warnings: Vec<String>,
}

impl Forms {
    pub fn read(spec: RulesSpec, source: RulesText) -> Result<Self> {
        if spec.queries.is_empty() && spec.answers.is_empty() {
            let cause = "the rules give the solver no move; add `queries`, an `answer` or both";
            return Err(Error::in_file(&source.path, cause));
        }
        match Self::compile(&spec) {
            Ok(forms) => Ok(Self { spec: RulesSpec { name: None, ..spec }, source, ..forms }),
            Err(error) => Err(source.error(&error)),
        }
    }

    /// Forms that come from no notation.
    pub fn of_moves(opening: MessageForm, moves: Vec<Move>) -> Self {
        Self {
            opening: Some(opening),
            starts: moves.iter().map(Start::of).collect(),
            moves,
            ..Self::default()
        }
    }

    fn compile(spec: &RulesSpec) -> Result<Self, RulesError> {
        let case = if spec.ignore_case { LetterCase::Any } else { LetterCase::Exact };
        let mut forms = Self { case, ..Self::default() };
        let in_sight = &mut VisibleNames::default();

        forms.tests = shared_form("tests", spec.tests.as_deref(), in_sight)?;
        if let Some(tests) = &forms.tests {
            check_number_of_tests(tests, in_sight)?;
        }
        let of_the_run = in_sight.clone();
        forms.opening = shared_form("opening", spec.opening.as_deref(), in_sight)?;
        for (name, most) in &spec.sums {
            let name = excerpt("sums", name)?;
            if forms.sums.len() == MOST_MOVES {
                return Err(name.error(format!("the rules have more sums than the limit of {MOST_MOVES}")));
            }
            forms.sums.push([
                integer_formula(&name, in_sight)?,
                integer_formula(&excerpt("sums", most)?, &of_the_run)?,
            ]);
        }
        if let Some(text) = &spec.setup {
            forms.setup = Some(solver_move(MoveKind::Setup, &excerpt("setup", text)?, in_sight)?);
            in_sight.share_own();
        }
        if let Some(text) = &spec.budget {
            forms.budget = Some(integer_formula(&excerpt("budget", text)?, in_sight)?);
        }
        if let Some(text) = &spec.total_budget {
            let in_sight = if forms.tests.is_some() { &of_the_run } else { &*in_sight };
            forms.total_budget = Some(integer_formula(&excerpt("total_budget", text)?, in_sight)?);
        }
        forms.prompt = shared_form("prompt", spec.prompt.as_deref(), in_sight)?;

        let queries = spec.queries.iter().map(|text| (MoveKind::Query, "queries", text));
        for (kind, field, text) in
            queries.chain(spec.answers.iter().map(|text| (MoveKind::Answer, "answer", text)))
        {
            let text = excerpt(field, text)?;
            if forms.moves.len() == MOST_MOVES {
                return Err(text.error(format!("the rules have more moves than the limit of {MOST_MOVES}")));
            }
            forms.moves.push(solver_move(kind, &text, &mut in_sight.clone())?);
        }
        forms.starts = forms.moves.iter().map(Start::of).collect();
        check_distinct_starts(&forms.moves, &forms.starts, case)?;
        forms.warnings = warnings(&forms.moves)?;
        Ok(forms)
    }

    /// Whether a move can cost anything but 1 for a query and 0 for an answer.
    pub fn has_costs(&self) -> bool {
        self.moves.iter().any(|known| known.cost.is_some())
    }
}

fn excerpt(field: &'static str, text: &str) -> Result<Excerpt, RulesError> {
    let excerpt = Excerpt::new(field, text);
    if text.len() > LONGEST_STRING {
        return Err(excerpt.error(format!("this is longer than the limit of {LONGEST_STRING} characters")));
    }
    Ok(excerpt)
}

fn shared_form(
    field: &'static str,
    text: Option<&str>,
    in_sight: &mut VisibleNames,
) -> Result<Option<MessageForm>, RulesError> {
    let Some(text) = text else { return Ok(None) };
    let form = jury_form(&excerpt(field, text)?, in_sight)?;
    in_sight.share_own();
    Ok(Some(form))
}

fn check_number_of_tests(tests: &MessageForm, in_sight: &VisibleNames) -> Result<(), RulesError> {
    match tests.fields().next() {
        Some(first) if in_sight.find(&first.at.part(0..first.name.len()))?.1 == Sort::Integer => Ok(()),
        _ => Err(tests.at.error("the first value here is the number of tests, as in \"t:1..1000\"")),
    }
}

/// Also refuses an answer's reply that can't say right or wrong.
fn warnings(moves: &[Move]) -> Result<Vec<String>, RulesError> {
    let mut warnings = Vec::new();
    let answers = moves.iter().filter(|known| known.kind == MoveKind::Answer);
    for reply in answers.filter_map(|answer| answer.reply.as_ref()) {
        match reply.form.spoken().collect::<Vec<_>>()[..] {
            [Item::Field(field)] if let Type::Scalar(Scalar::OneOf(words)) = &field.of => {
                if words[0].0 == "0" && words[1].0 == "1" {
                    let written = field.at.text();
                    warnings
                        .push(format!("in `{written}` the first word, 0, means right; if 1 does, write 1|0"));
                }
            }
            [Item::Literal(..)] => {}
            _ => {
                return Err(reply.form.at.error(
                    "an answer's reply is a choice of words, the right one first, as in `ok:1|-1`, or one literal; \
                     a move with any other reply is a query, which can end the test with `until` or `times`",
                ));
            }
        }
    }
    let ends_a_test = |known: &Move| {
        known.kind == MoveKind::Answer
            || known.times.is_some()
            || known.reply.as_ref().is_some_and(|it| it.until.is_some())
    };
    if !moves.iter().any(ends_a_test) {
        warnings
            .push("no move of the rules ends a test; give an `answer`, an `until` or a `times`".to_owned());
    }
    Ok(warnings)
}
