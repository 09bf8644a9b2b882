//! Pattern databases derived from the rules.

mod facts;
mod hashed;
mod memo;
mod ranked;
#[cfg(feature = "builtin")]
pub(super) mod twisty;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use self::facts::FactTables;
use self::memo::{Keys, Memo};
use super::compiled::Psvn;
use super::state::State;
use crate::heuristic::pieces::{PieceDatabase, PieceTable};
use crate::heuristic::{Heuristic, Stage, Step, update_in_stages};
use crate::setup::Setup;
use crate::{Cost, Result, UNREACHABLE};

/// The size of the hashed tables that are built beside ranked ones, for the instances that those cannot serve.
const STANDBY_ENTRIES: usize = 10_000;

/// The pattern databases of a rule file, as one heuristic. Clones share the tables.
///
/// If the file states patterns, those are used. Otherwise several kinds are tried, and the best is kept: a pattern
/// sees some of the values or some of the variables, and the tables are either added up under split costs or combined
/// by maximum. A state's images under the [symmetries](crate::puzzle::Symmetries) of the rules are looked up too.
///
/// ```
/// use deepen::heuristic::Heuristic;
/// use deepen::puzzles::psvn::{Databases, Psvn, RuleFile};
/// use deepen::{notation, setup::Setup};
///
/// let rules = "3  3 3 3  A B - => B A - COST 5  - A B => - B A COST 2  GOAL 0 1 2";
/// let swaps = Psvn::<16>::new(RuleFile::read(rules.as_bytes(), "swaps.psvn")?)?;
/// let databases = Databases::build(&swaps, 1000, &Setup::new())?;
/// let (_, reversed) = notation::parse(&swaps, "2 1 0")?;
/// assert_eq!(databases.estimate(&swaps, &reversed).0, 2 + 5 + 2);
/// # Ok::<(), deepen::Error>(())
/// ```
#[derive(Clone)]
pub struct Databases(Arc<Tables>);

struct Tables {
    ranked: Option<PieceDatabase>,
    /// These serve the states that the ranked ones do not. Without them, such a state is a dead end.
    hashed: Option<hashed::Sums>,
    facts: FactTables,
}

impl Databases {
    /// Builds hashed tables of up to about `entries` each, or fewer if memory is short. If a
    /// pattern has more states, its table holds those nearest a goal. If the rules only move distinct pieces
    /// between places, the tables are ranked instead, and have about 150 times as many entries for the same work.
    ///
    /// Tables that take long to build are kept in the cache of `setup`.
    ///
    /// # Errors
    /// [`Error::Stopped`](crate::Error::Stopped) if cancelled or out of memory.
    pub fn build<const WIDTH: usize>(
        puzzle: &Psvn<WIDTH>,
        entries: usize,
        setup: &Setup,
    ) -> Result<Self> {
        let builder = hashed::Builder::new::<WIDTH>(puzzle.file(), setup);
        Self::build_any_width(&builder, WIDTH, puzzle.matching_time(), entries)
    }

    fn build_any_width(
        builder: &hashed::Builder,
        width: usize,
        matching: Duration,
        entries: usize,
    ) -> Result<Self> {
        let (file, setup) = (builder.file, builder.setup);
        let limit = entries.clamp(1, hashed::fitting_entries(setup.memory().limit(), width));
        let key = format!("psvn {:032x} {entries}", file.fingerprint);
        let tables = setup.once(&key, hashed::price(builder, limit, matching), || {
            // Looking at the rules alone costs more than an easy instance.
            setup.afford(Duration::from_micros(200))?;
            let ranked = ranked::build(file, entries, setup)?;
            let hashed = match &ranked {
                None => Some(limit),
                Some(sums) => {
                    (!sums.pieces().has_whole_goals()).then_some(limit.min(STANDBY_ENTRIES))
                }
            };
            let hashed = hashed.map(|limit| hashed::build(builder, limit, matching)).transpose()?;
            let has_facts = hashed.is_some() && !file.states_patterns();
            let facts = has_facts.then(|| FactTables::build(file, setup)).transpose()?;
            Ok(Tables { ranked, hashed, facts: facts.unwrap_or_default() })
        })?;
        let ranked = tables.ranked.iter().flat_map(PieceDatabase::tables).map(PieceTable::bytes);
        setup.note_table_size(ranked.sum::<usize>() + tables.hashed.as_ref().map_or(0, |_| limit));
        Ok(Self(tables))
    }
}

impl fmt::Debug for Databases {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tables { ranked, hashed, facts } = &*self.0;
        let ranked =
            ranked.iter().flat_map(PieceDatabase::tables).map(|table| table.identity().key());
        out.debug_struct("Databases")
            .field("ranked", &ranked.collect::<Vec<_>>())
            .field("hashed", &hashed.as_ref().map_or(0, hashed::Sums::tables))
            .field("facts", &facts.len())
            .finish()
    }
}

impl Tables {
    #[inline]
    fn estimate_unranked<const WIDTH: usize>(&self, state: &State<WIDTH>) -> Cost {
        let is_stuck = self.ranked.as_ref().is_some_and(|sums| sums.pieces().is_stuck(&state.0));
        let hashed = self.hashed.as_ref().filter(|_| !is_stuck);
        hashed.map_or(UNREACHABLE, |sums| sums.estimate(state).max(self.facts.estimate(&state.0)))
    }
}

impl<const WIDTH: usize> Heuristic<Psvn<WIDTH>> for Databases {
    type Memo = Memo;

    #[inline]
    fn estimate(&self, puzzle: &Psvn<WIDTH>, state: &State<WIDTH>) -> (Cost, Memo) {
        match self.0.ranked.as_ref().map(|tables| tables.estimate(puzzle, state)) {
            Some((estimate, memo)) if memo.has_pieces() => (estimate, Memo::Ranked(memo)),
            _ => (self.0.estimate_unranked(state), Memo::Hashed(Keys::default())),
        }
    }

    #[inline(never)]
    fn update(&self, puzzle: &Psvn<WIDTH>, memo: &Memo, step: Step<Psvn<WIDTH>>) -> (Cost, Memo) {
        if let Memo::Ranked(_) = memo {
            update_in_stages(self, puzzle, memo, step)
        } else {
            (self.0.estimate_unranked(step.child()), *memo)
        }
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        match &*self.0 {
            Tables { ranked: Some(sums), .. } => Heuristic::<Psvn<WIDTH>>::stages(sums),
            Tables { hashed, .. } => hashed.as_ref().map_or(1, hashed::Sums::stages),
        }
    }

    #[inline(always)]
    fn update_stage(
        &self,
        puzzle: &Psvn<WIDTH>,
        stage: Stage<Memo>,
        step: Step<Psvn<WIDTH>>,
    ) -> Cost {
        let (tables, is_first) = (&*self.0, stage.number == 0);
        if let (Some(sums), Memo::Ranked(parent)) = (&tables.ranked, stage.parent) {
            let stage = Stage { number: stage.number, parent, memo: stage.memo.ranked() };
            return sums.update_stage(puzzle, stage, step);
        }
        stage.memo.keys();
        match (&tables.ranked, &tables.hashed) {
            (None, Some(sums)) if is_first => {
                sums.update_stage(stage, step.child()).max(tables.facts.estimate(&step.child().0))
            }
            (None, Some(sums)) => sums.update_stage(stage, step.child()),
            _ if is_first => tables.estimate_unranked(step.child()),
            _ => 0,
        }
    }
}
