//! Counting a puzzle's states by distance, in the fastest way that it allows.

use itertools::Itertools;
use smallvec::SmallVec;

use super::chain::Level;
use super::colouring::Colouring;
use super::group::Group;
use super::hashing::Hashing;
use super::key::enumerate;
use super::permutation::Permutation;
use super::puzzle::Twisty;
use super::state::State;
use crate::explore::{Exploration, Layer};
use crate::heuristic::Abstraction;
use crate::heuristic::product::{Coordinate, Pairs};
use crate::{Cost, Error, Reason, Result};

/// The most entries in the move table of a coordinate.
const LARGEST_COORDINATE: f64 = 3e7;

impl Twisty {
    /// Counts the states at each distance from the goal, and gives each layer to `visit`.
    ///
    /// It takes two bits a state if they fit and nothing is forbidden. Otherwise it stores one state of each
    /// symmetry class.
    ///
    /// # Errors
    /// As for [`Exploration::states`].
    pub fn explore(
        &self,
        how: Exploration,
        mut visit: impl FnMut(Layer) -> Result<()>,
    ) -> Result<()> {
        self.count_layers(how, &mut visit)
    }

    fn count_layers(
        &self,
        how: Exploration,
        visit: &mut dyn FnMut(Layer) -> Result<()>,
    ) -> Result<()> {
        if self.rules().forbidden.is_empty() {
            let states = self.states();
            if states.is_none_or(|states| how.has_room(states)) {
                match self.pairs(how) {
                    Ok(Some(pairs)) if how.has_room(pairs.size() as f64) => {
                        return how.patterns(&pairs, visit);
                    }
                    Ok(_) | Err(Error::Stopped(Reason::Memory)) => {}
                    Err(error) => return Err(error),
                }
                if states.is_some() {
                    return how.patterns(&Elements::new(self, self.distinct_group()), visit);
                }
            }
        }
        how.classes(self, |state| self.least_image(state), visit)
    }

    /// The states as pairs of two coordinates, which is some ten times as fast as [`Elements`].
    fn pairs(&self, how: Exploration) -> Result<Option<Pairs>> {
        let (rules, goal) = (self.rules(), Colouring::goal(self.rules()));
        let ln_most = (LARGEST_COORDINATE / rules.moves.len() as f64).ln();
        // The count of all patterns is too high where moves reach few of them.
        let ln_size = |half: &Colouring| half.ln_size(rules);
        if ln_size(&goal) > 4.0 * ln_most {
            return Ok(None);
        }
        let larger = |halves: &[Colouring; 2]| ln_size(&halves[0]).max(ln_size(&halves[1]));
        let halves = goal.halves(rules).min_by(|a, b| larger(a).total_cmp(&larger(b)));
        let Some([first, second]) = halves.filter(|halves| larger(halves) <= ln_most) else {
            return Ok(None);
        };
        let [first, second] = [first, second].map(|it| {
            enumerate(rules, &it, &self.symmetry_group()[..1], Hashing::FIRST, how.setup())
        });
        let (Some(first), Some(second)) = (first?, second?) else { return Ok(None) };
        Pairs::new(self.0.name.clone(), [first, second], how.setup()).map(Some)
    }

    /// The least of the images of `state`, and how many different ones it has.
    fn least_image(&self, state: &State) -> (State, u64) {
        let (rules, symmetries, mut least) = (self.rules(), self.symmetry_group(), state.clone());
        let mut tied: SmallVec<[_; Coordinate::MAX_SYMMETRIES]> =
            symmetries.iter().map(|it| (0, it)).collect();
        for (slot, value) in least.values_mut()[..rules.sets.slots()].iter_mut().enumerate() {
            tied.iter_mut()
                .for_each(|(value, symmetry)| *value = symmetry.value(rules, state, slot));
            *value = tied.iter().map(|it| it.0).min().unwrap_or(0);
            tied.retain(|it| it.0 == *value);
        }
        (least, (symmetries.len() / tied.len()) as u64)
    }
}

/// The elements of a group, ranked by their coset at each level of its chain.
///
/// A pattern is where an element takes the base points. Moves act on that from the other side than on states,
/// which gives the same counts.
struct Elements<'a> {
    name: &'a str,
    levels: &'a [Level],
    /// For each level, the inverses of its [`returns`](Level::returns).
    departures: Vec<Vec<Permutation>>,
    moves: Vec<Permutation>,
}

impl<'a> Elements<'a> {
    fn new(puzzle: &'a Twisty, group: &'a Group) -> Self {
        let levels = &group.chain.levels;
        let departures =
            levels.iter().map(|it| it.returns.iter().map(Permutation::inverse).collect());
        let moves = puzzle.rules().moves.iter().map(|mv| group.element(mv)).collect_vec();
        Self { name: &puzzle.0.name, levels, departures: departures.collect(), moves }
    }
}

impl Abstraction for Elements<'_> {
    type Pattern = SmallVec<[u16; 32]>;

    fn key(&self) -> String {
        self.name.into()
    }

    fn size(&self) -> usize {
        self.levels.iter().map(|level| level.orbit.len()).product()
    }

    fn rank(&self, images: &Self::Pattern) -> usize {
        let mut images = images.clone();
        self.levels.iter().enumerate().fold(0, |rank, (number, level)| {
            let place = level.place(images[number].into()).expect("it is an element");
            move_all(&mut images[number + 1..], &level.returns[place]);
            rank * level.orbit.len() + place
        })
    }

    fn unrank(&self, mut rank: usize) -> Self::Pattern {
        let mut images: Self::Pattern =
            self.levels.iter().map(|level| level.orbit[0] as u16).collect();
        for (number, departures) in self.departures.iter().enumerate().rev() {
            move_all(&mut images[number..], &departures[rank % departures.len()]);
            rank /= departures.len();
        }
        images
    }

    fn goals(&self) -> impl IntoIterator<Item = Self::Pattern> {
        [self.unrank(0)]
    }

    fn predecessors(&self, images: &Self::Pattern, mut visit: impl FnMut(Self::Pattern, Cost)) {
        for mv in &self.moves {
            let mut moved = images.clone();
            move_all(&mut moved, mv);
            visit(moved, 1);
        }
    }

    fn is_undirected(&self) -> bool {
        true
    }
}

fn move_all(points: &mut [u16], by: &Permutation) {
    for point in points {
        *point = by.of((*point).into()) as u16;
    }
}
