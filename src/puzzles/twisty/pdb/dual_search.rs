//! A look-ahead that extends a solution at whichever end has fewer possible moves.
//!
//! A state and its inverse are equally far from the goal, and a first move of the inverse undoes a last move of the
//! state. So the search may switch between the two at any node (Zahavi, Felner, Holte and Schaeffer, 2006).
//!
//! The tables rule moves out, as in Tomas Rokicki's solver nxopt. If a pattern needs all the moves that are left, then
//! the last move cannot be one that leaves the pattern solved. A look-up of the inverse says the same of the first move.

use super::dual_plan::{DualPlan, FIRST, LAST, MOST_IMAGES, MOST_MOVES, MoveSet, Round};
use super::lookups::Lookup;
use crate::Cost;
use crate::heuristic::{LookAhead, Refutation};
use crate::puzzles::twisty::puzzle::Twisty;
use crate::puzzles::twisty::rules::Rules;
use crate::puzzles::twisty::state::{Move, State};

/// About this many children are looked up together, so that their cache misses overlap.
const BATCH: usize = 128;

pub(super) struct DualSearch<'a> {
    rules: &'a Rules,
    lookups: &'a [Lookup],
    plan: &'a DualPlan,
    /// The first `waiting` nodes are to be expanded. The others are kept for their memory.
    stack: Vec<Node>,
    waiting: usize,
    children: Vec<Node>,
    /// The children that no look-up has cut off yet.
    open: Vec<Child>,
    spare: State,
}

#[derive(Clone)]
struct Node {
    state: State,
    /// For each end of a solution, the moves that are possible there. The last are given as their inverses.
    possible: [MoveSet; 2],
    /// For each end, the distances of the images that bear on it.
    distances: [[u8; MOST_IMAGES]; 2],
    /// The moves that are left.
    slack: u8,
    /// Whether `state` is the inverse of what the moves so far leave to solve.
    is_inverse: bool,
}

#[derive(Clone, Copy)]
struct Child {
    place: u16,
    mv: u8,
    distance: u8,
    /// What one step of a look-up leaves for the next.
    pending: [u64; 2],
}

impl<'a> DualSearch<'a> {
    pub fn new(puzzle: &'a Twisty, lookups: &'a [Lookup], plan: &'a DualPlan) -> Self {
        let node = Node::new(puzzle.goal(), [0; 2], 0);
        Self {
            rules: puzzle.rules(),
            lookups,
            plan,
            stack: vec![node.clone()],
            waiting: 0,
            children: vec![node; BATCH + MOST_MOVES],
            open: Vec::new(),
            spare: puzzle.goal(),
        }
    }

    /// Expands nodes from the top of the stack until the batch is full, and gives their number.
    #[inline(never)]
    fn expand(&mut self) -> u64 {
        let (plan, waiting) = (self.plan, self.waiting);
        self.open.clear();
        while self.open.len() < BATCH && self.waiting > 0 {
            self.waiting -= 1;
            let parent = &mut self.stack[self.waiting];
            if let Some(inversion) = &plan.inversion
                && parent.possible[LAST].count_ones() < parent.possible[FIRST].count_ones()
            {
                inversion.invert(&parent.state, &mut self.spare);
                std::mem::swap(&mut parent.state, &mut self.spare);
                parent.possible.reverse();
                parent.distances.reverse();
                parent.is_inverse ^= true;
            }
            let ([mut moves, last], followers) =
                (parent.possible, &plan.followers[usize::from(parent.is_inverse)]);
            while moves != 0 {
                let (mv, place) = (moves.trailing_zeros() as usize, self.open.len());
                moves &= moves - 1;
                let child = &mut self.children[place];
                self.rules.apply_into(&parent.state, mv, &mut child.state);
                (child.possible, child.distances) = ([followers[mv], last], parent.distances);
                (child.slack, child.is_inverse) = (parent.slack - 1, parent.is_inverse);
                self.open.push(Child {
                    place: place as u16,
                    mv: mv as u8,
                    distance: 0,
                    pending: [0; 2],
                });
            }
        }
        (waiting - self.waiting) as u64
    }

