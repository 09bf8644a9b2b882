//! The tables of several patterns, built side by side.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::shares::{Share, Shares};
use super::space::{self, Space};
use super::table::Table;
use crate::Result;
use crate::puzzles::psvn::file::RuleFile;
use crate::puzzles::psvn::pattern::{Pattern, Patterns};
use crate::setup::Setup;
use crate::threads::Pool;

/// The tables of some [`Patterns`].
pub(super) struct Tables {
    pub tables: Vec<Table>,
    /// How many of the tables, from the first, add up.
    pub added: usize,
}

impl Tables {
    /// The estimate for a typical state.
    pub fn mean(&self) -> f64 {
        let mut means = self.tables.iter().map(Table::mean);
        let sum = means.by_ref().take(self.added).sum();
        means.fold(sum, f64::max)
    }
}

type Advance<'a> = &'a (dyn Fn(usize) + Sync);
type BuildTable = fn(&Builder, &Pattern, Option<Share>, usize, Advance) -> Result<Table>;

/// Builds tables for one rule file.
pub(super) struct Builder<'a> {
    pub file: &'a RuleFile,
    setup: &'a Setup,
    pool: Pool,
    /// The only part that depends on the width of a state.
    build_table: BuildTable,
}

impl<'a> Builder<'a> {
    pub fn new<const WIDTH: usize>(file: &'a RuleFile, setup: &'a Setup) -> Self {
        let build_table: BuildTable = |builder, pattern, share, limit, advance| {
            builder.setup.count(space::compiling_price(builder.file))?;
            let space = Space::<WIDTH>::new(builder.file, pattern, share);
            Ok(Table::build(&space, limit, builder.setup, advance)?)
        };
        Self { file, setup, pool: Pool::new(setup.threads()), build_table }
    }

    /// The table of one pattern that pays for all moves, of up to `limit` entries.
    pub fn table(&self, pattern: &Pattern, limit: usize) -> Result<Table> {
        (self.build_table)(self, pattern, None, limit, &|_| ())
    }

    /// The tables of `patterns`, each of up to about `limit` entries.
    pub fn tables(&self, patterns: &Patterns, limit: usize, advance: Advance) -> Result<Tables> {
        // Sizes are extrapolated, and a table cut short just before its end would lose much.
        let limit = limit + limit / 4;
        let shares = Shares::new(self.file, &patterns.added);
        let added =
            (patterns.added.iter().enumerate()).map(|(at, pattern)| (pattern, Some(shares.of(at))));
        let jobs = added.chain(patterns.alone.iter().map(|pattern| (pattern, None)));
        let jobs: Vec<_> = jobs.map(|(pattern, share)| (pattern, share, OnceLock::new())).collect();
        let next = AtomicUsize::new(0);
        self.pool.run(jobs.len(), || {
            while let Some((pattern, share, table)) = jobs.get(next.fetch_add(1, Relaxed)) {
                let built = (self.build_table)(self, pattern, *share, limit, advance)?;
                table.get_or_init(|| built);
            }
            Ok(())
        })?;
        let tables = jobs.into_iter().filter_map(|(.., table)| table.into_inner()).collect();
        Ok(Tables { tables, added: patterns.added.len() })
    }
}
