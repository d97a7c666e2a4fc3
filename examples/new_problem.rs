//! Defines a problem, and tests a solver for it. `cargo test --example new_problem` runs the tests.

use std::ops::RangeInclusive;

use toolkit::{Error, Form, Jury, Problem, Stop};

/// The jury hides a number `x` in `1..=n`. `? y` asks whether `x ≤ y`.
struct GuessNumber;

const YES: usize = 1;

impl Problem for GuessNumber {
    fn name(&self) -> &str {
        "guess-number"
    }

    fn sizes(&self) -> RangeInclusive<usize> {
        1..=1_000_000
    }

    fn budget(&self, n: usize) -> usize {
        n.next_power_of_two().ilog2() as usize
    }

    fn query_form(&self, n: usize) -> Form {
        Form::named(&["y"], 1..=n)
    }

    fn reply_form(&self, _n: usize) -> Form {
        Form::word(&["no", "yes"])
    }

    fn answer_form(&self, n: usize) -> Form {
        Form::named(&["x"], 1..=n)
    }

    fn reply(&self, secret: &[usize], query: &[usize]) -> Vec<usize> {
        vec![usize::from(secret[0] <= query[0])]
    }
}

fn binary_search(jury: &mut Jury) -> Result<Vec<usize>, Stop> {
    let (mut low, mut high) = (1, jury.n());
    while low < high {
        let middle = low.midpoint(high);
        if jury.ask(&[middle])?[0] == YES { high = middle } else { low = middle + 1 }
    }
    Ok(vec![low])
}

fn main() -> Result<(), Error> {
    let run = toolkit::run(&GuessNumber, 100, &[37], binary_search)?;
    println!("{} in {} queries", run.verdict(), run.queries());
    Ok(())
}

#[cfg(test)]
mod tests {
    use toolkit::Verdict;

    use super::*;

    #[test]
    fn binary_search_finds_every_number() -> Result<(), Error> {
        for secret in 1..=100 {
            let run = toolkit::run(&GuessNumber, 100, &[secret], binary_search)?;
            assert_eq!(run.verdict(), Verdict::Accepted, "{run:?}");
        }
        Ok(())
    }

    #[test]
    fn counting_up_passes_the_budget() -> Result<(), Error> {
        let count_up = |jury: &mut Jury| {
            let mut guess = 1;
            while jury.ask(&[guess])?[0] != YES {
                guess += 1;
            }
            Ok(vec![guess])
        };
        let run = toolkit::run(&GuessNumber, 100, &[37], count_up)?;
        assert_eq!((run.verdict(), run.message()), (Verdict::OverBudget, "query 8 is over the budget of 7"));
        Ok(())
    }
}
