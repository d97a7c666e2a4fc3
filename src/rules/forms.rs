//! A problem's forms, all read and checked against each other.

use std::sync::Arc;

use super::choice::{Start, check_distinct_starts, may_start_alike};
use super::expression_parser::integer_formula;
use super::move_parser::{input_form, jury_form, prompt, solver_move};
use super::names::{Sort, VisibleNames};
use super::scalar::LetterCase;
use super::{
    Excerpt, Formula, Item, MessageForm, Move, MoveKind, Reply, RulesError, RulesSpec, RulesText, Scalar,
    Subtask, SubtaskSpec, Type,
};
use crate::base::error::{Error, Result};

/// These two limits bound the work that one token can cause.
const LONGEST_STRING: usize = 2000;
const MOST_MOVES: usize = 64;
const MOST_PASSES: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Forms {
    pub spec: RulesSpec,
    pub source: RulesText,
    pub tests: Option<MessageForm>,
    pub opening: Option<MessageForm>,
    pub setup: Option<Move>,
    pub prompt: Option<Reply>,
    /// The queries, then the answers.
    pub moves: Vec<Move>,
    pub starts: Vec<Start>,
    pub budget: Option<Formula>,
    /// For each subtask, its own budget if it has one, which replaces `budget`.
    pub subtask_budgets: Vec<Option<Formula>>,
    pub total_budget: Option<Formula>,
    /// One of the opening's values, and the most that it may add up to.
    pub sums: Vec<[Formula; 2]>,
    /// Only the first pass has these two.
    pub input: Option<MessageForm>,
    pub subtasks: Vec<Subtask>,
    pub case: LetterCase,
    /// The solver's literals and words of a choice need no space after them, and its strings may have spaces.
    pub is_loose: bool,
    pub warnings: Vec<String>,
    pub next_pass: Option<Arc<Forms>>,
}

impl Forms {
    pub fn read(spec: RulesSpec, source: RulesText) -> Result<Self> {
        let passes = Vec::from_iter(std::iter::successors(Some(&spec), |pass| pass.next_pass.as_deref()));
        if passes.len() > MOST_PASSES {
            let cause = format!("the rules have more passes than the limit of {MOST_PASSES}");
            return Err(Error::in_file(&source.path, cause));
        }
        if passes.iter().any(|pass| pass.queries.is_empty() && pass.answers.is_empty()) {
            let place = if passes.len() > 1 { " in one pass" } else { "" };
            let cause =
                format!("the rules give the solver no move{place}; add `queries`, an `answer` or both");
            return Err(Error::in_file(&source.path, cause));
        }
        let later_has = |has: fn(&RulesSpec) -> bool| passes[1..].iter().any(|pass| has(pass));
        if later_has(|pass| pass.input.is_some() || !pass.subtasks.is_empty() || !pass.headers.is_empty()) {
            let cause =
                "`input`, `header` and `subtasks` are for the whole problem, and don't go in `next_pass`";
            return Err(Error::in_file(&source.path, cause));
        }
        if spec.shuffle || later_has(|pass| pass.shuffle && pass.tests.is_none()) {
            return Err(Error::in_file(&source.path, "`shuffle` is for a later pass that has `tests`"));
        }
        if spec.subtasks.len() > MOST_MOVES {
            let cause = format!("the rules have more subtasks than the limit of {MOST_MOVES}");
            return Err(Error::in_file(&source.path, cause));
        }
        Self::of_pass(&spec, &spec, &source)
    }

    /// `first` has what holds for all passes.
    fn of_pass(spec: &RulesSpec, first: &RulesSpec, source: &RulesText) -> Result<Self> {
        let case = if first.ignore_case || spec.ignore_case { LetterCase::Any } else { LetterCase::Exact };
        let mut forms = Self::compile(spec, first, case).map_err(|error| source.error(&error))?;
        forms.is_loose = first.loose || spec.loose;
        if let Some(next) = &spec.next_pass {
            let next = Self::of_pass(next, first, source)?;
            forms.warnings.extend_from_slice(&next.warnings);
            forms.next_pass = Some(Arc::new(next));
        }
        Ok(Self { spec: RulesSpec { name: None, ..spec.clone() }, source: source.clone(), ..forms })
    }

    /// The forms of this pass and of each later one.
    pub fn passes(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::successors(Some(self), |forms| forms.next_pass.as_deref())
    }

    /// `index` counts from this pass.
    pub fn pass(&self, index: usize) -> &Self {
        self.passes().take(index + 1).last().unwrap_or(self)
    }

    /// The replies of the moves and of the setup.
    pub fn replies(&self) -> impl Iterator<Item = &Reply> {
        self.moves.iter().chain(&self.setup).flat_map(|known| &known.reply)
    }

    /// Whether no form ends a test, so that only a jury or a model can tell when one is over.
    pub fn is_open_ended(&self) -> bool {
        !self.moves.iter().any(Move::may_end_the_test) && !self.prompt.iter().any(Reply::may_end_the_test)
    }

