//! The greatest and the sum of several heuristics.

use super::estimate::{Children, Estimates, Heuristic, Slack, Stage, Step};
use super::part::{Staged, finish_part};
use super::widths::BeamWidths;
use crate::{Cost, Puzzle};

/// The greatest of several estimates. It is admissible if they all are.
///
/// The parts are a pair, an array or a `Vec`, and the combination keeps what they can do:
///
/// - It updates in [stages](Stage) if any part does.
/// - It is [consistent](Heuristic::is_consistent) if all parts are.
/// - It [estimates from any state](Heuristic::estimates_from) if some parts do and the others are consistent.
/// - It has the [guide](Heuristic::guide) of the first part that has one.
///
/// Parts in a `Vec` keep no memos, since those would need an allocation for each node. So they are estimated from
/// scratch, with no stages and no guide. Prefer a pair or an array.
///
/// ```
/// use deepen::engine::Bae;
/// use deepen::heuristic::Max;
/// use deepen::puzzles::pancake::{Gap, GapWithout, Pancake};
/// use deepen::{Engine, Problem};
///
/// let puzzle = Pancake::new(4)?;
/// let both = Max::new((Gap, GapWithout::smallest(1)));
/// let problem = Problem::new(&puzzle, puzzle.stack(&[4, 3, 2, 1])?).with_heuristic(&both);
/// assert_eq!(Bae::new().search(&problem)?.solution().unwrap().cost(), 1);
/// # Ok::<(), deepen::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Max<Parts> {
    parts: Parts,
}

impl<Parts> Max<Parts> {
    /// Combines `parts`.
    pub fn new(parts: Parts) -> Self {
        Self { parts }
    }
}

/// The sum of several estimates. It is admissible if each move's cost is split between the parts.
///
/// The parts are a pair, an array or a `Vec`, as for [`Max`]. The sum updates in [stages](Stage) if any part does,
/// and its [guide](Heuristic::guide) is the sum of theirs. It claims to be consistent only if it is
/// [`disjoint`](Self::disjoint), since two consistent parts may both fall on the same move.
#[derive(Clone, Copy, Debug)]
pub struct Sum<Parts> {
    parts: Parts,
    is_disjoint: bool,
}

impl<Parts> Sum<Parts> {
    /// Adds up `parts`.
    pub fn new(parts: Parts) -> Self {
        Self { parts, is_disjoint: false }
    }

    /// Adds up `parts`, with your promise that each move matters to only one of them, as when each part follows
    /// its own tiles. The sum is then [consistent](Heuristic::is_consistent), and
    /// [estimates from any state](Heuristic::estimates_from), whenever the [`Max`] of its parts would.
    pub fn disjoint(parts: Parts) -> Self {
        Self { parts, is_disjoint: true }
    }
}

/// How [`Max`] and [`Sum`] differ. The provided methods handle one part, and fold its estimate into `total`.
trait Combination {
    /// What the memo keeps of a part's estimate.
    type Kept: Copy;

    /// Whether the estimate of one part can cut a child off, so that the parts are best finished one by one.
    const IS_GREATEST: bool;

    fn combine(total: Cost, estimate: Cost) -> Cost;

    fn keep(estimate: Cost) -> Self::Kept;

    /// The estimate that a part stands at after a stage that gave `estimate`.
    fn raise(kept: &mut Self::Kept, stage: usize, estimate: Cost) -> Cost;

    /// The slack of a part, when the parts before it came to `total`.
    fn slack_left(slack: Slack, total: Cost) -> Slack;

    /// Folds a part's `guide` into `so_far`, which starts as the whole `estimate`.
    fn fold_guide(
        so_far: f32,
        estimate: Cost,
        kept: Self::Kept,
        guide: impl Fn(Cost) -> f32,
    ) -> f32;

    /// Whether consistent parts make a consistent whole.
    fn keeps_consistency(&self) -> bool;

    #[inline(always)]
    fn add<Memo>(total: &mut Cost, (estimate, memo): (Cost, Memo)) -> (Self::Kept, Memo) {
        *total = Self::combine(*total, estimate);
        (Self::keep(estimate), memo)
    }

