//! What one case is worth, and so what the jury's number means there.

use crate::package::grade::{CaseMark, Grade, Points, rounded};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Worth {
    /// It does not score, and a number is ignored.
    Nothing,
    /// Its group is all or nothing, so the jury must give no number.
    PassOrFail,
    /// These points, unless the jury gives fewer or a share of them.
    UpTo(f64),
    /// The jury must give the score.
    Unbounded,
    /// These points, unless the jury gives another number.
    Usually(f64),
    /// These points, of which the jury's number is a percentage.
    Percent(f64),
    /// The jury's number is a measure of any size, which the group holds to a threshold.
    Measure,
    /// Kattis's legacy `accept_score` and `reject_score`.
    Legacy { accepted: f64, rejected: f64, score_file: ScoreFile },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ScoreFile {
    Required,
    Forbidden,
}

/// A case's score, and which share that is of the most that it could get.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Earned {
    pub grade: Grade,
    pub score: f64,
    pub share: f64,
}

impl Worth {
    /// The error says how the jury broke the format's rules.
    pub(super) fn earned(self, mark: &CaseMark) -> Result<Earned, String> {
        let (score, share) = self.score_and_share(mark)?;
        let grade = if mark.grade.passes() && rounded(share) < 1.0 { Grade::Partial } else { mark.grade };
        Ok(Earned { grade, score, share })
    }

    fn score_and_share(self, mark: &CaseMark) -> Result<(f64, f64), String> {
        if !mark.grade.passes() {
            return match (self, mark.points) {
                (Self::Legacy { .. } | Self::PassOrFail | Self::UpTo(_) | Self::Unbounded, Some(_)) => {
                    Err("the jury gave a score to a run that it rejected".to_owned())
                }
                (Self::Legacy { rejected, .. }, None) => Ok((rejected, 0.0)),
                _ => Ok((0.0, 0.0)),
            };
        }
        let whole = |score| Ok((score, 1.0));
        let part =
            |score: f64, most: f64| Ok((score, if most > 0.0 { (score / most).min(1.0) } else { 1.0 }));
        match (self, mark.points) {
            (Self::Nothing, _) | (Self::PassOrFail, None) => whole(0.0),
            (Self::Measure, Some(Points::Absolute(measure) | Points::Fraction(measure))) => whole(measure),
            (Self::Measure, None) => whole(0.0),
            (Self::PassOrFail, Some(_)) => Err("the jury gave a score in a pass-fail group".to_owned()),
            (Self::UpTo(most) | Self::Usually(most) | Self::Percent(most), None) => whole(most),
            (Self::UpTo(most) | Self::Usually(most) | Self::Percent(most), Some(Points::Fraction(share))) => {
                if !(0.0..=1.0).contains(&share) {
                    return Err(format!("the jury gave the share {share}, which is not from 0 to 1"));
                }
                Ok((most * share, share))
            }
            (Self::UpTo(most), Some(Points::Absolute(score)))
                if score < 0.0 || rounded(score) > rounded(most) =>
            {
                Err(format!("the jury gave the score {score}, which is not from 0 to {}", rounded(most)))
            }
            (Self::UpTo(most) | Self::Usually(most), Some(Points::Absolute(score))) => part(score, most),
            (Self::Percent(most), Some(Points::Absolute(percent))) => part(most * percent / 100.0, most),
            (Self::Unbounded, Some(Points::Absolute(score))) if score >= 0.0 => whole(score),
            (Self::Unbounded, _) => {
                Err("the group is unbounded, so the jury must write a score.txt of 0 or more".to_owned())
            }
            (Self::Legacy { accepted, score_file, .. }, points) => match (score_file, points) {
                (_, Some(Points::Fraction(_))) => {
                    Err("the legacy format has no score_multiplier.txt".to_owned())
                }
                (ScoreFile::Required, Some(Points::Absolute(score))) => whole(score),
                (ScoreFile::Required, None) => {
                    Err("`validation` has `score`, but the jury wrote no score.txt".to_owned())
                }
                (ScoreFile::Forbidden, Some(_)) => {
                    Err("the jury wrote a score.txt, but `validation` has no `score`".to_owned())
                }
                (ScoreFile::Forbidden, None) => whole(accepted),
            },
        }
    }
}
