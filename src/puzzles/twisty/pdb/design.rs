//! One table before it is built: its two patterns, and what it will cost.

use std::cell::Cell;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3;

use crate::heuristic::cache::{self, Identity};
use crate::pdb::product::coordinate::PRICE_OF_A_STEP;
use crate::pdb::product::perfect::BYTES_A_KEY;
use crate::pdb::product::{Product, ProductTable};
use crate::puzzles::twisty::colouring::Colouring;
use crate::puzzles::twisty::hashing::Hashing;
use crate::puzzles::twisty::key::enumerate;
use crate::puzzles::twisty::puzzle::Twisty;
use crate::puzzles::twisty::rules::Rules;
use crate::puzzles::twisty::symmetry::Symmetry;
use crate::setup::Setup;
use crate::{Error, Result};

/// Beyond these a coordinate's maps fall out of the processor's cache, and a look-up waits twice.
const MOST_ROW_PATTERNS: f64 = 4.2e6;
const MOST_COLUMNS: f64 = 2.7e5;
/// Only patterns that a definition states may have so many.
const MOST_STATED_PATTERNS: f64 = 3.3e7;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Design {
    pub rows: Colouring,
    pub columns: Colouring,
    /// In an entry.
    pub bits: usize,
}

/// A table, and how it is used.
pub(super) struct Chosen {
    pub design: Design,
    /// The most that it is looked up in.
    pub views: usize,
    /// It is hardly deeper than this, so it is skipped where the other tables say as much.
    pub needless_from: Option<u8>,
}

/// The numbers that decide what a table costs.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub row_patterns: f64,
    pub columns: f64,
    pub symmetries: usize,
    pub bits: usize,
}

/// The nominal nanoseconds that an entry takes to build.
pub(super) fn entry_time(rules: &Rules) -> f64 {
    5.0 + 0.6 * rules.moves.len() as f64
}

impl Shape {
    /// The larger of two coordinates makes the rows.
    pub fn new(ln_sizes: [f64; 2], symmetries: usize, bits: usize) -> Self {
        let [one, other] = ln_sizes.map(f64::exp);
        Self { row_patterns: one.max(other), columns: one.min(other).round(), symmetries, bits }
    }

    pub fn is_quick_to_read(self) -> bool {
        self.row_patterns <= MOST_ROW_PATTERNS && self.columns <= MOST_COLUMNS
    }

    /// Patterns that a symmetry fixes make smaller classes, of which there are then more.
    fn rows(self) -> f64 {
        let rows = self.row_patterns / self.symmetries as f64;
        rows + if self.symmetries > 1 { self.row_patterns.sqrt() } else { 0.0 }
    }

    fn entries(self) -> f64 {
        self.rows() * (self.columns / 64.0).ceil() * 64.0
    }

    pub fn bytes(self) -> f64 {
        let maps = (self.row_patterns + self.columns) * BYTES_A_KEY;
        self.entries() * self.bits as f64 / 8.0 + maps + self.columns * 4.0 * self.symmetries as f64
    }

    /// In nominal nanoseconds.
    pub fn time(self, rules: &Rules) -> f64 {
        const STEPS_A_KEY: f64 = 4.0;
        let steps = (self.rows() + self.columns) * rules.moves.len() as f64
            + (self.row_patterns + self.columns) * STEPS_A_KEY;
        let step = PRICE_OF_A_STEP.as_nanos() as f64 + rules.sets.slots() as f64 / 4.0;
        steps * step + self.entries() * entry_time(rules)
    }
}

impl Design {
    pub fn new(rules: &Rules, [one, other]: [Colouring; 2], bits: usize) -> Self {
        let is_larger = one.ln_size(rules) >= other.ln_size(rules);
        let (rows, columns) = if is_larger { (one, other) } else { (other, one) };
        Self { rows, columns, bits }
    }

