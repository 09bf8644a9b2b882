//! Optional abilities of a puzzle, one trait each.

use std::hash::Hash;

use super::{Cost, Puzzle, Rng};

/// A puzzle that can be searched backwards from its goals. Its moves need not have inverses.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be searched backwards: it is not `Reversible`",
    note = "write `impl deepen::puzzle::Reversible for {Self}` with the methods `goals` and `predecessors`"
)]
pub trait Reversible: Puzzle {
    /// Every goal state.
    fn goals(&self) -> impl IntoIterator<Item = Self::State>;

    /// Every pair `(before, mv)` such that `mv` is legal in `before` and leads to `state`.
    fn predecessors(
        &self,
        state: &Self::State,
    ) -> impl IntoIterator<Item = (Self::State, Self::Move)>;
}

/// A puzzle that can generate random instances.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot draw instances: it is not `Random`",
    note = "write `impl deepen::puzzle::Random for {Self}` with the method `random_state`",
    note = "a `Reversible` puzzle can do without: its instances are walks back from a goal"
)]
pub trait Random: Puzzle {
    /// A solvable state, which depends on `rng` alone.
    fn random_state(&self, rng: &mut Rng) -> Self::State;
}

/// A puzzle with symmetries: ways to relabel its states that take goals to goals, and moves to moves of
/// the same cost. All images of a state are then equally far from a goal.
#[diagnostic::on_unimplemented(
    message = "`{Self}` states no `Symmetries`",
    note = "write `impl deepen::puzzle::Symmetries for {Self}` with the methods `symmetries`, `image` and `move_image`"
)]
pub trait Symmetries: Puzzle {
    /// The number of symmetries. They are numbered from 0, which is the identity.
    fn symmetries(&self) -> usize;

    /// The image of `state` under `symmetry`.
    fn image(&self, state: &Self::State, symmetry: usize) -> Self::State;

    /// The move that does to the image of `state` what `mv` does to `state`.
    fn move_image(&self, state: &Self::State, mv: Self::Move, symmetry: usize) -> Self::Move;
}

/// A puzzle that can state the precondition and effect of a move sequence for all states at once.
///
/// Learned move pruning proves sequences redundant from these statements and never samples states,
/// so it is as sound as they are.
#[diagnostic::on_unimplemented(
    message = "no pruning can be learned for `{Self}`: it is not `Composable`",
    note = "write `impl deepen::puzzle::Composable for {Self}`, or prune by hand in `Puzzle::is_redundant`"
)]
pub trait Composable: Puzzle {
    /// A description of a move sequence: the states in which it is legal, and its effect on them.
    type Sequence: Clone;

    /// A key that groups sequences: only those with equal effects are compared.
    type Effect: Eq + Hash;

    /// Every move that is legal in some state, in ascending order.
    fn alphabet(&self) -> Vec<Self::Move>;

    /// The index of `mv` in the [`alphabet`](Self::alphabet). Called for every node, so keep it cheap.
    fn letter(&self, mv: Self::Move) -> usize;

    /// The sequence of no moves.
    fn empty_sequence(&self) -> Self::Sequence;

    /// Returns `sequence` followed by `mv`, and the cost of `mv`, which must be the same in every state where the
    /// result is legal. Returns `None` if the result is legal in no state or is too long to describe. Such a sequence
    /// is never pruned.
    fn extend(&self, sequence: &Self::Sequence, mv: Self::Move) -> Option<(Self::Sequence, Cost)>;

    /// What `sequence` does.
    fn effect(&self, sequence: &Self::Sequence) -> Self::Effect;

    /// Whether `substitute` is legal wherever `original` is, and leads to the same state there.
    /// Asked only of sequences with equal [`effect`](Self::effect)s.
    fn can_replace(&self, substitute: &Self::Sequence, original: &Self::Sequence) -> bool;

    /// The heap memory that `sequence` owns, so that the memory limit counts it during learning.
    fn sequence_heap_bytes(&self, _sequence: &Self::Sequence) -> usize {
        0
    }

    /// A key that identifies this puzzle's moves, so that pruning is learned once for all puzzles of the same type and
    /// key. Such puzzles must agree in every other method of this trait. Provide a key if each instance has its own
    /// puzzle but the moves are the same, as when only the goals differ.
    fn moves_key(&self) -> Option<String> {
        None
    }
}
