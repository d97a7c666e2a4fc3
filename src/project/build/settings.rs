//! What a project can change about its builds.

use std::time::Duration;

use super::mode::BuildMode;
use crate::base::limits::MIB;

#[derive(Clone, Debug)]
pub(crate) struct BuildSettings {
    /// Macros, each `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Left out, it is the newest that the compiler has.
    pub cpp_standard: Option<String>,
    pub time_limit: Duration,
    pub cache_bytes: u64,
    pub mode: BuildMode,
}

impl Default for BuildSettings {
    fn default() -> Self {
        Self {
            defines: vec!["ONLINE_JUDGE".to_owned()],
            cpp_standard: None,
            time_limit: Duration::from_secs(120),
            cache_bytes: 1024 * MIB as u64,
            mode: BuildMode::default(),
        }
    }
}
