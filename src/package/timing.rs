//! The time limit that a format derives from the speed of the submissions.

use super::grade::rounded;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TimeRule {
    /// The limit is at least this many times the slowest run that must pass.
    pub headroom: f64,
    /// A submission that must be too slow takes at least this many times the limit.
    pub margin: f64,
    /// The limit is a multiple of this many seconds.
    pub resolution: f64,
    /// So is a limit that the package gives itself.
    pub binds_a_given_limit: bool,
}

impl TimeRule {
    /// The lowest limit that the rule allows, given the seconds of the slowest run that must pass.
    pub fn limit(&self, slowest: f64) -> f64 {
        let steps = rounded(slowest * self.headroom / self.resolution).ceil();
        rounded(steps.max(1.0) * self.resolution)
    }

    pub fn is_multiple(&self, limit: f64) -> bool {
        rounded(limit / self.resolution).fract() == 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::TimeRule;

    #[test]
    fn the_limit_is_the_lowest_multiple_with_enough_headroom() {
        let rule = TimeRule { headroom: 2.0, margin: 1.5, resolution: 0.1, binds_a_given_limit: true };
        for (slowest, limit) in [(0.0, 0.1), (0.05, 0.1), (0.051, 0.2), (0.15, 0.3), (0.35, 0.7), (3.0, 6.0)]
        {
            assert_eq!(rule.limit(slowest), limit, "{slowest}");
            assert!(rule.is_multiple(limit));
        }
        assert!(!rule.is_multiple(0.25));
        assert_eq!(
            TimeRule { headroom: 5.0, margin: 2.0, resolution: 1.0, binds_a_given_limit: true }.limit(0.41),
            3.0
        );
    }
}
