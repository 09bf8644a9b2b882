//! Heuristics made of others.

use super::estimate::{Heuristic, Step};
use crate::{Cost, Puzzle, UNREACHABLE};

/// Defines a combination over a pair of unlike heuristics and over an array or `Vec` of like ones.
macro_rules! combination {
    ($(#[$doc:meta])* $name:ident, $identity:expr, $combine:expr) => {
        $(#[$doc])*
        ///
        /// The parts are a pair, an array or a `Vec`. Those in a `Vec` are estimated from scratch
        /// at each node, as their memos would need an allocation.
        #[derive(Clone, Copy, Debug)]
        pub struct $name<Parts>(Parts);

        impl<Parts> $name<Parts> {
            /// Combines `parts`.
            pub fn new(parts: Parts) -> Self {
                Self(parts)
            }
        }

        impl<P: Puzzle, A: Heuristic<P>, B: Heuristic<P>> Heuristic<P> for $name<(A, B)> {
            type Memo = (A::Memo, B::Memo);

            #[inline(always)]
            fn estimate(&self, puzzle: &P, state: &P::State) -> (Cost, Self::Memo) {
                let (a, b) = (self.0.0.estimate(puzzle, state), self.0.1.estimate(puzzle, state));
                ($combine(a.0, b.0), (a.1, b.1))
            }

            #[inline(always)]
            fn update(&self, puzzle: &P, memo: &Self::Memo, step: Step<P>) -> (Cost, Self::Memo) {
                let a = self.0.0.update(puzzle, &memo.0, step);
                let b = self.0.1.update(puzzle, &memo.1, step);
                ($combine(a.0, b.0), (a.1, b.1))
            }

            #[inline(always)]
            fn prefetch(&self, puzzle: &P, memo: &Self::Memo, step: Step<P>) -> bool {
                self.0.0.prefetch(puzzle, &memo.0, step) | self.0.1.prefetch(puzzle, &memo.1, step)
            }
        }

        impl<P: Puzzle, H: Heuristic<P>, const N: usize> Heuristic<P> for $name<[H; N]> {
            type Memo = [H::Memo; N];

            #[inline(always)]
            fn estimate(&self, puzzle: &P, state: &P::State) -> (Cost, Self::Memo) {
                let mut total = $identity;
                let memos = std::array::from_fn(#[inline(always)] |part| {
                    let (estimate, memo) = self.0[part].estimate(puzzle, state);
                    total = $combine(total, estimate);
                    memo
                });
                (total, memos)
            }

            #[inline(always)]
            fn update(&self, puzzle: &P, memos: &Self::Memo, step: Step<P>) -> (Cost, Self::Memo) {
                let mut total = $identity;
                let mut memos = memos.clone();
                for (part, memo) in self.0.iter().zip(&mut memos) {
                    let estimate;
                    (estimate, *memo) = part.update(puzzle, memo, step);
                    total = $combine(total, estimate);
                }
                (total, memos)
            }

            #[inline(always)]
            fn prefetch(&self, puzzle: &P, memos: &Self::Memo, step: Step<P>) -> bool {
                let mut helps = false;
                for (part, memo) in self.0.iter().zip(memos) {
                    helps |= part.prefetch(puzzle, memo, step);
                }
                helps
            }
        }

        impl<P: Puzzle, H: Heuristic<P>> Heuristic<P> for $name<Vec<H>> {
            type Memo = ();

            #[inline(always)]
            fn estimate(&self, puzzle: &P, state: &P::State) -> (Cost, ()) {
                let estimates = self.0.iter().map(|part| part.estimate(puzzle, state).0);
                (estimates.fold($identity, $combine), ())
            }
        }
    };
}

combination! {
    /// The greatest of several estimates: admissible whenever they all are.
    Max, 0, Cost::max
}

combination! {
    /// The sum of several estimates: admissible if each move's cost is split between the parts.
    Sum, 0, Cost::saturating_add
}

combination! {
    /// The least of several estimates: admissible if each part estimates the cost to some of the
    /// goals, and every goal has its part.
    Min, UNREACHABLE, Cost::min
}

/// A heuristic looked up at a state's mirror image, which must be as far from a goal as the state.
///
/// Take the [`Max`] of the plain and the mirrored look-up: one table then gives two estimates.
/// [`Images`](super::Images) does that faster, for a puzzle that states its symmetries.
#[derive(Clone, Copy, Debug)]
pub struct Symmetric<H, F> {
    heuristic: H,
    mirror: F,
}

impl<H, F> Symmetric<H, F> {
    /// Estimates `mirror(state)` with `heuristic`.
    pub fn new(heuristic: H, mirror: F) -> Self {
        Self { heuristic, mirror }
    }
}

impl<P, H, F> Heuristic<P> for Symmetric<H, F>
where
    P: Puzzle,
    H: Heuristic<P>,
    F: Fn(&P::State) -> P::State + Send + Sync,
{
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, puzzle: &P, state: &P::State) -> (Cost, ()) {
        (self.heuristic.estimate(puzzle, &(self.mirror)(state)).0, ())
    }
}
