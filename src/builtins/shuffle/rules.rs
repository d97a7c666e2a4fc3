//! The statement of `shuffle`, and its query as a solver asks it.

use std::ops::RangeInclusive;

use crate::problem::{Flaw, Form, Jury, Problem, Stop, check_distinct};

/// The value of the reply `>`; `<` is 0.
pub(super) const GREATER: usize = 1;

pub(super) static RULES: Shuffle = Shuffle { name: "shuffle" };

pub(super) struct Shuffle {
    name: &'static str,
}

impl Problem for Shuffle {
    fn name(&self) -> &str {
        self.name
    }

    fn sizes(&self) -> RangeInclusive<usize> {
        1..=30_000
    }

    fn budget(&self, n: usize) -> usize {
        5 * n / 3 + 5
    }

    fn query_form(&self, n: usize) -> Form {
        Form::named(&["i", "j"], 1..=n)
    }

    fn reply_form(&self, _n: usize) -> Form {
        Form::word(&["<", ">"])
    }

    fn answer_form(&self, n: usize) -> Form {
        Form::list("a", n, 1..=n)
    }

    fn reply(&self, secret: &[usize], query: &[usize]) -> Vec<usize> {
        vec![usize::from(secret[query[0] - 1] > secret[query[1] - 1])]
    }

    fn check_query(&self, _n: usize, query: &[usize]) -> Result<(), Flaw> {
        if query[0] == query[1] {
            return Err(Flaw::new(1, format!("i and j must differ, but both are {}", query[0])));
        }
        Ok(())
    }

    fn check_secret(&self, _n: usize, secret: &[usize]) -> Result<(), Flaw> {
        check_distinct("a", secret)?;
        match (1..).zip(secret).find(|&(position, &value)| value > position + 2) {
            Some((position, value)) => Err(Flaw::new(
                position - 1,
                format!("a_{position} = {value}, but the shuffle can't put more than {} there", position + 2),
            )),
            None => Ok(()),
        }
    }
}

/// Asks whether position `i` holds a greater value than position `j`.
pub(super) fn greater(jury: &mut Jury, i: usize, j: usize) -> Result<bool, Stop> {
    Ok(jury.ask(&[i, j])?[0] == GREATER)
}

/// Two positions, the one with the greater value first.
pub(super) fn ordered(jury: &mut Jury, i: usize, j: usize) -> Result<(usize, usize), Stop> {
    Ok(if greater(jury, i, j)? { (i, j) } else { (j, i) })
}

/// The array in which the positions of `ranking` hold n, n − 1, ..., 1.
pub(super) fn array_from_ranking(ranking: &[usize]) -> Vec<usize> {
    let mut array = vec![0; ranking.len()];
    for (rank, &position) in ranking.iter().enumerate() {
        array[position - 1] = ranking.len() - rank;
    }
    array
}
