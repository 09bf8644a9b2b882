//! Looking a state up in finished hashed tables: for itself, and for some of its images.

use std::ops::Range;

use itertools::Itertools;

use super::classes::Classes;
use super::finished::Finished;
use super::keys::Keys;
use crate::heuristic::Stage;
use crate::heuristic::cache::Buffer;
use crate::limits::Memory;
use crate::pdb::hashed::ribbon::Solution;
use crate::puzzles::psvn::MAX_PATTERNS;
use crate::puzzles::psvn::file::RuleFile;
use crate::puzzles::psvn::pattern::Patterns;
use crate::puzzles::psvn::pdb::memo::Memo;
use crate::puzzles::psvn::state::State;
use crate::{Cost, Reason};

/// Images are looked up only while the look-ups are fewer than this.
const MOST_WITH_IMAGES: usize = 6;

/// The estimate is the greatest of these sums.
pub(in crate::puzzles::psvn::pdb) struct Sums {
    /// The words of all tables.
    words: Buffer,
    tables: Vec<Finished>,
    /// The keys of concrete states, and the table that they are for.
    lookups: Vec<(Keys, usize)>,
    /// The look-ups of each sum.
    ranges: Vec<Range<usize>>,
}

/// The shapes of all `tables`, and their words.
pub(super) fn store(tables: &[Solution], memory: &Memory) -> Result<[Buffer; 2], Reason> {
    let shapes = tables.iter().flat_map(|it| it.shape.iter().copied());
    let words = tables.iter().flat_map(|it| it.words.iter().copied());
    Ok([Buffer::of_numbers(shapes, memory)?, Buffer::of_numbers(words, memory)?])
}

impl Sums {
    pub(super) fn new(
        file: &RuleFile,
        patterns: &Patterns,
        shapes: &Buffer,
        words: Buffer,
        memory: &Memory,
    ) -> Result<Self, Reason> {
        let (mut shapes, mut first_word) = (shapes.numbers(), 0);
        let tables = (0..patterns.len())
            .map(|_| Finished::read(&mut shapes, &mut first_word, memory))
            .try_collect()?;
        let all = patterns.added.iter().chain(&patterns.alone).collect_vec();
        let added = Some(0..patterns.added.len()).filter(|added| !added.is_empty());
        let plain = added
            .into_iter()
            .chain((patterns.added.len()..all.len()).map(|alone| alone..alone + 1));
        let (mut lookups, mut sums, mut known) = (Vec::new(), Vec::new(), Vec::new());
        for ((place, symmetry), sum) in
            file.symmetries().iter().enumerate().cartesian_product(plain)
        {
            if place > 0 && lookups.len() + sum.len() > MOST_WITH_IMAGES {
                continue;
            }
            let seen = all[sum.clone()]
                .iter()
                .map(|pattern| pattern.before(symmetry).0)
                .sorted_unstable()
                .collect_vec();
            if place == 0 || !known.contains(&seen) {
                known.push(seen);
                sums.push(lookups.len()..lookups.len() + sum.len());
                lookups.extend(sum.map(|table| {
                    let classes = Classes::new(all[table]);
                    (Keys::new(&classes.sizes()).through(&classes, symmetry), table)
                }));
            }
        }
        Ok(Self { words, tables, lookups, ranges: sums })
    }

    pub fn tables(&self) -> usize {
        self.tables.len()
    }

    #[inline(never)]
    pub fn estimate<const WIDTH: usize>(&self, state: &State<WIDTH>) -> Cost {
        // All keys come first, so that the tables' cache misses overlap.
        let mut keys = [0; MAX_PATTERNS];
        self.seek(0..self.lookups.len(), state, &mut keys);
        self.ranges.iter().map(|sum| self.read(sum.clone(), &keys[sum.clone()])).max().unwrap_or(0)
    }

    #[inline(always)]
    pub fn stages(&self) -> usize {
        (2 * self.ranges.len()).max(1)
    }

    /// Each sum has a stage for its keys, and one to read its entries. One with more keys than a memo holds
    /// does both in the second.
    #[inline(never)]
    pub fn update_stage<const WIDTH: usize>(
        &self,
        Stage { number, memo, .. }: Stage<Memo>,
        child: &State<WIDTH>,
    ) -> Cost {
        let Some(sum) = self.ranges.get(number / 2).cloned() else { return 0 };
        match (number % 2, sum.len() <= memo.pending.len()) {
            (0, true) => self.seek(sum, child, &mut memo.pending),
            (0, false) => {}
            (_, true) => return self.read(sum, &memo.pending),
            (_, false) => return self.estimate(child),
        }
        0
    }

    /// Finds the keys of these `lookups`, whose entries start loading.
    #[inline(always)]
    fn seek<const WIDTH: usize>(
        &self,
        lookups: Range<usize>,
        state: &State<WIDTH>,
        found: &mut [u128],
    ) {
        for ((keys, table), key) in self.lookups[lookups].iter().zip(found) {
            *key = keys.of(state);
            self.tables[*table].prefetch(&self.words, *key);
        }
    }

    fn read(&self, sum: Range<usize>, keys: &[u128]) -> Cost {
        let distance = |(&(_, table), &key): (&(Keys, usize), &u128)| {
            self.tables[table].distance(&self.words, key)
        };
        self.lookups[sum].iter().zip(keys).map(distance).fold(0, Cost::saturating_add)
    }
}
