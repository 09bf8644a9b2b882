//! Checks that the answers to one instance can all be true.

use std::sync::Arc;

use super::record::{Ending, Record, UNBOUNDED};
use crate::Cost;

/// What the runs so far have claimed about one instance's optimal cost.
///
/// Every answer bounds that cost from below, from above or both. Answers disagree when the bounds
/// cross, which covers optimal costs that differ, a solution to an "unsolvable" instance, a broken
/// suboptimality bound and a false lower bound.
#[derive(Clone, Debug, Default)]
pub(crate) struct Referee {
    lower: Option<(Cost, Claim)>,
    upper: Option<(Cost, Claim)>,
}

/// What one contender said.
#[derive(Clone, Debug)]
struct Claim {
    contender: Arc<str>,
    kind: Kind,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Optimal(Cost),
    Within(Cost, f64),
    AtLeast(Cost),
    Unsolvable,
}

impl Referee {
    /// Adds the claim of `record`. The error describes two claims that contradict each other.
    pub fn hear(&mut self, contender: &Arc<str>, record: &Record) -> Result<(), String> {
        let cost = record.cost.unwrap_or_default();
        let kind = match (record.outcome, record.suboptimality) {
            (Ending::Solved, None) => Kind::Optimal(cost),
            (Ending::Solved, Some(factor)) => Kind::Within(cost, factor),
            (Ending::Stopped, _) => Kind::AtLeast(record.lower_bound.unwrap_or_default()),
            (Ending::Unsolvable, _) => Kind::Unsolvable,
        };
        self.weigh(contender, kind)
    }

    /// Adds the claims behind the lower and upper bounds of `other`.
    pub fn merge(&mut self, other: &Self) -> Result<(), String> {
        let mut claims = other.lower.iter().chain(&other.upper);
        claims.try_for_each(|(_, claim)| self.weigh(&claim.contender, claim.kind))
    }

    /// The least and the most that the optimal cost can be.
    pub fn bounds(&self) -> [Cost; 2] {
        let bound = |claim: &Option<(Cost, Claim)>| claim.as_ref().map(|(bound, _)| *bound);
        [bound(&self.lower).unwrap_or(0), bound(&self.upper).unwrap_or(Cost::MAX)]
    }

    fn weigh(&mut self, contender: &Arc<str>, kind: Kind) -> Result<(), String> {
        let claim = || Claim { contender: Arc::clone(contender), kind };
        if kind.lower_bound() > self.bounds()[0] {
            self.lower = Some((kind.lower_bound(), claim()));
        }
        if let Kind::Optimal(cost) | Kind::Within(cost, _) = kind
            && cost < self.bounds()[1]
        {
            self.upper = Some((cost, claim()));
        }
        match (&self.lower, &self.upper) {
            (Some((lower, high)), Some((upper, low))) if lower > upper => {
                Err(format!("{}, but {}", high.describe(), low.describe()))
            }
            _ => Ok(()),
        }
    }
}

impl Kind {
    fn lower_bound(self) -> Cost {
        /// Keeps a rounding error from turning an honest answer into a disagreement.
        const SLACK: f64 = 1.0 - 1e-9;
        match self {
            Self::Optimal(cost) | Self::AtLeast(cost) => cost,
            #[expect(clippy::cast_sign_loss, reason = "a factor is at least 1")]
            Self::Within(cost, factor) => (cost as f64 / factor * SLACK).ceil() as Cost,
            Self::Unsolvable => Cost::MAX,
        }
    }
}

impl Claim {
    fn describe(&self) -> String {
        let says = match self.kind {
            Kind::Optimal(cost) => format!("finds cost {cost} optimal"),
            Kind::Within(cost, factor) if factor >= UNBOUNDED => format!("finds cost {cost}"),
            Kind::Within(cost, factor) => format!("finds cost {cost} within {factor}× of optimal"),
            Kind::AtLeast(cost) => format!("rules out any cost below {cost}"),
            Kind::Unsolvable => "finds it unsolvable".to_owned(),
        };
        format!("{} {says}", self.contender)
    }
}
