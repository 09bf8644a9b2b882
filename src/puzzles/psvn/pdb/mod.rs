//! Pattern databases derived from the rules.

mod choose;
mod classes;
mod features;
mod keys;
mod shares;
mod space;
mod table;
mod tables;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use self::choose::{TOTAL_RATIO, choose};
use self::table::Table;
use self::tables::{Builder, Tables};
use super::MAX_PATTERNS;
use super::compiled::Psvn;
use super::state::State;
use crate::heuristic::Heuristic;
use crate::setup::Setup;
use crate::{Cost, Result};

/// The pattern databases of a rule file, as one heuristic. Clones share the tables.
///
/// The patterns are those that the file states, or else the best of several kinds: some of the
/// values or some of the variables, added up under split costs or combined by maximum.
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

impl Databases {
    /// Builds tables of up to about `entries` each, or fewer if memory is short. A table whose
    /// pattern has more states holds those nearest a goal.
    ///
    /// # Errors
    /// [`Error::Stopped`](crate::Error::Stopped) if cancelled or out of memory.
    pub fn build<const WIDTH: usize>(
        puzzle: &Psvn<WIDTH>,
        entries: usize,
        setup: &Setup,
    ) -> Result<Self> {
        // An entry takes up to 48 bytes, and more while queued. Half the memory is left to search.
        let limit = entries.min(setup.memory().limit() / 2 / (TOTAL_RATIO * 48 + WIDTH)).max(1);
        let builder = Builder::new::<WIDTH>(puzzle.file(), setup);
        Self::build_with(&builder, limit, puzzle.matching_time(), setup)
    }

    fn build_with(
        builder: &Builder,
        limit: usize,
        matching: Duration,
        setup: &Setup,
    ) -> Result<Self> {
        const TASK: &str = "pattern databases";
        let (file, price) = (builder.file, price(builder, limit, matching));
        let key = format!("psvn {:032x} {limit}", file.fingerprint);
        let tables = setup.once(&key, price, || {
            setup.afford(price)?;
            let (done, total) = (AtomicUsize::new(0), TOTAL_RATIO * limit);
            let advance = |more| {
                let done = done.fetch_add(more, Ordering::Relaxed) + more;
                setup.progress().advance(TASK, done.min(total) as u64, total as u64);
            };
            advance(0);
            let patterns = if file.states_patterns() {
                Ok(file.patterns.clone())
            } else {
                choose(builder, limit)
            };
            let tables = patterns.and_then(|patterns| builder.tables(&patterns, limit, &advance));
            setup.progress().finish(TASK);
            tables
        })?;
        Ok(Self(tables))
    }
}

/// The nominal time that it takes to choose and build tables of `limit` entries, where finding the
/// rules that apply to a state takes `matching`.
fn price(builder: &Builder, limit: usize, matching: Duration) -> Duration {
    const PRICE_OF_AN_ENTRY: Duration = Duration::from_nanos(600);
    /// Choosing compiles the rules anew for each pattern that it tries.
    const PATTERNS_TRIED: u32 = 40;
    const MOST_ENTRIES: usize = 1 << 24;
    let each = PRICE_OF_AN_ENTRY + matching * TOTAL_RATIO as u32;
    each * limit.min(MOST_ENTRIES) as u32 + space::compiling_price(builder.file) * PATTERNS_TRIED
}

impl fmt::Debug for Databases {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes = |tables: &[Table]| tables.iter().map(Table::size).collect::<Vec<_>>();
        let (added, alone) = self.0.tables.split_at(self.0.added);
        out.debug_struct("Databases")
            .field("added", &sizes(added))
            .field("alone", &sizes(alone))
            .finish()
    }
}

impl<const WIDTH: usize> Heuristic<Psvn<WIDTH>> for Databases {
    type Memo = ();

    #[inline(never)]
    fn estimate(&self, _: &Psvn<WIDTH>, state: &State<WIDTH>) -> (Cost, ()) {
        let Tables { tables, added } = &*self.0;
        // All keys come first, so that the tables' cache misses overlap.
        let mut keys = [0; MAX_PATTERNS];
        for (key, table) in keys.iter_mut().zip(tables) {
            *key = table.seek(state);
        }
        let mut distances = tables.iter().zip(&keys).map(|(table, &key)| table.distance(key));
        let sum = distances.by_ref().take(*added).fold(0, Cost::saturating_add);
        (distances.fold(sum, Cost::max), ())
    }
}
