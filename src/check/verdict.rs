//! What a check concluded.

use std::fmt;

use super::finding::Finding;

/// The findings of a check, how much it saw, and how good each heuristic is.
///
/// It displays as the `check` command prints it, without a final newline.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Verdict {
    pub(super) is_whole: bool,
    pub(super) states: usize,
    pub(super) findings: Vec<Finding>,
    pub(super) qualities: Vec<Quality>,
    pub(super) pruners: Vec<String>,
    pub(super) skipped: Vec<String>,
}

impl Verdict {
    /// Whether no finding is a failure.
    pub fn passed(&self) -> bool {
        !self.findings.iter().any(Finding::is_failure)
    }

    /// For a `#[test]`.
    ///
    /// # Panics
    /// With the whole verdict, unless the check [passed](Self::passed).
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "{self}");
    }

    /// Whether the check saw every state that moves connect to its starts, goals and random states.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The number of states it saw.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The mistakes and notes: at most one of a kind for each heuristic or pruner.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How good each heuristic is. Empty if no distance is known.
    pub fn qualities(&self) -> &[Quality] {
        &self.qualities
    }

    /// What was not checked, and why: a sentence each.
    pub fn skipped(&self) -> &[String] {
        &self.skipped
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_whole {
            writeln!(f, "explored wholly: {} states", self.states)?;
        } else if self.states > 0 {
            writeln!(f, "sampled: {} states, around goals and seeded samples", self.states)?;
        }
        if let Some(Quality { states, mean_distance, .. }) = self.qualities.first() {
            writeln!(f, "true distance: mean {mean_distance:.2} over {states} solved states")?;
        }
        for Quality { heuristic, mean_estimate, mean_distance, .. } in &self.qualities {
            let share = 100.0 * mean_estimate / mean_distance;
            writeln!(
                f,
                "heuristic {heuristic}: mean {mean_estimate:.2}, {share:.0}% of the distance"
            )?;
        }
        if !self.pruners.is_empty() {
            writeln!(f, "pruning checked: {}", self.pruners.join(", "))?;
        }
        self.skipped.iter().try_for_each(|skipped| writeln!(f, "skipped: {skipped}"))?;
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}"))?;
        match self.findings.iter().filter(|finding| finding.is_failure()).count() {
            0 => write!(f, "passed"),
            1 => write!(f, "failed: 1 mistake"),
            mistakes => write!(f, "failed: {mistakes} mistakes"),
        }
    }
}

/// A heuristic's mean estimate beside the mean true distance of the same states.
///
/// After a whole exploration those are all solvable states. Otherwise they are the samples that a
/// short A* search solved with the strongest heuristic, and so lean to the easy side.
#[derive(Clone, Debug, PartialEq)]
pub struct Quality {
    pub(super) heuristic: String,
    pub(super) states: usize,
    pub(super) mean_estimate: f64,
    pub(super) mean_distance: f64,
}

impl Quality {
    /// The heuristic's name.
    pub fn heuristic(&self) -> &str {
        &self.heuristic
    }

    /// The number of states measured.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The mean of their estimates.
    pub fn mean_estimate(&self) -> f64 {
        self.mean_estimate
    }

    /// The mean of their true distances.
    pub fn mean_distance(&self) -> f64 {
        self.mean_distance
    }
}