    /// The cheapest table of `pattern`, unless it is vast.
    pub fn of(puzzle: &Twisty, pattern: &Colouring, bits: usize) -> Option<Self> {
        let rules = puzzle.rules();
        let halves = (pattern.ln_size(rules) <= 2.0 * MOST_STATED_PATTERNS.ln())
            .then(|| pattern.halves(rules));
        let designs = halves?.map(|halves| Self::new(rules, halves, bits));
        let shaped = designs.map(|design| (design.shape(puzzle), design));
        let possible = shaped.filter(|(shape, _)| shape.row_patterns <= MOST_STATED_PATTERNS);
        Some(possible.min_by(|a, b| a.0.time(rules).total_cmp(&b.0.time(rules)))?.1)
    }

    /// What rows and columns tell together.
    pub fn pattern(&self, rules: &Rules) -> Colouring {
        self.rows.with(rules, &self.columns)
    }

    /// Those that keep both rows and columns.
    fn symmetries<'a>(&self, puzzle: &'a Twisty) -> Vec<&'a Symmetry> {
        let is_kept = |symmetry: &&Symmetry| {
            [&self.rows, &self.columns].iter().all(|it| it.is_kept_by(symmetry, 0..it.0.len()))
        };
        puzzle.symmetry_group().iter().filter(is_kept).collect()
    }

    pub fn shape(&self, puzzle: &Twisty) -> Shape {
        let ln_sizes = [&self.rows, &self.columns].map(|it| it.ln_size(puzzle.rules()));
        Shape::new(ln_sizes, self.symmetries(puzzle).len(), self.bits)
    }

    #[expect(clippy::cast_sign_loss, reason = "sizes and times are positive")]
    pub fn plan(&self, puzzle: &Twisty, hashing: Hashing) -> cache::Plan {
        let (rules, shape, mut hash) = (puzzle.rules(), self.shape(puzzle), Xxh3::new());
        let symmetries = self.symmetries(puzzle).iter().map(|it| &it.points).collect_vec();
        (rules.fingerprint, self, symmetries).hash(&mut hash);
        if hashing != Hashing::FIRST {
            hashing.hash(&mut hash);
        }
        let patterns = self.pattern(rules).ln_size(rules).exp();
        let key =
            format!("{}, {patterns:.2e} patterns, {} to an entry", puzzle.0.name, shape.symmetries);
        cache::Plan {
            identity: Identity::new(key, hash.digest128()),
            price: Duration::from_secs_f64(shape.time(rules) / 1e9),
            // The search needs a bit for each entry.
            least_bytes: (shape.bytes() + shape.entries() / 8.0) as usize,
        }
    }

    /// The table, or `None` if two of its patterns have one key under this `hashing`.
    pub fn build(
        &self,
        puzzle: &Twisty,
        plan: cache::Plan,
        hashing: Hashing,
        setup: &Setup,
    ) -> Result<Option<Arc<ProductTable>>> {
        let (rules, symmetries, shape) =
            (puzzle.rules(), self.symmetries(puzzle), self.shape(puzzle));
        let product = Product {
            identity: plan.identity,
            price: plan.price,
            bits: self.bits,
            inverses: rules.inverses.clone(),
            move_images: symmetries.iter().map(|it| it.moves.images().collect()).collect(),
            filled: (self.pattern(rules).ln_size(rules).exp() / shape.row_patterns / shape.columns)
                .min(1.0),
        };
        let setup = &setup.caching_if_expensive(product.price);
        let has_collision = Cell::new(false);
        let coordinate = |pattern, symmetries: &[&Symmetry]| {
            enumerate(rules, pattern, symmetries.iter().copied(), hashing, setup)?.ok_or_else(
                || {
                    has_collision.set(true);
                    Error::Invalid("two patterns have one key".into())
                },
            )
        };
        let coordinates = || {
            Ok([coordinate(&self.rows, &symmetries)?, coordinate(&self.columns, &symmetries[..1])?])
        };
        let table = setup.once(&product.identity.file_name(), product.price, || {
            product.fetch(&coordinates, setup)
        });
        if has_collision.get() { Ok(None) } else { table.map(Some) }
    }
}
