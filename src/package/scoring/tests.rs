use super::*;
use crate::package::grade::Grade::{self, *};
use crate::package::grade::{CaseMark, Points};

fn mark(grade: Grade, points: Option<Points>) -> Option<CaseMark> {
    Some(CaseMark { grade, points, message: String::new() })
}

fn cases(range: std::ops::Range<usize>, worth: Worth) -> Vec<Member> {
    range.map(|case| Member::Case(case, worth)).collect()
}

fn tally(root: Group, marks: &[Option<CaseMark>]) -> Tally {
    let scoring = Scoring { root, has_scores: true, best: None, columns: Vec::new(), grader: None };
    Tally::new(&scoring, marks, &|arguments, text| Ok(format!("{} {}", arguments[0], text.lines().count())))
}

fn total(root: Group, marks: &[Option<CaseMark>]) -> (Grade, f64) {
    let total = tally(root, marks).total.unwrap();
    (total.grade, total.score)
}

#[test]
fn each_rule_adds_up_in_its_own_way() {
    let marks = [1.0, 0.5, 0.25].map(|share| mark(Accepted, Some(Points::Fraction(share))));
    for (rule, score) in [
        (ScoreRule::Sum, 21.0),
        (ScoreRule::Average, 7.0),
        (ScoreRule::Min, 3.0),
        (ScoreRule::Max, 12.0),
        (ScoreRule::AllOrNothing(40.0), 40.0),
        (ScoreRule::LowestShare(40.0), 10.0),
        (ScoreRule::ProductOfShares(40.0), 5.0),
    ] {
        assert_eq!(total(Group::new("g", rule, cases(0..3, Worth::UpTo(12.0))), &marks), (Partial, score));
    }
}

#[test]
fn the_verdict_and_the_score_follow_the_legacy_flags() {
    let marks = [Accepted, WrongAnswer, RunTimeError, Accepted].map(|grade| mark(grade, None));
    let worth = Worth::Legacy { accepted: 10.0, rejected: 1.0, score_file: ScoreFile::Forbidden };
    let group = || Group::new("g", ScoreRule::Sum, cases(0..4, worth));
    let worst = || Group { verdict_rule: VerdictRule::WorstError, ..group() };
    assert_eq!(total(group(), &marks), (WrongAnswer, 22.0));
    assert_eq!(total(worst(), &marks), (RunTimeError, 22.0));
    assert_eq!(total(Group { stops_at_failure: true, ..worst() }, &marks), (WrongAnswer, 11.0));
    assert_eq!(total(Group { needs_only_one: true, ..worst() }, &marks), (Accepted, 22.0));
    assert_eq!(total(Group { ignores_sample: true, ..worst() }, &marks), (Accepted, 10.0));
    assert_eq!(total(Group { verdict_rule: VerdictRule::AlwaysAccept, ..group() }, &marks), (Accepted, 22.0));
    assert_eq!(total(Group { range: 0.0..=20.0, needs_only_one: true, ..group() }, &marks), (JuryError, 0.0));
    let graded = |word: &str| Group {
        score_rule: ScoreRule::Grader(vec![word.into()]),
        stops_at_failure: true,
        ..group()
    };
    assert_eq!(total(graded("TLE"), &marks), (TimeLimit, 2.0));
    assert_eq!(total(graded("fine"), &marks), (JuryError, 0.0));
}

#[test]
fn a_group_scores_nothing_if_one_that_it_needs_fails_at_second_hand() {
    let group = |case: usize, needs: &[&str]| {
        let group = Group::new(case.to_string(), ScoreRule::Sum, cases(case..case + 1, Worth::UpTo(10.0)));
        Member::Group(Group { needs: needs.iter().map(|&it| it.into()).collect(), ..group })
    };
    let root = Group::new(
        "",
        ScoreRule::Sum,
        vec![group(0, &["2"]), group(1, &["0"]), group(2, &["1"]), group(3, &[])],
    );
    let marks = [TimeLimit, Accepted, Accepted, Accepted].map(|grade| mark(grade, None));
    assert_eq!(total(root, &marks), (TimeLimit, 10.0));
}

#[test]
fn a_number_that_the_format_forbids_is_the_jury_s_fault() {
    let legacy = |score_file| Worth::Legacy { accepted: 1.0, rejected: 0.0, score_file };
    let (absolute, fraction) = (|it| Some(Points::Absolute(it)), |it| Some(Points::Fraction(it)));
    for (worth, grade, points) in [
        (Worth::UpTo(5.0), Accepted, absolute(5.1)),
        (Worth::UpTo(5.0), Accepted, absolute(-1.0)),
        (Worth::UpTo(5.0), Accepted, fraction(1.5)),
        (Worth::UpTo(5.0), WrongAnswer, absolute(0.0)),
        (Worth::PassOrFail, Accepted, fraction(1.0)),
        (Worth::Unbounded, Accepted, None),
        (Worth::Unbounded, Accepted, fraction(1.0)),
        (legacy(ScoreFile::Required), Accepted, None),
        (legacy(ScoreFile::Forbidden), Accepted, absolute(1.0)),
    ] {
        let tally = tally(Group::new("g", ScoreRule::Sum, cases(0..1, worth)), &[mark(grade, points)]);
        assert_eq!(tally.total.unwrap().grade, JuryError, "{worth:?} {points:?}");
        assert_eq!(tally.faults[0].case, Some(0));
    }
}

#[test]
fn thirds_of_a_hundred_stay_in_range() {
    let group = Group {
        range: 0.0..=100.0,
        ..Group::new("g", ScoreRule::Sum, cases(0..7, Worth::UpTo(100.0 / 7.0)))
    };
    assert_eq!(total(group, &vec![mark(Accepted, None); 7]).0, Accepted);
}