    /// True if the forms were written in the notation, and false if they come from a problem in Rust.
    pub fn is_written(&self) -> bool {
        !self.spec.queries.is_empty() || !self.spec.answers.is_empty()
    }

    /// Forms that come from no notation, and whose opening is just `n`. Only their subtasks are written.
    pub fn of_moves(opening: MessageForm, moves: Vec<Move>, written: &[SubtaskSpec]) -> Self {
        let scope = &mut VisibleNames::default();
        scope.add_own("n", Sort::Integer);
        scope.share_own();
        let sound = "a built-in problem's subtasks are sound";
        Self {
            subtasks: subtasks(written, scope, scope).expect(sound),
            subtask_budgets: subtask_budgets(written, true, scope).expect(sound),
            opening: Some(opening),
            starts: moves.iter().map(|known| Start::of(&known.form)).collect(),
            moves,
            ..Self::default()
        }
    }

    fn compile(spec: &RulesSpec, first: &RulesSpec, case: LetterCase) -> Result<Self, RulesError> {
        let mut forms = Self { case, ..Self::default() };
        let scope = &mut VisibleNames::default();
        scope.is_for_calls = !first.headers.is_empty();

        forms.tests = shared_form("tests", spec.tests.as_deref(), scope)?;
        if let Some(tests) = &forms.tests {
            check_number_of_tests(tests, scope)?;
        }
        let of_the_run = scope.clone();
        forms.opening = shared_form("opening", spec.opening.as_deref(), scope)?;
        forms.sums = sums(&spec.sums, scope, &of_the_run)?;
        let of_a_test = &mut scope.clone();
        if let Some(text) = &spec.input {
            *of_a_test = of_the_run.clone();
            of_a_test.is_for_calls = false;
            forms.input = Some(input_form(&excerpt("input", text)?, forms.opening.as_ref(), of_a_test)?);
            of_a_test.share_own();
        }
        forms.subtasks = subtasks(&spec.subtasks, of_a_test, &of_the_run)?;
        if let Some(text) = &spec.setup {
            forms.setup = Some(solver_move(MoveKind::Setup, &excerpt("setup", text)?, scope)?);
            scope.share_own();
        }
        if let Some(text) = &spec.budget {
            forms.budget = Some(budget(&excerpt("budget", text)?, scope)?);
        }
        // A pass with no queries spends nothing, and may not see the names in such a budget.
        forms.subtask_budgets =
            subtask_budgets(&first.subtasks, !spec.queries.is_empty() || spec == first, scope)?;
        if let Some(text) = &spec.total_budget {
            let scope = if forms.tests.is_some() { &of_the_run } else { &*scope };
            forms.total_budget = Some(integer_formula(&excerpt("total_budget", text)?, scope)?);
        }
        if let Some(text) = &spec.prompt {
            forms.prompt = Some(prompt(&excerpt("prompt", text)?, scope)?);
            scope.share_own();
        }

        let queries = spec.queries.iter().map(|text| (MoveKind::Query, "queries", text));
        for (kind, field, text) in
            queries.chain(spec.answers.iter().map(|text| (MoveKind::Answer, "answer", text)))
        {
            let text = excerpt(field, text)?;
            if forms.moves.len() == MOST_MOVES {
                return Err(text.error(format!("the rules have more moves than the limit of {MOST_MOVES}")));
            }
            forms.moves.push(solver_move(kind, &text, &mut scope.clone())?);
        }
        forms.starts = forms.moves.iter().map(|known| Start::of(&known.form)).collect();
        check_distinct_starts(&Vec::from_iter(forms.moves.iter().map(|known| &known.form)), "move", case)?;
        for reply in forms.replies().chain(&forms.prompt) {
            check_distinct_starts(
                &Vec::from_iter(reply.shapes.iter().map(|shape| &shape.form)),
                "alternative",
                case,
            )?;
        }
        forms.moves.iter().chain(&forms.setup).try_for_each(|known| forms.check_silence(known))?;
        if let (true, Some(line)) = (spec.batch, forms.replies().chain(&forms.prompt).next()) {
            return Err(line.shapes[0]
                .form
                .at
                .error("in a `batch` pass the jury says nothing but the openings"));
        }
        forms.warnings = warnings(&forms.moves)?;
        Ok(forms)
    }

    /// After a silent reply, the jury's next line must not read as that reply.
    fn check_silence(&self, known: &Move) -> Result<(), RulesError> {
        let Some(reply) = &known.reply else { return Ok(()) };
        let Some(silence) = reply.silence().map(|index| &reply.shapes[index]) else { return Ok(()) };
        let may_be_last = self.tests.is_some() && (known.times.is_some() || silence.until.is_some());
        let prompts = self.prompt.iter().flat_map(|prompt| &prompt.shapes).map(|shape| &shape.form);
        for next in prompts.chain(self.opening.iter().filter(|_| may_be_last)) {
            if let Some(shape) =
                reply.shapes.iter().find(|shape| may_start_alike(&shape.form, next, self.case))
                && silence.form.condition.is_none()
            {
                return Err(shape.form.at.error(format!(
                    "this reply may be left out, and then `{}` would be read in its place; \
                     say when it is left out, as in `() where x == 0`",
                    next.at.text()
                )));
            }
        }
        Ok(())
    }

