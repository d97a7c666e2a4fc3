//! Seeded property tests of the referee, over the whole registry.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Rules, Session, SolverPlayer, converse};
use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::base::verdict::{Outcome, Verdict};
use crate::builtins;
use crate::problem::Builtin;
use crate::session::{JuryPlayer, Reading, Said, Turn};
use crate::transcript::{Events, Exchanges, Kind, QueryRule};

const N: usize = 3;

struct Babbler(Vec<String>);

impl SolverPlayer for Babbler {
    fn play(&mut self, session: &mut Session) -> Result<Option<Outcome>> {
        self.0.iter().for_each(|line| session.say(Kind::Solver, line.as_bytes()));
        Ok(None)
    }
}

struct Honest(&'static Builtin, Vec<usize>);

impl JuryPlayer for Honest {
    fn open(&mut self, events: &mut Events) -> Result<Turn> {
        events.push(Kind::Jury, N.to_string().as_bytes());
        Ok(Turn::Listening)
    }

    fn hear(&mut self, said: Said, events: &mut Events) -> Turn {
        if let Some(query) = said.query {
            let mut line = Vec::new();
            self.0.rules.reply_form(N).write(&self.0.rules.reply(&self.1, query), &mut line);
            events.push(Kind::Jury, &line);
        }
        Turn::Listening
    }

    fn settle(&mut self, _reading: Option<&Reading>) -> Option<Vec<usize>> {
        Some(self.1.clone())
    }
}

fn rules(builtin: &'static Builtin) -> Rules<'static> {
    Rules { problem: Some(builtin.rules), builtin: Some(builtin), budget: Some(3), ..Rules::default() }
}

fn solver_line() -> impl Strategy<Value = String> {
    prop_oneof![6 => "\\? (1 2|2 3|3 1|1 2 3|3 1 2)", 2 => "! [0-3] [0-3] [0-3]( [1-3])?", 1 => "[?!0-3 x]{0,5}"]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_stored_run_is_judged_as_the_live_one_was(which in 0..builtins::ALL.len(), seed: u64, lines in prop::collection::vec(solver_line(), 0..6)) {
        let builtin = builtins::ALL[which];
        let secret = (builtin.shapes[0].generate)(N, &mut Rng::new(seed));
        let game = converse(rules(builtin), &mut Honest(builtin, secret.clone()), &mut Babbler(lines), None).unwrap();
        let (live, stored) = (game.judgement, rules(builtin).judge(&game.events, Some(&secret), None));
        prop_assert_eq!((live.verdict, &live.message, live.queries), (stored.verdict, &stored.message, stored.queries));
        prop_assert!(!live.verdict.blames_jury());
        // Forgetting the secret can only turn a wrong answer into one that fits.
        let blind = rules(builtin).judge(&game.events, None, None).verdict;
        prop_assert!(blind == live.verdict || (live.verdict, blind) == (Verdict::WrongAnswer, Verdict::Accepted));
    }

    #[test]
    fn with_no_secret_a_run_is_accepted_exactly_if_some_secret_accepts_it(
        which in 0..builtins::ALL.len(),
        turns in prop::collection::vec((solver_line(), prop::option::weighted(0.7, "[<>]|[0-2]|1 [12] [12]")), 0..4),
    ) {
        let builtin = builtins::ALL[which];
        let mut events = Events::default();
        events.push(Kind::Jury, N.to_string().as_bytes());
        for (line, reply) in turns {
            events.push(Kind::Solver, line.as_bytes());
            reply.inspect(|reply| events.push(Kind::Jury, reply.as_bytes()));
        }
        let accepts = |secret: Option<&[usize]>| rules(builtin).judge(&events, secret, None).verdict == Verdict::Accepted;
        prop_assert_eq!(accepts(None), (builtin.all_secrets)(N).iter().any(|secret| accepts(Some(secret))));
    }

    #[test]
    fn exchanges_are_numbered_as_the_referee_counts(lines in prop::collection::vec((any::<bool>(), "[?!a ]{0,2}"), 0..10), prefix in prop::option::of("a?")) {
        let mut events = Events::default();
        for (is_jurys, line) in lines {
            events.push(if is_jurys { Kind::Jury } else { Kind::Solver }, line.as_bytes());
        }
        let query_rule = QueryRule::new(prefix.as_deref());
        let numbered = Exchanges::split(&events, &query_rule).iter().filter(|exchange| exchange.is_query()).count();
        prop_assert_eq!(Rules { query_rule, ..Rules::default() }.judge(&events, None, None).queries, numbered);
    }
}
