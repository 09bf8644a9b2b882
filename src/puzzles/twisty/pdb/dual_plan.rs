//! What the [dual search](super::dual_search) derives from a puzzle and its tables.

use itertools::Itertools;

use super::lookups::{Family, Lookups};
use crate::puzzle::Rng;
use crate::puzzles::twisty::inversion::Inversion;
use crate::puzzles::twisty::puzzle::Twisty;
use crate::puzzles::twisty::state::{Move, State};
use crate::store::sort_indirectly_by_key;
use crate::{Cost, Puzzle};

/// A bit for each move.
pub(super) type MoveSet = u64;
pub(super) const MOST_MOVES: usize = MoveSet::BITS as usize;
pub(super) const MOST_IMAGES: usize = 16;
/// The ends of a solution. Look-ups of the inverse bear on its first move, and the others on its last.
pub(super) const FIRST: usize = 0;
pub(super) const LAST: usize = 1;
/// The search's reach is chosen so that one call generates about this many nodes.
const NODES_A_CALL: f64 = 20_000.0;

pub(super) struct DualPlan {
    pub rounds: Vec<Round>,
    /// The look-ups from here on are in no round, because most states skip them.
    pub first_small_lookup: Option<usize>,
    pub all_moves: MoveSet,
    /// For each move, those that may be made next: on the start's side, and on that of its inverse.
    pub followers: [Vec<MoveSet>; 2],
    pub inversion: Option<Inversion>,
    pub reach: Cost,
}

/// One look-up for each child, all in one table. Which look-up it is depends on the child's move.
pub(super) struct Round {
    pub end: usize,
    /// Whether each move leaves the distance unchanged, so that it is inherited from the parent.
    pub is_inherited: bool,
    by_move: [Probe; MOST_MOVES],
}

impl Round {
    #[inline(always)]
    pub fn probe(&self, mv: u8) -> &Probe {
        &self.by_move[usize::from(mv) % MOST_MOVES]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub lookup: u8,
    pub image: u8,
    /// The moves that leave the pattern solved.
    pub idle_moves: MoveSet,
}

impl DualPlan {
    /// `None` if the puzzle does not suit the search.
    pub fn new(
        puzzle: &Twisty,
        lookups: &Lookups,
        estimate: &dyn Fn(&State) -> Cost,
    ) -> Option<Self> {
        let (rules, last) = (puzzle.rules(), lookups.families.last()?);
        let moves = rules.moves.len();
        if moves > MOST_MOVES || last.first_image + last.images.len() > MOST_IMAGES {
            return None;
        }
        let may_follow =
            |one: usize, next: usize| !puzzle.is_redundant(Move(one as u16), Move(next as u16));
        let followers = |may_follow: &dyn Fn(usize, usize) -> bool| {
            (0..moves).map(|one| move_set(moves, |next| may_follow(one, next))).collect_vec()
        };
        let followers = [
            followers(&may_follow),
            followers(&|one, next| may_follow(rules.inverses[next], rules.inverses[one])),
        ];
        let mut rounds = lookups.families.iter().flat_map(|it| rounds(puzzle, it)).collect_vec();
        // An inherited distance saves a look-up in its family, so that family is the cheaper one.
        sort_indirectly_by_key(&mut rounds, |round| (!round.is_inherited, round.end));
        let pairs: u32 = followers[0].iter().map(|set| set.count_ones()).sum();
        Some(Self {
            rounds,
            first_small_lookup: lookups.all.iter().position(|it| it.skipped_from.is_some()),
            all_moves: move_set(moves, |_| true),
            followers,
            inversion: Inversion::new(rules),
            reach: reach(puzzle, f64::from(pairs) / moves as f64, estimate),
        })
    }
}

fn move_set(moves: usize, is_member: impl Fn(usize) -> bool) -> MoveSet {
    (0..moves).map(|mv| MoveSet::from(is_member(mv)) << mv).sum()
}

fn rounds(puzzle: &Twisty, family: &Family) -> Vec<Round> {
    let moves = &puzzle.rules().moves;
    let probes = family.images.iter().enumerate().map(|(number, pattern)| Probe {
        lookup: (family.first_lookup + number) as u8,
        image: (family.first_image + number) as u8,
        idle_moves: move_set(moves.len(), |mv| pattern.stays_solved(&moves[mv])),
    });
    let probes = probes.collect_vec();
    let is_inherited =
        |probe: &Probe, mv: usize| family.is_inverse && probe.idle_moves >> mv & 1 == 1;
    let inherited_first = |mv: usize| {
        let (inherited, others): (Vec<Probe>, Vec<Probe>) =
            probes.iter().partition(|it| is_inherited(it, mv));
        [inherited, others].concat()
    };
    let by_move: [_; MOST_MOVES] = std::array::from_fn(inherited_first);
    let round = |number: usize| Round {
        end: if family.is_inverse { FIRST } else { LAST },
        is_inherited: (0..moves.len()).all(|mv| is_inherited(&by_move[mv][number], mv)),
        by_move: by_move.each_ref().map(|probes| probes[number]),
    };
    (0..probes.len()).map(round).collect()
}

/// The usual estimate far from the goal, plus the levels above it in which nothing is cut off.
#[expect(clippy::cast_sign_loss, reason = "both terms are positive")]
fn reach(puzzle: &Twisty, branching: f64, estimate: &dyn Fn(&State) -> Cost) -> Cost {
    const SAMPLES: usize = 16;
    const WALK: usize = 100;
    let (rules, mut rng) = (puzzle.rules(), Rng::new(0));
    let (mut state, mut sum) = (puzzle.goal(), 0);
    for _ in 0..SAMPLES {
        for _ in 0..WALK {
            state = rules.apply(&state, rng.below(rules.moves.len()));
        }
        sum += estimate(&state);
    }
    let levels = NODES_A_CALL.log(branching.max(2.0));
    ((sum as f64 / SAMPLES as f64 + levels) as Cost).min(u8::MAX.into())
}
