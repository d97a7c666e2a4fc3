//! Games between a solver and a closure, and brute force to hold the deductions against.

use crate::base::rng::Rng;
use crate::base::text::tokens;
use crate::problem::{Builtin, Fit, History, Jury, Proof, Stop, Wire, play, validate_secret};

/// Queries and their replies.
#[derive(Clone)]
pub(super) struct Talk {
    pub problem: &'static Builtin,
    pub n: usize,
    queries: Vec<usize>,
    replies: Vec<usize>,
}

impl std::fmt::Debug for Talk {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, n = {}, {} queries", self.problem.name(), self.n, self.len())?;
        if self.queries.len() < 200 { f.debug_list().entries(self.history().iter()).finish() } else { Ok(()) }
    }
}

impl Talk {
    pub fn new(problem: &'static Builtin, n: usize) -> Self {
        Self { problem, n, queries: Vec::new(), replies: Vec::new() }
    }

    pub fn push(&mut self, query: &[usize], reply: &[usize]) {
        self.queries.extend(query);
        self.replies.extend(reply);
    }

    /// Adds a query with its true reply.
    pub fn ask(&mut self, secret: &[usize], query: &[usize]) {
        self.push(query, &self.problem.rules.reply(secret, query));
    }

    pub fn history(&self) -> History<'_> {
        History::new(self.problem.rules, self.n, &self.queries, &self.replies)
    }

    pub fn len(&self) -> usize {
        self.history().len()
    }

    pub fn without(&self, cut: std::ops::Range<usize>) -> Self {
        let mut rest = Self::new(self.problem, self.n);
        let kept = self.history().iter().enumerate().filter(|(index, _)| !cut.contains(index));
        kept.for_each(|(_, (query, reply))| rest.push(query, reply));
        rest
    }

    pub fn assert_fits(&self, secret: &[usize]) {
        assert_eq!(validate_secret(self.problem.rules, self.n, secret), Ok(()), "{self:?}");
        assert_eq!(self.history().first_misfit(self.problem.rules, secret), None, "{self:?}");
    }

    /// `fit`, with any secret that it finds checked.
    pub fn fit(&self) -> Fit {
        let fit = (self.problem.fit)(self.history());
        if let Fit::Found(secret) = &fit {
            self.assert_fits(secret);
        }
        fit
    }

    /// `prove`, with any second secret checked.
    pub fn prove(&self, secret: &[usize]) -> Proof {
        let proof = (self.problem.prove)(self.history(), secret);
        if let Proof::Refuted(rival) = &proof {
            self.assert_fits(rival);
            assert!(self.problem.rules.check_answer(self.n, secret, rival).is_err(), "{self:?}");
        }
        proof
    }
}

struct ClosureWire<'a> {
    talk: Talk,
    jury: &'a mut dyn FnMut(&[usize]) -> Vec<usize>,
    line: Vec<u8>,
    answer: Vec<usize>,
}

impl Wire for ClosureWire<'_> {
    fn send(&mut self, message: &[u8]) -> Result<(), Stop> {
        let (rules, n) = (self.talk.problem.rules, self.talk.n);
        let form = if message[0] == b'?' { rules.query_form(n) } else { rules.answer_form(n) };
        let read = |(index, token)| form.read(index, token).unwrap();
        let values: Vec<usize> = tokens(&message[1..]).enumerate().map(read).collect();
        assert_eq!(values.len(), form.count());
        if message[0] == b'!' {
            self.answer = values;
            return Ok(());
        }
        assert_eq!(rules.check_query(n, &values), Ok(()));
        let reply = (self.jury)(&values);
        self.talk.push(&values, &reply);
        self.line.clear();
        rules.reply_form(n).write(&reply, &mut self.line);
        Ok(())
    }

    fn receive(&mut self) -> Result<&[u8], Stop> {
        Ok(&self.line)
    }
}

pub(super) type Solve = fn(&mut Jury) -> Result<Vec<usize>, Stop>;

