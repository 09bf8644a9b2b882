//! What happens in a search, node by node.

use super::rows::Round;
use crate::Cost;
use crate::search::Cut;

/// One thing that a search did, with the states and moves of its puzzle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event<S, M> {
    /// An iteration or a layer begins.
    Bound(Round),
    /// A tree begins at the start, or a backward search at a goal. That does not count as generating a node.
    Start(Node<S, M>),
    /// A node is expanded. A depth-first search then generates its children one by one, as it comes back to it.
    Expand(Node<S, M>),
    /// A node is generated, and may be [cut](Node::cut) at once.
    Generate(Node<S, M>),
    /// A node that was open is cut.
    Cut(Node<S, M>),
    /// A solution of this cost is found, cheaper than any before.
    Solution(Cost),
}

/// A state, and one path to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node<S, M> {
    pub(super) id: usize,
    pub(super) parent: Option<usize>,
    pub(super) mv: Option<M>,
    pub(super) state: S,
    pub(super) g: Cost,
    pub(super) h: Cost,
    pub(super) cut: Option<Cut>,
    pub(super) is_backward: bool,
}

impl<S, M: Copy> Node<S, M> {
    /// The node's number, counted from 0 in order of appearance. Each iteration creates new nodes.
    pub fn id(&self) -> usize {
        self.id
    }

    /// The id of the node whose expansion generated it.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// The move from its parent. For a backward node, the move from it to its parent.
    pub fn mv(&self) -> Option<M> {
        self.mv
    }

    /// Its state.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// The cost of its path.
    pub fn g(&self) -> Cost {
        self.g
    }

    /// The estimated remaining cost. It comes from the problem's heuristic, even if the engine ignores that heuristic.
    pub fn h(&self) -> Cost {
        self.h
    }

    /// Why the node is not expanded, if this event cuts it.
    pub fn cut(&self) -> Option<Cut> {
        self.cut
    }

    /// Whether the node belongs to a backward search. Its path then begins at a goal, and `h` estimates the cost to the
    /// start.
    pub fn is_backward(&self) -> bool {
        self.is_backward
    }
}
