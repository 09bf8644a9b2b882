//! Estimating some children of a beam's layer together, so that their tables' cache misses overlap.
//!
//! Their states are not kept. Each step makes one again, which costs nothing if the heuristic does not read it.

use crate::heuristic::{Children, Heuristic, Stage, Step};
use crate::{Cost, Puzzle, hardware};

pub(super) const BATCH: usize = 64;

/// Some states of a block, each with its cost and memo, and the place of the first.
type Parents<'a, P, Memo> = (&'a [(&'a <P as Puzzle>::State, &'a (Cost, Memo))], usize);

pub(super) struct Siblings<'a, P: Puzzle, Memo> {
    puzzle: &'a P,
    parents: Parents<'a, P, Memo>,
    /// For each: its parent's place and its move, its cost and its memo, and its estimate.
    links: &'a [(u16, P::Move)],
    nodes: &'a mut [(Cost, Memo)],
    pub estimates: [Cost; BATCH],
    /// The first `open` of these have stages to go.
    numbers: [u8; BATCH],
    open: usize,
}

impl<'a, P: Puzzle, Memo: Clone> Siblings<'a, P, Memo> {
    /// Adds the children of `links` to `nodes`, after their update or its first stage.
    #[inline(always)]
    pub(super) fn new(
        puzzle: &'a P,
        heuristic: &impl Heuristic<P, Memo = Memo>,
        (parents, first): Parents<'a, P, Memo>,
        links: &'a [(u16, P::Move)],
        nodes: &'a mut Vec<(Cost, Memo)>,
    ) -> Self {
        links.iter().all(|&(place, mv)| {
            let (before, (_, memo)) = parents[usize::from(place) - first];
            heuristic.stages() == 0
                && heuristic.prefetch(
                    puzzle,
                    memo,
                    Step::new(before, mv, &puzzle.apply(before, mv)),
                )
        });
        let (mut estimates, done) = ([0; BATCH], nodes.len());
        nodes.extend(links.iter().zip(&mut estimates).map(move |(&(place, mv), h)| {
            let (before, (g, parent)) = parents[usize::from(place) - first];
            let (state, mut memo) = (puzzle.apply(before, mv), parent.clone());
            let step = Step::new(before, mv, &state);
            match heuristic.stages() {
                0 => (*h, memo) = heuristic.update(puzzle, parent, step),
                _ => {
                    *h = heuristic.update_stage(
                        puzzle,
                        Stage { number: 0, parent, memo: &mut memo },
                        step,
                    );
                }
            }
            (g.saturating_add(puzzle.cost(before, mv)), memo)
        }));
        let (nodes, numbers) = (&mut nodes[done..], std::array::from_fn(|number| number as u8));
        Self {
            puzzle,
            parents: (parents, first),
            links,
            nodes,
            estimates,
            numbers,
            open: links.len(),
        }
    }

    #[inline(always)]
    pub(super) fn finish(&mut self, heuristic: &impl Heuristic<P, Memo = Memo>) {
        if heuristic.stages() > 0 {
            heuristic.finish_stages(self.puzzle, self);
        }
    }
}

impl<P: Puzzle, Memo> Children<P, Memo> for Siblings<'_, P, Memo> {
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.open == 0
    }

    #[inline(always)]
    fn visit(&mut self, mut visit: impl FnMut(&mut Memo, P::Move, &P::State)) {
        self.sift(|_, memo, step| {
            visit(memo, step.mv(), step.child());
            0
        });
    }

    #[inline(always)]
    fn retain(&mut self, mut is_wanted: impl FnMut(&Memo) -> bool) {
        let nodes = &*self.nodes;
        self.open = hardware::sift(&mut self.numbers[..self.open], |number| {
            is_wanted(&nodes[usize::from(number)].1)
        });
    }

    /// A beam has no bound that would drop any.
    #[inline(always)]
    fn sift(&mut self, mut estimate: impl FnMut(&Memo, &mut Memo, Step<P>) -> Cost) {
        let Self { puzzle, parents: (parents, first), links, .. } = *self;
        for number in self.numbers[..self.open].iter().map(|&number| usize::from(number) % BATCH) {
            let (place, mv) = links[number];
            let (before, (_, parent)) = parents[usize::from(place) - first];
            let h = estimate(
                parent,
                &mut self.nodes[number].1,
                Step::new(before, mv, &puzzle.apply(before, mv)),
            );
            self.estimates[number] = self.estimates[number].max(h);
        }
    }
}
