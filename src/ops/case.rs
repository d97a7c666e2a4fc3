//! A file's fields, or a command's flags, checked against the problem that they name.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::rng::Rng;
use crate::base::text::{same_name, unknown_name};
use crate::builtins;
use crate::problem::{Builtin, Shape, Subtask, validate_secret};
use crate::session::Rules;
use crate::transcript::{Secret, Source, Transcript};

#[derive(Clone)]
pub(crate) struct Case {
    /// Names are in their own spelling, and a described secret has been generated.
    pub file: Transcript,
    pub source: Option<Source>,
    pub builtin: Option<&'static Builtin>,
}

impl Case {
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(Source::read(path)?)
    }

    pub fn parse(source: Source) -> Result<Self> {
        Self { file: source.parse()?, source: Some(source), builtin: None }.validated()
    }

    /// A case that comes from no file.
    pub fn new(file: Transcript) -> Result<Self> {
        Self { file, source: None, builtin: None }.validated()
    }

    pub fn rules(&self) -> Rules<'static> {
        Rules {
            problem: self.builtin.map(|builtin| builtin.rules),
            builtin: self.builtin,
            subtask: self.subtask(),
            budget: self.file.budget,
            query_rule: self.file.query_rule(),
        }
    }

    fn subtask(&self) -> Option<&'static Subtask> {
        self.builtin?.subtask(self.file.subtask?)
    }

    /// Whether the file holds any of the jury's own lines.
    pub fn has_replies(&self) -> bool {
        !self.file.events.is_empty() || self.file.has_table()
    }

    /// An error that points at `field` if there is a file.
    pub fn error(&self, field: &str, message: impl Into<String>) -> Error {
        match &self.source {
            Some(source) => source.field_error(field, message),
            None => Error::new(message),
        }
    }

    fn validated(mut self) -> Result<Self> {
        let Some(name) = &self.file.problem else {
            let file = &self.file;
            let fields = [
                ("secret", file.secret.is_some() && file.outside.is_none()),
                ("shape", file.shape.is_some()),
                ("subtask", file.subtask.is_some()),
                ("adaptive", file.adaptive),
            ];
            return match fields.into_iter().find(|field| field.1) {
                Some((field, _)) => Err(self.error(field, format!("`{field}` needs a built-in `problem`"))),
                None => Ok(self),
            };
        };
        let builtin = builtins::find(name).map_err(|message| {
            let error = self.error("problem", message);
            if self.source.is_some() {
                error.with_detail("A problem that is not built in is named in `outside`.")
            } else {
                error
            }
        })?;
        self.builtin = Some(builtin);
        self.file.problem = Some(builtin.name().to_owned());
        self.check_options(builtin)?;
        if let Some(n) = self.file.n {
            builtin.validate_size(n).map_err(|message| self.error("n", message))?;
        }
        let shape = self.shape(builtin)?;
        self.file.shape = self.file.shape.take().map(|_| shape.name.to_owned());
        // Beside replies, `n` alone only says how large their secret is.
        let names_a_case =
            (self.file.seed.is_some() || self.file.shape.is_some()) && self.file.verdict.is_none();
        let is_generated =
            self.file.secret.is_none() && !self.file.adaptive && (names_a_case || !self.has_replies());
        if let Some(n) = self.file.n.filter(|_| is_generated) {
            let values = (shape.generate)(n, &mut Rng::new(*self.file.seed.get_or_insert(0)));
            self.file.shape = Some(shape.name.to_owned());
            self.file.secret = Some(Secret { values, width: builtin.rules.answer_form(n).row_width() });
        }
        self.check_secret(builtin)?;
        self.check_subtask()?;
        Ok(self)
    }

    fn check_options(&self, builtin: &Builtin) -> Result<()> {
        let (file, name) = (&self.file, builtin.name());
        let (field, message) = if file.outside.is_some() {
            ("outside", "`outside` is for a problem that is not built in; drop it or `problem`".to_owned())
        } else if file.query_prefix.is_some() {
            (
                "query_prefix",
                format!("a query prefix is for outside problems; the rules of {name} say what a query is"),
            )
        } else if file.adaptive && builtin.adversary.is_none() {
            ("adaptive", format!("{name} has no adaptive jury"))
        } else if file.adaptive && file.shape.is_some() {
            ("shape", "the adaptive jury chooses the secret itself, so it takes no shape".to_owned())
        } else if file.subtask.is_some() && builtin.subtasks.is_empty() {
            ("subtask", format!("{name} has no subtasks"))
        } else if let Some(number) = file.subtask.filter(|_| self.subtask().is_none()) {
            ("subtask", format!("subtask {number} is outside 1..={}", builtin.subtasks.len()))
        } else {
            return Ok(());
        };
        Err(self.error(field, message))
    }

    fn shape(&self, builtin: &'static Builtin) -> Result<&'static Shape> {
        let required = self.subtask().and_then(|subtask| subtask.only).map(|family| family.shape);
        let Some(name) = self.file.shape.as_deref().or(required) else { return Ok(&builtin.shapes[0]) };
        let names = builtin.shapes.iter().map(|shape| shape.name);
        let found = builtin.shapes.iter().find(|shape| same_name(shape.name, name));
        found.ok_or_else(|| self.error("shape", unknown_name("shape", name, names)))
    }

    fn check_secret(&mut self, builtin: &Builtin) -> Result<()> {
        let Some(Secret { values, width }) = &self.file.secret else { return Ok(()) };
        let rules = builtin.rules;
        if !values.is_empty() && *width != rules.answer_form(*rules.sizes().start()).row_width() {
            let example = if *width == 1 { "pairs, such as [(1, 2), (2, 3)]" } else { "plain numbers" };
            return Err(
                self.error("secret", format!("a secret of {} is a list of {example}", builtin.name()))
            );
        }
        let n = (builtin.size_of)(values.len());
        if let Some(stated) = self.file.n.filter(|&stated| stated != n) {
            return Err(self.error("n", format!("n is {stated}, but the secret has n = {n}")));
        }
        validate_secret(rules, n, values).map_err(|flaw| {
            let message = format!("impossible secret: {}", flaw.message);
            match &self.source {
                Some(source) => source.item_error("secret", flaw.at, message),
                None => Error::new(message),
            }
        })?;
        self.file.n = Some(n);
        Ok(())
    }

    fn check_subtask(&self) -> Result<()> {
        let Some((subtask, number)) = self.subtask().zip(self.file.subtask) else { return Ok(()) };
        let opening = || crate::base::text::plain_number(self.file.events.iter().next()?.line.trim_ascii());
        let refusal =
            self.file.n.or_else(opening).and_then(|n| subtask.refusal(n, self.file.secret_values()));
        refusal.map_or(Ok(()), |reason| Err(self.error("subtask", format!("subtask {number} {reason}"))))
    }
}
