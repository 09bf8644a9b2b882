//! How far a check goes.

use std::time::Duration;

/// How much a check explores and builds. The default takes a few seconds.
///
/// ```
/// use std::time::Duration;
/// use deepen::check::Scope;
///
/// let thorough = Scope::new().with_states(5_000_000).with_setup_time(Duration::MAX);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    pub(super) states: usize,
    pub(super) seed: u64,
    pub(super) setup_time: Duration,
}

impl Scope {
    /// 400,000 states, the seed 0, and tables that take up to about three seconds.
    pub fn new() -> Self {
        Self { states: 400_000, seed: 0, setup_time: Duration::from_secs(3) }
    }

    /// Limits the check to about this many states, from 100 to 100 million, and twelve times as many moves. A puzzle
    /// within these limits is explored completely. Time and memory grow in proportion.
    #[must_use]
    pub fn with_states(self, states: usize) -> Self {
        Self { states: states.clamp(100, 100_000_000), ..self }
    }

    /// Sets the seed from which samples are drawn.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Skips a heuristic or pruner whose set-up is [priced](crate::setup::Setup::afford) above
    /// this. The verdict names what was skipped.
    #[must_use]
    pub fn with_setup_time(self, setup_time: Duration) -> Self {
        Self { setup_time, ..self }
    }
}

impl Default for Scope {
    fn default() -> Self {
        Self::new()
    }
}