    #[inline(always)]
    fn add_stage<P: Puzzle, H: Heuristic<P>>(
        total: &mut Cost,
        part: &H,
        puzzle: &P,
        Stage { number, parent: (_, parent), memo: (kept, memo) }: Stage<(Self::Kept, H::Memo)>,
        step: Step<P>,
    ) {
        let estimate = Staged(part).update_stage(puzzle, Stage { number, parent, memo }, step);
        *total = Self::combine(*total, Self::raise(kept, number, estimate));
    }

    /// Combines each part's estimates from an origin. A part that has none counts as 0, but must be consistent.
    fn combine_estimates<'a, P: Puzzle + 'a>(
        &self,
        parts: impl IntoIterator<Item = (Option<Estimates<'a, P>>, bool)>,
    ) -> Option<Estimates<'a, P>> {
        let (mut all, combine): (_, fn(Cost, Cost) -> Cost) = (Vec::new(), Self::combine);
        for (estimates, is_consistent) in parts {
            if !self.keeps_consistency() || estimates.is_none() && !is_consistent {
                return None;
            }
            all.extend(estimates);
        }
        if all.is_empty() {
            return None;
        }
        Some(Box::new(move |state| all.iter().map(|part| part(state)).fold(0, combine)))
    }
}

impl<Parts> Combination for Max<Parts> {
    type Kept = ();

    const IS_GREATEST: bool = true;

    #[inline(always)]
    fn combine(total: Cost, estimate: Cost) -> Cost {
        total.max(estimate)
    }

    #[inline(always)]
    fn keep(_: Cost) {}

    #[inline(always)]
    fn raise((): &mut (), _: usize, estimate: Cost) -> Cost {
        estimate
    }

    /// Later parts are asked even when the child is already cut off. Skipping them could lower the next bound of
    /// IDA*, and cost it a whole iteration.
    #[inline(always)]
    fn slack_left(slack: Slack, _: Cost) -> Slack {
        slack
    }

    #[inline(always)]
    #[expect(clippy::float_cmp, reason = "a part with no guide returns exactly the estimate")]
    fn fold_guide(so_far: f32, estimate: Cost, (): (), guide: impl Fn(Cost) -> f32) -> f32 {
        if so_far == estimate as f32 { guide(estimate) } else { so_far }
    }

    fn keeps_consistency(&self) -> bool {
        true
    }
}

impl<Parts> Combination for Sum<Parts> {
    /// Parts may reach their greatest estimates at different stages, and those are what must be added.
    type Kept = Cost;

    const IS_GREATEST: bool = false;

    #[inline(always)]
    fn combine(total: Cost, estimate: Cost) -> Cost {
        total.saturating_add(estimate)
    }

    #[inline(always)]
    fn keep(estimate: Cost) -> Cost {
        estimate
    }

    #[inline(always)]
    fn raise(kept: &mut Cost, stage: usize, estimate: Cost) -> Cost {
        *kept = if stage == 0 { estimate } else { estimate.max(*kept) };
        *kept
    }

    #[inline(always)]
    fn slack_left(Slack(slack): Slack, total: Cost) -> Slack {
        Slack(slack.saturating_sub(total))
    }

    #[inline(always)]
    fn fold_guide(so_far: f32, _: Cost, own: Cost, guide: impl Fn(Cost) -> f32) -> f32 {
        so_far + (guide(own) - own as f32)
    }

    fn keeps_consistency(&self) -> bool {
        self.is_disjoint
    }
}

