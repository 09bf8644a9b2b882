//! The tables of several patterns, built side by side.

use super::shares::{Share, Shares};
use super::space::{self, Space};
use super::table::Table;
use crate::Result;
use crate::puzzles::psvn::file::RuleFile;
use crate::puzzles::psvn::pattern::{Pattern, Patterns};
use crate::setup::Setup;

type Advance<'a> = &'a (dyn Fn(usize) + Sync);
type BuildTable = fn(&Builder, &Pattern, Option<Share>, usize, Advance) -> Result<Table>;

/// Builds tables for one rule file.
pub(in crate::puzzles::psvn::pdb) struct Builder<'a> {
    pub(super) file: &'a RuleFile,
    pub(super) setup: &'a Setup,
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
        Self { file, setup, build_table }
    }

    /// The table of one pattern that pays for all moves, of up to `limit` entries.
    pub(super) fn table(&self, pattern: &Pattern, limit: usize) -> Result<Table> {
        (self.build_table)(self, pattern, None, limit, &|_| ())
    }

    /// The estimate of such tables of `patterns` for a typical state.
    pub(super) fn mean(&self, patterns: &Patterns, limit: usize) -> Result<f64> {
        let mut means =
            self.tables(patterns, limit, &|_| (), &|table| Ok(table.mean()))?.into_iter();
        let sum = means.by_ref().take(patterns.added.len()).sum();
        Ok(means.fold(sum, f64::max))
    }

    /// What `finish` makes of the table of each of `patterns`, of up to about `limit` entries.
    pub(super) fn tables<T: Send + Sync>(
        &self,
        patterns: &Patterns,
        limit: usize,
        advance: Advance,
        finish: &(dyn Fn(Table) -> Result<T> + Sync),
    ) -> Result<Vec<T>> {
        // Sizes are extrapolated, and a table cut short just before its end would lose much.
        let limit = limit + limit / 4;
        let shares = Shares::new(self.file, &patterns.added);
        let added =
            (patterns.added.iter().enumerate()).map(|(at, pattern)| (pattern, Some(shares.of(at))));
        let jobs = added.chain(patterns.alone.iter().map(|pattern| (pattern, None)));
        let jobs: Vec<_> = jobs.collect();
        self.setup.in_parallel(jobs.len(), |job| {
            let (pattern, share) = jobs[job];
            finish((self.build_table)(self, pattern, share, limit, advance)?)
        })
    }
}
