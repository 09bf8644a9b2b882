//! The explored part of a state space.
//!
//! Every edge is a move that the puzzle confirmed. So a distance here is the cost of a real
//! solution: never below the true distance, and equal to it if the state
//! [is fully explored](Graph::is_fully_explored).

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::dijkstra::Dijkstra;
use super::erased::{ErasedPuzzle, MOST_PREDECESSORS};
use super::state::State;
use super::traits::Move;
use crate::limits::Reservation;
use crate::setup::Setup;
use crate::{Cost, Error, Reason, Result, UNREACHABLE};

/// A state's place in order of insertion.
pub(super) type Id = usize;

const EDGES_A_STATE: usize = 12;
const NO_EDGE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Forward,
    Backward,
}

pub(super) struct Graph<'a> {
    pub(super) puzzle: &'a ErasedPuzzle<'a>,
    pub(super) setup: &'a Setup,
    states: IndexSet<State<'a>, FixedState>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// If all moves cost 1, the search for distances need not load a state for each edge.
    has_unit_costs: bool,
    /// The search back from the goals, once [measured](Self::measure).
    distances: Dijkstra,
    /// The ids by that distance.
    nearest_first: Vec<u32>,
    heap_bytes: usize,
    reservation: Reservation,
}

struct Node {
    is_fully_explored: bool,
    /// For each direction.
    is_expanded: [bool; 2],
    /// Whether it was expanded or lies on a solution, unlike the many states of the frontier.
    is_inner: bool,
    /// The first step of its [solution](Graph::solution).
    next: Option<(Move, u32)>,
    last_edge_in: u32,
}

/// The edges into one state form a linked list.
struct Edge {
    from: u32,
    mv: Move,
    previous: u32,
}

