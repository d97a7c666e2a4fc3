//! The command that prints an input for an outside problem, given a seed.

use std::sync::Arc;
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::base::limits::MIB;
use crate::process::{Child, ChildRole, Exit, Limits, Program};

const INPUT_BYTES: usize = 32 * MIB;
/// How `{n:min=K}` starts.
const BOUNDED_SIZE: &str = "{n:";

#[derive(Clone)]
pub(crate) struct Generator {
    pub program: Program,
    pub patience: Duration,
    pub answer: Option<AnswerMaker>,
}

/// Makes the jury's answer file for an input, which came from this seed.
pub(crate) type AnswerMaker = Arc<dyn Fn(&[u8], u64) -> Result<Vec<u8>> + Send + Sync>;

impl Generator {
    pub(super) fn mentions(&self, placeholder: &str) -> bool {
        let is_in =
            |word: &str| word.contains(placeholder) || placeholder == "{n}" && word.contains(BOUNDED_SIZE);
        self.program.argv[1..].iter().any(|word| is_in(&word.to_string_lossy()))
    }

    /// The K of `{n:min=K}`, or else 0.
    pub(super) fn least_size(&self) -> Result<usize> {
        for word in &self.program.argv[1..] {
            if let Some((_, rest)) = word.to_string_lossy().split_once(BOUNDED_SIZE) {
                let least = rest.strip_prefix("min=").and_then(|rest| rest.split_once('}')?.0.parse().ok());
                return least
                    .ok_or_else(|| Error::new("the generator's size is written {n}, or as in {n:min=2}"));
            }
        }
        Ok(0)
    }

    /// Refuses a size that it has no place for, and a place with no size.
    pub(super) fn check_size(&self, n: Option<usize>) -> Result<()> {
        match (self.mentions("{n}"), n) {
            (true, None) => Err(Error::new("the generator's {n} needs --n")),
            (false, Some(_)) => Err(Error::new(
                "--n needs {n} in the generator's command, as in --generator 'gen.py {n} {seed}'",
            )),
            _ => Ok(()),
        }
    }

    pub fn generate_one(&self, seed: u64, n: Option<usize>) -> Result<Vec<u8>> {
        self.check_size(n)?;
        self.generate(seed, n)
    }

    /// `{seed}` and `{n}` in its arguments are filled in. With no `{seed}`, the seed comes last.
    pub(super) fn generate(&self, number: u64, n: Option<usize>) -> Result<Vec<u8>> {
        let least = self.least_size()?;
        let (seed, n) = (number.to_string(), n.unwrap_or(0).max(least).to_string());
        let mut program = self.program.clone();
        for word in &mut program.argv[1..] {
            if let Some(text) = word.to_str() {
                *word = text
                    .replace("{seed}", &seed)
                    .replace("{n}", &n)
                    .replace(&format!("{{n:min={least}}}"), &n)
                    .into();
            }
        }
        if !self.mentions("{seed}") {
            program.argv.push(seed.clone().into());
        }
        let command = program.as_jury(&Limits::default(), number);

        let mut child = Child::spawn(command, ChildRole::Jury, "the generator")?;
        child.close_stdin();
        let outcome = self.await_output(&mut child);
        child.end();
        outcome.map(|()| child.lines.unread().to_vec()).map_err(|cause| {
            Error::new(format!("the generator `{}` {cause}, given the seed {seed}", self.program.label))
                .with_detail(child.stderr.tail())
        })
    }

    fn await_output(&self, child: &mut Child) -> Result<(), String> {
        let mut stopwatch = child.stopwatch();
        while !(child.has_exited() && child.lines.is_closed()) {
            if child.lines.unread().len() > INPUT_BYTES {
                return Err(format!("printed more than {} MiB", INPUT_BYTES / MIB));
            }
            if stopwatch.read() > self.patience || interrupt::requested() {
                return Err(format!("did not end within {} s", self.patience.as_secs_f64()));
            }
            child.pump(Duration::from_millis(20), None);
        }
        match child.await_exit(Duration::ZERO) {
            Some(exit) if exit != Exit::Code(0) => Err(exit.to_string()),
            _ => Ok(()),
        }
    }
}
