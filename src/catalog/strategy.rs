//! A choice of engine, heuristic and pruning, by name.

use crate::TieBreak;

pub(super) const AUTO: &str = "auto";

/// How to solve: the names that the command line takes. Each is `auto` until it is set.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Strategy {
    engine: String,
    heuristic: String,
    pruning: String,
    tie_break: Option<TieBreak>,
}

impl Strategy {
    /// Leaves every choice to the catalog, and asks for the first answer if the engine can give it.
    pub fn new() -> Self {
        Self { engine: AUTO.into(), heuristic: AUTO.into(), pruning: AUTO.into(), tie_break: None }
    }

    /// Uses the engine with this name, such as `ida` or `wastar:1.5`.
    #[must_use]
    pub fn with_engine(self, engine: impl Into<String>) -> Self {
        Self { engine: engine.into(), ..self }
    }

    /// Uses the heuristic with this name, such as `zero` or `pdb`.
    #[must_use]
    pub fn with_heuristic(self, heuristic: impl Into<String>) -> Self {
        Self { heuristic: heuristic.into(), ..self }
    }

    /// Prunes moves this way: `none`, `builtin`, `learned`, or one that the entry adds.
    #[must_use]
    pub fn with_pruning(self, pruning: impl Into<String>) -> Self {
        Self { pruning: pruning.into(), ..self }
    }

    /// Insists on this tie-break.
    #[must_use]
    pub fn with_tie_break(self, tie_break: TieBreak) -> Self {
        Self { tie_break: Some(tie_break), ..self }
    }

    /// The engine's name.
    pub fn engine(&self) -> &str {
        &self.engine
    }

    /// The heuristic's name.
    pub fn heuristic(&self) -> &str {
        &self.heuristic
    }

    /// The pruning's name.
    pub fn pruning(&self) -> &str {
        &self.pruning
    }

    /// The tie-break, if one is insisted on.
    pub fn tie_break(&self) -> Option<TieBreak> {
        self.tie_break
    }
}

impl Default for Strategy {
    fn default() -> Self {
        Self::new()
    }
}