impl<'a> Graph<'a> {
    pub(super) fn new(puzzle: &'a ErasedPuzzle<'a>, setup: &'a Setup) -> Result<Self> {
        Ok(Self {
            puzzle,
            setup,
            states: IndexSet::default(),
            nodes: Vec::new(),
            edges: Vec::new(),
            has_unit_costs: true,
            distances: Dijkstra::default(),
            nearest_first: Vec::new(),
            heap_bytes: 0,
            reservation: setup.memory().reserve(0)?,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    /// What counts against the scope: the states, or the edges if there are many to a state.
    pub(super) fn size(&self) -> usize {
        self.len().max(self.edges.len() / EDGES_A_STATE)
    }

    pub(super) fn state(&self, id: Id) -> &State<'a> {
        &self.states[id]
    }

    pub(super) fn id(&self, state: &State<'a>) -> Option<Id> {
        self.states.get_index_of(state)
    }

    /// The cost of the cheapest solution in the graph, or [`UNREACHABLE`].
    pub(super) fn distance(&self, id: Id) -> Cost {
        self.distances.cost(id)
    }

    /// Whether the graph holds all that can be reached from `id`.
    pub(super) fn is_fully_explored(&self, id: Id) -> bool {
        self.nodes[id].is_fully_explored
    }

    pub(super) fn is_expanded(&self, id: Id, direction: Direction) -> bool {
        self.nodes[id].is_expanded[direction as usize]
    }

    pub(super) fn insert(&mut self, state: State<'a>) -> Result<Id> {
        let (id, is_new) = self.states.insert_full(state);
        if is_new {
            self.heap_bytes += self.states[id].heap_bytes();
            self.nodes.push(Node {
                is_fully_explored: true,
                is_expanded: [false; 2],
                is_inner: false,
                next: None,
                last_edge_in: NO_EDGE,
            });
            if id % 1024 == 0 {
                self.reserve()?;
            }
        }
        Ok(id)
    }

    /// Vectors may be half empty, and a state takes about four words in tables and queues.
    fn reserve(&mut self) -> Result<()> {
        let nodes = self.len() * (size_of::<(State, [usize; 4])>() + size_of::<Node>());
        let vectors = nodes + size_of_val(&self.edges[..]) + self.puzzle.rules.stored_bytes();
        Ok(self.reservation.resize(2 * vectors + self.heap_bytes)?)
    }

    fn connect(&mut self, from: Id, mv: Move, to: Id) {
        let previous = std::mem::replace(&mut self.nodes[to].last_edge_in, self.edges.len() as u32);
        self.edges.push(Edge { from: from as u32, mv, previous });
        self.has_unit_costs &= self.states[from].cost(mv) == 1;
    }

    /// Adds the successors or predecessors of a state, and returns them.
    pub(super) fn expand(&mut self, id: Id, direction: Direction) -> Result<Vec<Id>> {
        self.stop_if_cancelled()?;
        let neighbours = match direction {
            Direction::Forward => self.add_successors(id),
            Direction::Backward => self.add_predecessors(id),
        }?;
        self.nodes[id].is_expanded[direction as usize] = true;
        self.nodes[id].is_inner = true;
        Ok(neighbours)
    }

    fn add_successors(&mut self, id: Id) -> Result<Vec<Id>> {
        let (moves, is_new) =
            (self.puzzle.all_moves(&self.states[id])?, !self.is_expanded(id, Direction::Forward));
        let mut children = Vec::with_capacity(moves.len());
        for mv in moves {
            let child = self.insert(self.states[id].apply(mv))?;
            if is_new {
                self.connect(id, mv, child);
            }
            children.push(child);
        }
        Ok(children)
    }

    fn add_predecessors(&mut self, id: Id) -> Result<Vec<Id>> {
        let predecessors = self.puzzle.predecessors(&self.states[id]);
        if predecessors.len() == MOST_PREDECESSORS {
            let state = self.puzzle.quote(&self.states[id]);
            return Err(Error::Unsupported(format!(
                "{state} has {MOST_PREDECESSORS} or more predecessors, too many to check"
            )));
        }
        let is_new = !self.is_expanded(id, Direction::Backward);
        let mut parents = Vec::with_capacity(predecessors.len());
        for (before, mv) in predecessors {
            let parent = self.insert(before)?;
            if is_new && !self.is_expanded(parent, Direction::Forward) {
                self.connect(parent, mv, id);
            }
            parents.push(parent);
        }
        Ok(parents)
    }

    /// Adds the states along `moves`, which are legal from `id`.
    pub(super) fn follow(&mut self, mut id: Id, moves: &[Move]) -> Result<()> {
        for &mv in moves {
            let child = self.insert(self.states[id].apply(mv))?;
            self.connect(id, mv, child);
            self.nodes[child].is_inner = true;
            id = child;
        }
        Ok(())
    }

    /// The known moves into a state, each with the state it leaves.
    pub(super) fn edges_into(&self, id: Id) -> impl Iterator<Item = (Id, Move)> {
        let edge = |index: u32| self.edges.get(index as usize);
        std::iter::successors(edge(self.nodes[id].last_edge_in), move |last| edge(last.previous))
            .map(|edge| (edge.from as Id, edge.mv))
    }

    /// Works out the distances and which states are fully explored, after the last insertion.
    pub(super) fn measure(&mut self) -> Result<()> {
        self.reserve()?;
        self.find_distances()?;
        self.mark_partly_explored();
        let ids = 0..self.len() as u32;
        self.nearest_first = ids.sorted_by_key(|&id| self.distance(id as Id)).collect();
        Ok(())
    }

    /// Searches backwards from every goal in the graph.
    fn find_distances(&mut self) -> Result<()> {
        for goal in self.states.iter().positions(State::is_goal) {
            self.distances.relax(goal, 0);
        }
        let mut edges = Vec::new();
        while let Some((id, distance)) = self.distances.pop() {
            self.stop_if_cancelled()?;
            edges.extend(self.edges_into(id));
            for (parent, mv) in edges.drain(..) {
                let cost = if self.has_unit_costs { 1 } else { self.states[parent].cost(mv) };
                let through = cost.saturating_add(distance);
                // A free move wins no tie, as it could close a cycle of steps.
                let is_tie = through == self.distance(parent) && cost > 0;
                let is_earlier = |(first, _)| self.puzzle.compare(mv, first).is_lt();
                let wins_tie = is_tie && self.nodes[parent].next.is_some_and(is_earlier);
                if wins_tie || self.distances.relax(parent, through) {
                    self.nodes[parent].next = Some((mv, id as u32));
                }
            }
        }
        Ok(())
    }

    /// Marks each state that leads to one that was not expanded.
    fn mark_partly_explored(&mut self) {
        let is_unexpanded = |&id: &Id| !self.is_expanded(id, Direction::Forward);
        let mut stack = (0..self.len()).filter(is_unexpanded).collect_vec();
        while let Some(id) = stack.pop() {
            if std::mem::replace(&mut self.nodes[id].is_fully_explored, false) {
                let parents = self.edges_into(id).map(|(parent, _)| parent);
                stack.extend(parents.filter(|&parent| self.is_fully_explored(parent)));
            }
        }
    }

    /// The first of the cheapest solutions in the graph.
    pub(super) fn solution(&self, id: Id) -> impl Iterator<Item = Move> {
        std::iter::successors(self.nodes[id].next, |&(_, id)| self.nodes[id as Id].next)
            .map(|(mv, _)| mv)
    }

    /// The states with a solution in the graph, nearest a goal first.
    pub(super) fn solved(&self) -> impl Iterator<Item = Id> + Clone {
        self.nearest_first().take_while(|&id| self.distance(id) < UNREACHABLE)
    }

    /// The states that were expanded or lie on a solution, nearest a goal first. The scope has no
    /// room to examine the moves of the others.
    pub(super) fn inner(&self) -> impl Iterator<Item = Id> + Clone {
        self.nearest_first().filter(|&id| self.nodes[id].is_inner)
    }

    fn nearest_first(&self) -> impl Iterator<Item = Id> + Clone {
        self.nearest_first.iter().map(|&id| id as Id)
    }

    /// What `test` finds at the first of `ids` where it finds anything, unless cancelled.
    pub(super) fn find_map<'s, T>(
        &'s self,
        ids: impl IntoIterator<Item = Id>,
        mut test: impl FnMut(Id, &'s State<'a>) -> Option<T>,
    ) -> Result<Option<T>> {
        for id in ids {
            self.stop_if_cancelled()?;
            if let Some(found) = test(id, &self.states[id]) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    pub(super) fn stop_if_cancelled(&self) -> Result<()> {
        if self.setup.cancel().is_cancelled() { Err(Reason::Cancelled.into()) } else { Ok(()) }
    }
}
