//! Finding redundant sequences, and compiling them into an automaton (Aho and Corasick, 1975).

use std::time::Duration;

use foldhash::HashMap;

use crate::puzzle::Composable;
use crate::setup::Setup;
use crate::{Cost, Result};

/// The sequence is redundant, or ends in one that is.
pub(super) const REJECT: u32 = u32::MAX;
/// The sequence is legal nowhere, or was not examined.
const UNKNOWN: u32 = u32::MAX - 1;
const EMPTY: usize = 0;
/// The longest sequence examined. Without this limit, a puzzle with one move could extend a sequence for ever.
const LONGEST: u32 = 64;
/// Thousands of sequences may have the same effect under different preconditions. A new one is compared with only this
/// many of the latest, which prunes less but keeps the time linear.
const MOST_RIVALS: usize = 32;

/// The sequences that are not redundant, by length and then in move order.
pub(super) struct Trie {
    letters: usize,
    nodes: Vec<Node>,
    /// For each node that was extended and each letter: the child, [`REJECT`] or [`UNKNOWN`].
    children: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    letter: u32,
    length: u32,
    /// The sequence without its first move.
    suffix: u32,
    /// Whether it begins a shortest redundant sequence, so that the automaton must remember it.
    matters: bool,
}

/// The data for comparing later sequences with this node's sequence.
struct Candidate<P: Composable> {
    sequence: P::Sequence,
    cost: Cost,
    /// The previous node with the same effect.
    same_effect: Option<u32>,
}

pub(super) fn learn<P: Composable>(puzzle: &P, effort: usize, setup: &Setup) -> Result<Trie> {
    let alphabet = puzzle.alphabet();
    let letters = alphabet.len();
    let mut trie = Trie { letters, nodes: vec![Node::default()], children: Vec::new() };
    let empty = puzzle.empty_sequence();
    let mut last_with_effect = HashMap::default();
    last_with_effect.insert(puzzle.effect(&empty), EMPTY as u32);
    let mut candidates = vec![Candidate::<P> { sequence: empty, cost: 0, same_effect: None }];

    // Vectors and maps may be half empty.
    let node_bytes = 2 * size_of::<(Node, Candidate<P>, P::Effect, u32)>();
    let mut memory = setup.memory().reserve(0)?;
    let (mut parent, mut heap_bytes) = (EMPTY, 0);
    while let Some(&Node { length, suffix, .. }) = trie.nodes.get(parent)
        && length < LONGEST
        && trie.children.len() < effort
    {
        // A child is taken to be as large as its parent until it is made.
        let each = node_bytes + puzzle.sequence_heap_bytes(&candidates[parent].sequence);
        memory.resize(trie.nodes.len() * node_bytes + heap_bytes + letters * each)?;
        // A sequence takes about a nanosecond a byte.
        setup.count(Duration::from_nanos((letters * each) as u64))?;
        for (letter, &mv) in alphabet.iter().enumerate() {
            let suffix = if parent == EMPTY { 0 } else { trie.child(suffix as usize, letter) };
            let extended =
                (suffix < UNKNOWN).then(|| puzzle.extend(&candidates[parent].sequence, mv));
            let Some(Some((sequence, cost))) = extended else {
                trie.children.push(if suffix == REJECT { REJECT } else { UNKNOWN });
                continue;
            };
            let cost = candidates[parent].cost.saturating_add(cost);
            let (id, parent) = (trie.nodes.len() as u32, parent as u32);
            let node =
                Node { parent, letter: letter as u32, length: length + 1, suffix, matters: false };

            let last = last_with_effect.entry(puzzle.effect(&sequence)).or_insert(id);
            let same_effect = Some(*last).filter(|&last| last != id);
            let rivals =
                std::iter::successors(same_effect, |&id| candidates[id as usize].same_effect);
            let is_redundant = rivals.take(MOST_RIVALS).any(|id| {
                let rival = &candidates[id as usize];
                // With free moves, length comes before move order, as it does in the trie.
                let wins_tie = || puzzle.has_free_moves() || trie.comes_before(id, node);
                (rival.cost < cost || rival.cost == cost && wins_tie())
                    && puzzle.can_replace(&rival.sequence, &sequence)
            });
            if is_redundant {
                trie.reject_child_of(parent as usize);
            } else {
                *last = id;
                heap_bytes += puzzle.sequence_heap_bytes(&sequence);
                trie.children.push(id);
                trie.nodes.push(node);
                candidates.push(Candidate { sequence, cost, same_effect });
            }
        }
        parent += 1;
    }
    Ok(trie)
}

impl Trie {
    fn child(&self, node: usize, letter: usize) -> u32 {
        self.children[node * self.letters + letter]
    }

    fn reject_child_of(&mut self, mut node: usize) {
        self.children.push(REJECT);
        while !std::mem::replace(&mut self.nodes[node].matters, true) {
            node = self.nodes[node].parent as usize;
        }
    }

    /// Whether the node `earlier` precedes `node`, which is not in the trie yet, in move order.
    fn comes_before(&self, earlier: u32, mut node: Node) -> bool {
        let earlier = self.nodes[earlier as usize];
        while node.length > earlier.length {
            node = self.nodes[node.parent as usize];
        }
        (earlier.parent, earlier.letter) < (node.parent, node.letter)
    }

    /// Builds the automaton's transition table. Its state is the longest suffix of the path whose node `matters`.
    pub(super) fn automaton(mut self) -> Vec<u32> {
        self.nodes[EMPTY].matters = true;
        let mut rows = (0..).step_by(self.letters.max(1));
        let row_of: Vec<Option<u32>> =
            self.nodes.iter().map(|node| node.matters.then(|| rows.next()).flatten()).collect();

        // In place: a node's suffix comes before it, and so is already converted.
        self.children.resize(self.children.len().max(self.letters), UNKNOWN);
        let mut transitions = Vec::new();
        for place in 0..self.children.len() {
            let (node, letter) = (place / self.letters, place % self.letters);
            let child = self.children[place];
            self.children[place] = match row_of.get(child as usize) {
                _ if child == REJECT => REJECT,
                Some(&Some(row)) => row,
                _ if node == EMPTY => 0,
                _ => self.child(self.nodes[node].suffix as usize, letter),
            };
            if self.nodes[node].matters {
                transitions.push(self.children[place]);
            }
        }
        transitions
    }
}