/// Implements `Heuristic` for a pair of unlike parts, and for an array or a `Vec` of like ones.
macro_rules! combination {
    ($name:ident, $kept:ty) => {
        impl<P: Puzzle, A: Heuristic<P>, B: Heuristic<P>> Heuristic<P> for $name<(A, B)> {
            type Memo = (($kept, A::Memo), ($kept, B::Memo));

            #[inline(always)]
            fn estimate(&self, puzzle: &P, state: &P::State) -> (Cost, Self::Memo) {
                let ((a, b), mut total) = (&self.parts, 0);
                let a = Self::add(&mut total, a.estimate(puzzle, state));
                let b = Self::add(&mut total, b.estimate(puzzle, state));
                (total, (a, b))
            }

            #[inline(always)]
            fn update(&self, puzzle: &P, memo: &Self::Memo, step: Step<P>) -> (Cost, Self::Memo) {
                let ((a, b), mut total) = (&self.parts, 0);
                let a = Self::add(&mut total, a.update(puzzle, &memo.0.1, step));
                let b = Self::add(&mut total, b.update(puzzle, &memo.1.1, step));
                (total, (a, b))
            }

            #[inline(always)]
            fn update_within(
                &self,
                puzzle: &P,
                memo: &Self::Memo,
                step: Step<P>,
                slack: Slack,
            ) -> (Cost, Self::Memo) {
                let ((a, b), mut total) = (&self.parts, 0);
                let a = Self::add(&mut total, a.update_within(puzzle, &memo.0.1, step, slack));
                let slack = Self::slack_left(slack, total);
                let b = Self::add(&mut total, b.update_within(puzzle, &memo.1.1, step, slack));
                (total, (a, b))
            }

            #[inline(always)]
            fn prefetch(&self, puzzle: &P, memo: &Self::Memo, step: Step<P>) -> bool {
                let (a, b) = &self.parts;
                a.prefetch(puzzle, &memo.0.1, step) | b.prefetch(puzzle, &memo.1.1, step)
            }

            #[inline(always)]
            fn stages(&self) -> usize {
                let (a, b) = &self.parts;
                if a.stages() + b.stages() == 0 { 0 } else { Staged(a).stages().max(Staged(b).stages()) }
            }

            #[inline(always)]
            fn update_stage(&self, puzzle: &P, stage: Stage<Self::Memo>, step: Step<P>) -> Cost {
                let ((a, b), Stage { number, parent, memo }, mut total) = (&self.parts, stage, 0);
                let stage = Stage { number, parent: &parent.0, memo: &mut memo.0 };
                Self::add_stage(&mut total, a, puzzle, stage, step);
                let stage = Stage { number, parent: &parent.1, memo: &mut memo.1 };
                Self::add_stage(&mut total, b, puzzle, stage, step);
                total
            }

            #[inline(always)]
            fn finish_stages(&self, puzzle: &P, children: &mut impl Children<P, Self::Memo>) {
                if self.stages() == 0 {
                    return;
                }
                if !Self::IS_GREATEST {
                    return Staged(self).finish_stages(puzzle, children);
                }
                // A part with no stages is likely the cheaper, so it goes first.
                let ((a, b), is_b_last) = (&self.parts, self.parts.1.stages() > 0);
                if !is_b_last {
                    finish_part((b, false), puzzle, children, |it| &it.1.1, |it| &mut it.1.1);
                }
                finish_part((a, !is_b_last), puzzle, children, |it| &it.0.1, |it| &mut it.0.1);
                if is_b_last {
                    finish_part((b, true), puzzle, children, |it| &it.1.1, |it| &mut it.1.1);
                }
            }

            #[inline(always)]
            fn guide(&self, estimate: Cost, memo: &Self::Memo) -> f32 {
                let ((a, b), so_far) = (&self.parts, estimate as f32);
                let so_far = Self::fold_guide(so_far, estimate, memo.0.0, |h| a.guide(h, &memo.0.1));
                Self::fold_guide(so_far, estimate, memo.1.0, |h| b.guide(h, &memo.1.1))
            }

            fn beam_widths(&self) -> BeamWidths {
                self.parts.0.beam_widths().or(self.parts.1.beam_widths())
            }

            fn is_consistent(&self) -> bool {
                self.keeps_consistency() && self.parts.0.is_consistent() && self.parts.1.is_consistent()
            }

            fn estimates_from<'a>(&'a self, puzzle: &'a P, origin: &P::State) -> Option<Estimates<'a, P>> {
                let (a, b) = &self.parts;
                self.combine_estimates::<P>([
                    (a.estimates_from(puzzle, origin), a.is_consistent()),
                    (b.estimates_from(puzzle, origin), b.is_consistent()),
                ])
            }
        }

        impl<P: Puzzle, H: Heuristic<P>, const N: usize> Heuristic<P> for $name<[H; N]> {
            type Memo = [($kept, H::Memo); N];

            #[inline(always)]
            fn estimate(&self, puzzle: &P, state: &P::State) -> (Cost, Self::Memo) {
                let mut total = 0;
                let memos = std::array::from_fn(
                    #[inline(always)]
                    |part| Self::add(&mut total, self.parts[part].estimate(puzzle, state)),
                );
                (total, memos)
            }

            #[inline(always)]
            fn update(&self, puzzle: &P, memos: &Self::Memo, step: Step<P>) -> (Cost, Self::Memo) {
                let (mut total, mut memos) = (0, memos.clone());
                for (part, memo) in self.parts.iter().zip(&mut memos) {
                    *memo = Self::add(&mut total, part.update(puzzle, &memo.1, step));
                }
                (total, memos)
            }

            #[inline(always)]
            fn update_within(
                &self,
                puzzle: &P,
                memos: &Self::Memo,
                step: Step<P>,
                slack: Slack,
            ) -> (Cost, Self::Memo) {
                let (mut total, mut memos) = (0, memos.clone());
                for (part, memo) in self.parts.iter().zip(&mut memos) {
                    let slack = Self::slack_left(slack, total);
                    *memo = Self::add(&mut total, part.update_within(puzzle, &memo.1, step, slack));
                }
                (total, memos)
            }

            #[inline(always)]
            fn prefetch(&self, puzzle: &P, memos: &Self::Memo, step: Step<P>) -> bool {
                let mut helps = false;
                for (part, (_, memo)) in self.parts.iter().zip(memos) {
                    helps |= part.prefetch(puzzle, memo, step);
                }
                helps
            }

            #[inline(always)]
            fn stages(&self) -> usize {
                let (mut has_stages, mut most) = (false, 0);
                for part in &self.parts {
                    has_stages |= part.stages() > 0;
                    most = most.max(Staged(part).stages());
                }
                if has_stages { most } else { 0 }
            }

            #[inline(always)]
            fn update_stage(&self, puzzle: &P, stage: Stage<Self::Memo>, step: Step<P>) -> Cost {
                let (number, mut total) = (stage.number, 0);
                for ((part, parent), memo) in self.parts.iter().zip(stage.parent).zip(stage.memo) {
                    Self::add_stage(&mut total, part, puzzle, Stage { number, parent, memo }, step);
                }
                total
            }

            #[inline(always)]
            fn finish_stages(&self, puzzle: &P, children: &mut impl Children<P, Self::Memo>) {
                if self.stages() == 0 {
                    return;
                }
                if !Self::IS_GREATEST {
                    return Staged(self).finish_stages(puzzle, children);
                }
                for (at, part) in self.parts.iter().enumerate() {
                    finish_part((part, at + 1 == N), puzzle, children, |it| &it[at].1, |it| &mut it[at].1);
                }
            }

            #[inline(always)]
            fn guide(&self, estimate: Cost, memos: &Self::Memo) -> f32 {
                let mut so_far = estimate as f32;
                for (part, (kept, memo)) in self.parts.iter().zip(memos) {
                    so_far = Self::fold_guide(so_far, estimate, *kept, |h| part.guide(h, memo));
                }
                so_far
            }

            combination!(consistency of like parts);
        }

        impl<P: Puzzle, H: Heuristic<P>> Heuristic<P> for $name<Vec<H>> {
            type Memo = ();

            #[inline(always)]
            fn estimate(&self, puzzle: &P, state: &P::State) -> (Cost, ()) {
                let estimates = self.parts.iter().map(|part| part.estimate(puzzle, state).0);
                (estimates.fold(0, Self::combine), ())
            }

            combination!(consistency of like parts);
        }
    };
    (consistency of like parts) => {
        fn beam_widths(&self) -> BeamWidths {
            self.parts.iter().map(H::beam_widths).fold(BeamWidths::EVEN, BeamWidths::or)
        }

        fn is_consistent(&self) -> bool {
            self.keeps_consistency() && self.parts.iter().all(H::is_consistent)
        }

        fn estimates_from<'a>(&'a self, puzzle: &'a P, origin: &P::State) -> Option<Estimates<'a, P>> {
            let of_part = |part: &'a H| (part.estimates_from(puzzle, origin), part.is_consistent());
            self.combine_estimates::<P>(self.parts.iter().map(of_part))
        }
    };
}

combination!(Max, ());
combination!(Sum, Cost);