/// Plays `solve` against `jury`, and returns what was said and the answer.
pub(super) fn game(
    problem: &'static Builtin,
    n: usize,
    solve: Solve,
    mut jury: impl FnMut(&[usize]) -> Vec<usize>,
) -> (Talk, Result<Vec<usize>, Stop>) {
    let line = n.to_string().into_bytes();
    let mut wire = ClosureWire { talk: Talk::new(problem, n), jury: &mut jury, line, answer: Vec::new() };
    let end = play(problem.rules, &mut wire, solve);
    (wire.talk, end.map(|()| wire.answer))
}

/// Plays `solve` against a fixed secret, which it must find.
pub(super) fn solved(problem: &'static Builtin, solve: Solve, secret: &[usize]) -> Talk {
    let n = (problem.size_of)(secret.len());
    let (talk, answer) = game(problem, n, solve, |query| problem.rules.reply(secret, query));
    assert!(answer.is_ok_and(|answer| answer == secret), "{talk:?}");
    talk
}

/// A case of the default shape.
pub(super) fn case(problem: &Builtin, n: usize, rng: &mut Rng) -> Vec<usize> {
    (problem.shapes[0].generate)(n, rng)
}

pub(super) fn random_query(problem: &Builtin, n: usize, rng: &mut Rng) -> Vec<usize> {
    let width = problem.rules.query_form(n).count();
    loop {
        let query = if width == n && n > 2 {
            rng.permutation(n)
        } else {
            (0..width).map(|_| 1 + rng.below(n)).collect()
        };
        if problem.rules.check_query(n, &query).is_ok() {
            return query;
        }
    }
}

/// A reply with one value replaced by any other that its form allows.
pub(super) fn garbled(problem: &Builtin, n: usize, mut reply: Vec<usize>, rng: &mut Rng) -> Vec<usize> {
    let (form, at) = (problem.rules.reply_form(n), rng.below(reply.len()));
    let allowed: Vec<usize> = (0..=n).filter(|&value| form.check(at, value).is_ok()).collect();
    reply[at] = allowed[rng.below(allowed.len())];
    reply
}

/// Grows random conversations, with a lie now and then, and after each reply compares `fit` and
/// `prove` with a list of every secret that is left. Neither may say "unknown".
pub(super) fn compare_with_brute_force(problem: &'static Builtin, n: usize, rounds: u64) {
    let all = (problem.all_secrets)(n);
    for seed in 0..rounds {
        let rng = &mut Rng::new(seed);
        let (secret, mut left) = (&all[rng.below(all.len())], all.iter().collect::<Vec<_>>());
        let mut talk = Talk::new(problem, n);
        while !left.is_empty() && talk.len() < 4 * n {
            assert!(matches!(talk.fit(), Fit::Found(found) if left.contains(&&found)), "{talk:?}");
            match talk.prove(left[rng.below(left.len())]) {
                Proof::Proved => assert_eq!(left.len(), 1, "{talk:?}"),
                proof => assert!(matches!(proof, Proof::Refuted(it) if left.contains(&&it)), "{talk:?}"),
            }
            let mut query = random_query(problem, n, rng);
            if talk.len() > 0 && rng.below(5) == 0 {
                query = talk.history().get(rng.below(talk.len())).0.iter().rev().copied().collect();
            }
            let reply = match rng.below(12) {
                0 => garbled(problem, n, problem.rules.reply(secret, &query), rng),
                1 => problem.rules.reply(&all[rng.below(all.len())], &query),
                _ => problem.rules.reply(secret, &query),
            };
            left.retain(|other| problem.rules.reply(other, &query) == reply);
            talk.push(&query, &reply);
        }
        if left.is_empty() {
            let first = talk.len() - 1;
            (0..rng.below(4)).for_each(|_| talk.ask(secret, &random_query(problem, n, rng)));
            assert_eq!(talk.fit(), Fit::Impossible(first), "{talk:?}");
        }
    }
}
