//! The other states that are as far from a goal as a given one: its images under symmetries, and their inverses.

use foldhash::HashSet;
use foldhash::quality::FixedState;
use itertools::Itertools;
use std::hash::BuildHasher;

use super::group::PieceMove;
use super::model::Pieces;
use crate::puzzle::permutation;

const MOST_SYMMETRIES: usize = 64;
/// The search for symmetries takes about so many steps at most, which is some milliseconds.
const EFFORT: usize = 1 << 21;

/// A way to look at a state that keeps its distance to the goals.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct View {
    /// Where each cell goes.
    pub cells: Vec<u8>,
    /// For each piece, the piece that is renamed to it.
    pub sources: Vec<u8>,
    pub is_inverse: bool,
}

impl View {
    /// The state as it is.
    pub(super) fn identity(pieces: &Pieces) -> Self {
        let numbers = |count: usize| (0..count as u8).collect();
        let (cells, sources) = (numbers(pieces.rules.cells), numbers(pieces.values.len()));
        Self { cells, sources, is_inverse: false }
    }

    /// The identity, and then all others that a bounded search finds.
    pub(super) fn all(pieces: &Pieces) -> Vec<Self> {
        let inverses = [false, true].into_iter().take(1 + usize::from(pieces.has_inverses()));
        let views = symmetries(pieces).into_iter().cartesian_product(inverses);
        views.map(|(view, is_inverse)| Self { is_inverse, ..view }).collect()
    }

    /// The pieces of the state that the table of `group` sees in this view, and whether it sees their inverse.
    pub(super) fn seen(&self, group: &[u8]) -> (Vec<u8>, bool) {
        let pieces = group.iter().map(|&piece| self.sources[usize::from(piece)]);
        (pieces.sorted_unstable().collect(), self.is_inverse)
    }
}

/// The permutations of the cells that map moves to moves, each with every renaming of the pieces that then maps
/// goals to goals.
fn symmetries(pieces: &Pieces) -> Vec<View> {
    let (cells, moves) = (pieces.rules.cells, &pieces.rules.moves);
    let known_moves: HashSet<_> = moves.iter().map(|mv| (&mv.targets[..], mv.blank)).collect();
    let goals: HashSet<_> = pieces.goals.iter().collect();
    let mut found = vec![View::identity(pieces)];
    permutation::automorphisms(&relations(moves, cells), EFFORT, |images, mut effort| {
        let image = |cell: u8| images[usize::from(cell)];
        let has_image = |mv: &PieceMove| {
            let mut targets = vec![0; cells];
            for (&cell, &target) in images.iter().zip(&mv.targets) {
                targets[usize::from(cell)] = image(target);
            }
            known_moves.contains(&(&targets[..], mv.blank.map(image)))
        };
        effort = effort.saturating_sub(moves.len() * cells);
        if !moves.iter().all(has_image) {
            return effort;
        }
        for goal in &pieces.goals {
            effort = effort.saturating_sub(cells);
            let source = |&home: &u8| pieces.goals[0].iter().position(|&own| image(own) == home);
            let sources = goal.iter().map(|home| source(home).map(|piece| piece as u8));
            let Some(sources) = sources.collect::<Option<Vec<_>>>() else { continue };
            let keeps_blank = sources.get(pieces.count).is_none_or(|&it| it == pieces.count as u8);
            let maps_to_goal = |goal: &Vec<u8>| {
                goals
                    .contains(&sources.iter().map(|&it| image(goal[usize::from(it)])).collect_vec())
            };
            effort = effort.saturating_sub(goals.len() * cells);
            if keeps_blank && pieces.goals.iter().all(maps_to_goal) {
                let view = View { cells: images.to_vec(), sources, is_inverse: false };
                found.extend(Some(view).filter(|view| !found.contains(view)));
            }
            if effort == 0 || found.len() == MOST_SYMMETRIES {
                return 0;
            }
        }
        effort
    });
    found
}

/// For each pair of cells, a hash of what the moves do with the two. Every symmetry preserves it.
fn relations(moves: &[PieceMove], cells: usize) -> Vec<Vec<u64>> {
    let mut relations = vec![vec![0_u64; cells]; cells];
    for mv in moves {
        let target = |cell: u8| mv.targets[usize::from(cell)];
        let role = |cell: u8| (mv.blank == Some(cell), target(cell) == cell);
        let involved = (0..cells as u8).filter(|&cell| role(cell) != (false, true)).collect_vec();
        for (&a, &b) in involved.iter().cartesian_product(&involved) {
            let hash =
                FixedState::default().hash_one((involved.len(), role(a), role(b), target(a) == b));
            let relation = &mut relations[usize::from(a)][usize::from(b)];
            *relation = relation.wrapping_add(hash);
        }
    }
    relations
}