    /// Whether a move can cost anything but 1 for a query and 0 for an answer.
    pub fn has_costs(&self) -> bool {
        self.passes().flat_map(|pass| &pass.moves).any(|known| known.cost.is_some())
    }
}

fn excerpt(field: &'static str, text: &str) -> Result<Excerpt, RulesError> {
    let excerpt = Excerpt::new(field, text);
    if text.len() > LONGEST_STRING {
        return Err(excerpt.error(format!("this is longer than the limit of {LONGEST_STRING} characters")));
    }
    Ok(excerpt)
}

fn sums(
    written: &[(String, String)],
    of_a_test: &VisibleNames,
    of_the_run: &VisibleNames,
) -> Result<Vec<[Formula; 2]>, RulesError> {
    let mut sums = Vec::new();
    for (name, most) in written {
        let name = excerpt("sums", name)?;
        if sums.len() == MOST_MOVES {
            return Err(name.error(format!("the rules have more sums than the limit of {MOST_MOVES}")));
        }
        sums.push([
            integer_formula(&name, of_a_test)?,
            integer_formula(&excerpt("sums", most)?, of_the_run)?,
        ]);
    }
    Ok(sums)
}

fn subtasks(
    written: &[SubtaskSpec],
    of_a_test: &VisibleNames,
    of_the_run: &VisibleNames,
) -> Result<Vec<Subtask>, RulesError> {
    let read = |spec: &SubtaskSpec| {
        let sums = sums(&spec.sums, of_a_test, of_the_run)?;
        let mut subtask = Subtask { points: spec.points, sums, ..Subtask::default() };
        for text in &spec.limits {
            subtask.read_limits(&excerpt("subtask", text)?, of_a_test).map_err(|error| {
                error.advising_on_names(
                    "a limit can name a secret if the `input` form has it, or be a function of s",
                )
            })?;
        }
        Ok(subtask)
    };
    written.iter().map(read).collect()
}

fn subtask_budgets(
    written: &[SubtaskSpec],
    applies: bool,
    scope: &VisibleNames,
) -> Result<Vec<Option<Formula>>, RulesError> {
    let read = |text: &String| budget(&excerpt("subtask", text)?, scope);
    written.iter().map(|spec| spec.budget.as_ref().filter(|_| applies).map(read).transpose()).collect()
}

fn budget(text: &Excerpt, scope: &VisibleNames) -> Result<Formula, RulesError> {
    let advice =
        "a budget that depends on the secret is a function in a model, as in budget=lambda s: 2 * s.x";
    integer_formula(text, scope).map_err(|error| error.advising_on_names(advice))
}

fn shared_form(
    field: &'static str,
    text: Option<&str>,
    scope: &mut VisibleNames,
) -> Result<Option<MessageForm>, RulesError> {
    let Some(text) = text else { return Ok(None) };
    let form = jury_form(&excerpt(field, text)?, scope)?;
    scope.share_own();
    Ok(Some(form))
}

fn check_number_of_tests(tests: &MessageForm, scope: &VisibleNames) -> Result<(), RulesError> {
    match tests.fields().next() {
        Some(first) if scope.find(&first.at.part(0..first.name.len()))?.1 == Sort::Integer => Ok(()),
        _ => Err(tests.at.error("the first value here is the number of tests, as in \"t:1..1000\"")),
    }
}

/// Also refuses an answer's reply that can't say right or wrong.
fn warnings(moves: &[Move]) -> Result<Vec<String>, RulesError> {
    let mut warnings = Vec::new();
    let answers = moves.iter().filter(|known| known.kind == MoveKind::Answer);
    for reply in answers.filter_map(|answer| answer.reply.as_ref()) {
        let form = &reply.shapes[0].form;
        match Vec::from_iter(reply.only_shape().into_iter().flat_map(|only| only.form.spoken()))[..] {
            [Item::Field(field)] if let Type::Scalar(Scalar::OneOf(words)) = &field.of => {
                if words[0].0 == "0" && words[1].0 == "1" {
                    let written = field.at.text();
                    warnings
                        .push(format!("in `{written}` the first word, 0, means right; if 1 does, write 1|0"));
                }
            }
            [Item::Literal(..)] => {}
            _ => {
                return Err(form.at.error(
                    "an answer's reply is a choice of words, the right one first, as in `ok:1|-1`, or one literal; \
                     a move with any other reply is a query, which can end the test with `until` or `times`",
                ));
            }
        }
    }
    Ok(warnings)
}