    /// Makes one look-up for each open child, and keeps those that may still be solved in time.
    #[inline(never)]
    fn look_up(&mut self, round: &Round) {
        if round.is_inherited {
            return self.sift(round, |_, inherited| inherited);
        }
        let (children, open) = (&self.children[..], &mut self.open[..]);
        let lookup = |mv: u8| &self.lookups[usize::from(round.probe(mv).lookup)];
        let table = lookup(0).table.reader();
        for child in &mut *open {
            let keys = lookup(child.mv).keys(&children[usize::from(child.place)].state);
            child.pending = table.begin(keys);
        }
        advance(open, |pending| table.find_slots(pending));
        advance(open, |pending| table.find_row(pending));
        advance(open, |pending| table.find_entry(pending));
        for child in open {
            child.distance = table.read(child.pending);
        }
        self.sift(round, |child, _| child.distance);
    }

    /// Takes in the `distance` of each open child, which is given the one that it has from its parent.
    #[inline(always)]
    fn sift(&mut self, round: &Round, distance: impl Fn(&Child, u8) -> u8) {
        let (children, open, end) = (&mut self.children[..], &mut self.open[..], round.end % 2);
        let mut kept = 0;
        for place in 0..open.len() {
            let child = open[place];
            let (node, probe) = (&mut children[usize::from(child.place)], round.probe(child.mv));
            let own = &mut node.distances[end][usize::from(probe.image) % MOST_IMAGES];
            let distance = distance(&child, *own);
            let possible =
                node.possible[end] & !(probe.idle_moves * MoveSet::from(distance >= node.slack));
            (*own, node.possible[end]) = (distance, possible);
            // A goal needs no move.
            let (is_near, may_end) =
                (distance <= node.slack, possible | MoveSet::from(distance == 0));
            // The next child overwrites one that is cut off, which spares a branch.
            open[kept] = child;
            kept += usize::from(is_near) & usize::from(may_end != 0);
        }
        self.open.truncate(kept);
    }

    /// Cuts off more children with the small table, which knows what the others miss. Few children need it.
    #[inline(never)]
    fn look_up_small_table(&mut self) {
        let Some(first) = self.plan.first_small_lookup else { return };
        let (small, children) = (&self.lookups[first..], &self.children);
        self.open.retain(|child| {
            let Node { state, distances, slack, .. } = &children[usize::from(child.place)];
            distances.iter().any(|it| small[0].is_skipped(it))
                || small.iter().all(|it| it.table.distance(it.keys(state)) <= *slack)
        });
    }

    /// Puts the open children on the stack. False if one is the goal.
    #[inline(never)]
    fn push_open(&mut self) -> bool {
        if self.stack.len() < self.waiting + self.open.len() {
            self.stack.resize(self.waiting + self.children.len(), self.children[0].clone());
        }
        for child in &self.open {
            let node = &mut self.children[usize::from(child.place)];
            if node.distances[LAST][0] == 0 && node.state == self.rules.goal {
                return false;
            }
            if node.slack > 0 {
                std::mem::swap(node, &mut self.stack[self.waiting]);
                self.waiting += 1;
            }
        }
        true
    }
}

/// Takes all `children` through one `step` of a look-up.
#[inline(always)]
fn advance(children: &mut [Child], step: impl Fn([u64; 2]) -> [u64; 2]) {
    for child in children {
        child.pending = step(child.pending);
    }
}

impl Node {
    fn new(state: State, possible: [MoveSet; 2], slack: u8) -> Self {
        Self { state, possible, distances: [[0; MOST_IMAGES]; 2], slack, is_inverse: false }
    }
}

impl LookAhead<Twisty> for DualSearch<'_> {
    fn reach(&self) -> Cost {
        self.plan.reach
    }

    fn refute(
        &mut self,
        state: &State,
        previous: Option<Move>,
        slack: Cost,
        most_nodes: u64,
    ) -> Refutation {
        let (plan, mut result) = (self.plan, Refutation::default());
        let Some(slack) = u8::try_from(slack).ok().filter(|_| *state != self.rules.goal) else {
            return result;
        };
        let first = previous.map_or(plan.all_moves, |mv| plan.followers[0][mv.index()]);
        self.stack[0] = Node::new(state.clone(), [first, plan.all_moves], slack);
        self.waiting = usize::from(slack > 0);
        while self.waiting > 0 {
            if result.generated >= most_nodes {
                return result;
            }
            result.expanded += self.expand();
            result.generated += self.open.len() as u64;
            plan.rounds.iter().for_each(|round| self.look_up(round));
            self.look_up_small_table();
            if !self.push_open() {
                return result;
            }
        }
        Refutation { lower_bound: Cost::from(slack) + 1, ..result }
    }
}
