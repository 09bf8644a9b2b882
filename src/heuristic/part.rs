//! Running the stages of one heuristic inside those of another.

use std::marker::PhantomData;

use super::estimate::{Children, Heuristic, Stage, Step};
use crate::{Cost, Puzzle};

/// A heuristic that always has stages. One that has none of its own gets two: its prefetch and its update.
pub(super) struct Staged<'a, H>(pub &'a H);

impl<P: Puzzle, H: Heuristic<P>> Heuristic<P> for Staged<'_, H> {
    type Memo = H::Memo;

    fn estimate(&self, puzzle: &P, state: &P::State) -> (Cost, H::Memo) {
        self.0.estimate(puzzle, state)
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        match self.0.stages() {
            0 => 2,
            own => own,
        }
    }

    /// A stage past the last does nothing, so that parts with few stages can run beside parts with many.
    #[inline(always)]
    fn update_stage(&self, puzzle: &P, stage: Stage<H::Memo>, step: Step<P>) -> Cost {
        match (self.0.stages(), stage.number) {
            (0, 0) => {
                self.0.prefetch(puzzle, stage.parent, step);
                0
            }
            (0, 1) => {
                let estimate;
                (estimate, *stage.memo) = self.0.update(puzzle, stage.parent, step);
                estimate
            }
            (own, number) if number < own => self.0.update_stage(puzzle, stage, step),
            _ => 0,
        }
    }
}

/// Takes `children` through the later stages of `part`, whose memo `get` and `get_mut` find in the whole one.
///
/// Only the last part may use its own `finish_stages`: that can [finish](Children::retain) a child early, and
/// the parts after it would then never see the child.
#[inline(always)]
pub(super) fn finish_part<P: Puzzle, H: Heuristic<P>, Whole>(
    (part, is_last): (&H, bool),
    puzzle: &P,
    children: &mut impl Children<P, Whole>,
    get: impl Fn(&Whole) -> &H::Memo,
    get_mut: impl Fn(&mut Whole) -> &mut H::Memo,
) {
    let children = &mut PartOf { children, get, get_mut, whole: PhantomData };
    if is_last && part.stages() > 0 {
        part.finish_stages(puzzle, children);
    } else {
        Staged(part).finish_stages(puzzle, children);
    }
}

/// A batch of children as one part sees it.
struct PartOf<'a, C, Whole, Get, GetMut> {
    children: &'a mut C,
    get: Get,
    get_mut: GetMut,
    whole: PhantomData<Whole>,
}

impl<P, C, Whole, Memo, Get, GetMut> Children<P, Memo> for PartOf<'_, C, Whole, Get, GetMut>
where
    P: Puzzle,
    C: Children<P, Whole>,
    Get: Fn(&Whole) -> &Memo,
    GetMut: Fn(&mut Whole) -> &mut Memo,
{
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.children.is_empty()
    }

    #[inline(always)]
    fn visit(&mut self, mut visit: impl FnMut(&mut Memo, P::Move, &P::State)) {
        self.children.visit(|memo, mv, state| visit((self.get_mut)(memo), mv, state));
    }

    #[inline(always)]
    fn retain(&mut self, mut is_wanted: impl FnMut(&Memo) -> bool) {
        self.children.retain(|memo| is_wanted((self.get)(memo)));
    }

    #[inline(always)]
    fn sift(&mut self, mut estimate: impl FnMut(&Memo, &mut Memo, Step<P>) -> Cost) {
        self.children.sift(
            #[inline(always)]
            |parent, memo, step| estimate((self.get)(parent), (self.get_mut)(memo), step),
        );
    }
}
