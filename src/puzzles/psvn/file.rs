//! A rule file, read and checked.

use std::sync::{Arc, OnceLock};
use std::{fmt, iter};

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_128;

use super::domain::Domain;
use super::pattern::Patterns;
use super::rule::{Rule, Term};
use super::symmetry::{self, Symmetry};
use crate::limits::Reservation;
use crate::notation::Warning;
#[cfg(feature = "builtin")]
use crate::puzzles::twisty::Stickers;
use crate::{Error, Result};

/// A rule as the file states it.
pub(super) struct Statement {
    pub rule: Rule,
    pub label: String,
    pub cost: u32,
}

/// The variables, rules and goals of a `.psvn` file. [`Psvn`](super::Psvn) makes a puzzle of it.
///
/// ```
/// use deepen::puzzles::psvn::RuleFile;
///
/// let error = RuleFile::read(&b"2  3 3 \n X Y => Y X COST -1"[..], "swap.psvn").unwrap_err();
/// assert!(error.to_string().starts_with("swap.psvn:2: found `-1` after COST"));
/// ```
pub struct RuleFile {
    /// A hash of the text, which identifies the tables that are built from it.
    pub(super) fingerprint: u128,
    /// The domain of each variable.
    pub(super) domains: Vec<Arc<Domain>>,
    /// For each variable, the number of its values.
    pub(super) sizes: Vec<usize>,
    /// The rules with their choices made, in move order.
    pub(super) moves: Vec<Rule>,
    /// The cost of each move.
    pub(super) costs: Vec<u32>,
    /// Each goal as a rule that [only tests](Rule::testing).
    pub(super) goals: Vec<Rule>,
    pub(super) patterns: Patterns,
    pub(super) has_free_moves: bool,
    pub(super) warnings: Vec<Warning>,
    pub(super) reservation: Option<Reservation>,
    statements: Vec<Statement>,
    /// For each move, its statement.
    origins: Vec<usize>,
    symmetries: OnceLock<Vec<Symmetry>>,
    #[cfg(feature = "builtin")]
    stickers: OnceLock<Option<Stickers>>,
}

impl RuleFile {
    pub(super) fn new(
        text: &str,
        domains: Vec<Arc<Domain>>,
        statements: Vec<Statement>,
        goals: Vec<Rule>,
        patterns: Patterns,
    ) -> Self {
        let sizes: Vec<usize> = domains.iter().map(|domain| domain.names().len()).collect();
        let (moves, origins): (Vec<_>, Vec<usize>) = (statements.iter().enumerate())
            .flat_map(|(index, statement)| statement.rule.grounded(&sizes).zip(iter::repeat(index)))
            .unzip();
        let costs = origins.iter().map(|&origin| statements[origin].cost).collect();
        let fingerprint = xxh3_128(text.as_bytes());
        Self {
            has_free_moves: statements.iter().any(|statement| statement.cost == 0),
            warnings: Vec::new(),
            reservation: None,
            fingerprint,
            domains,
            sizes,
            moves,
            costs,
            goals,
            patterns,
            statements,
            origins,
            symmetries: OnceLock::new(),
            #[cfg(feature = "builtin")]
            stickers: OnceLock::new(),
        }
    }

    /// The number of variables in a state.
    pub fn variables(&self) -> usize {
        self.domains.len()
    }

    /// Warnings about values that were read although they contain an invisible character.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Whether the file states patterns for its [`Databases`](super::Databases).
    pub fn states_patterns(&self) -> bool {
        self.patterns.len() > 0
    }

    /// Fails unless the variables fit a state of `width` bytes.
    pub(super) fn check_width(&self, width: usize) -> Result<()> {
        match self.variables() {
            count if count <= width => Ok(()),
            count => Err(Error::Invalid(format!(
                "{count} variables do not fit a state of {width} bytes"
            ))),
        }
    }

    /// The reverse of each move.
    pub(super) fn backward_moves(&self) -> Vec<Rule> {
        self.moves.iter().map(Rule::reversed).collect()
    }

    /// The symmetries of the rules. The first is the identity.
    pub(super) fn symmetries(&self) -> &[Symmetry] {
        self.symmetries
            .get_or_init(|| symmetry::find(&self.moves, &self.costs, &self.goals, &self.sizes))
    }

    /// The same puzzle as a twisty one, if its rules only permute the variables.
    #[cfg(feature = "builtin")]
    pub(crate) fn stickers(&self) -> Option<&Stickers> {
        let find = || super::stickers::find(&self.moves, &self.costs, &self.goals);
        self.stickers.get_or_init(find).as_ref()
    }

    /// The label of a move's rule, then any chosen values in parentheses.
    pub(super) fn move_name(&self, index: usize) -> String {
        let Statement { rule, label, .. } = &self.statements[self.origins[index]];
        let chosen = rule.choices().map(usize::from).filter_map(|at| {
            let Term::Value(value) = self.moves[index].right()[at] else { return None };
            Some(self.domains[at].name(value))
        });
        let chosen = chosen.format(",").to_string();
        if chosen.is_empty() { label.clone() } else { format!("{label}({chosen})") }
    }
}

impl fmt::Debug for RuleFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("RuleFile")
            .field("variables", &self.variables())
            .field("moves", &self.moves.len())
            .field("goals", &self.goals.len())
            .finish_non_exhaustive()
    }
}
