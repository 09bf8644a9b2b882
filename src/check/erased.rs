//! The puzzle under test, without its type.

use std::cmp::Ordering;
use std::rc::Rc;

use super::finding::{Finding, Kind};
use super::state::State;
use super::traits::{
    DynNotation, DynPuzzle, DynRandom, DynReversible, DynSymmetries, MOST_MOVES, Move, Reading,
    Slot,
};
use crate::notation::{self, Layout};
use crate::{Error, Result};

/// Lists of predecessors are cut off here: a move that overwrites the state has countless.
pub(super) const MOST_PREDECESSORS: usize = 1 << 17;

/// A puzzle, and each capability that was declared for it.
pub(super) struct ErasedPuzzle<'a> {
    pub(super) rules: Rc<dyn DynPuzzle + 'a>,
    pub(super) reversible: Option<Rc<dyn DynReversible + 'a>>,
    pub(super) random: Option<Rc<dyn DynRandom + 'a>>,
    pub(super) symmetries: Option<Rc<dyn DynSymmetries + 'a>>,
    pub(super) notation: Option<(Rc<dyn DynNotation + 'a>, Layout)>,
    /// Each move of the alphabet, with its letter.
    pub(super) alphabet: Option<Vec<(Move, usize)>>,
}

impl<'a> ErasedPuzzle<'a> {
    pub(super) fn new(rules: Rc<dyn DynPuzzle + 'a>) -> Self {
        Self {
            rules,
            reversible: None,
            random: None,
            symmetries: None,
            notation: None,
            alphabet: None,
        }
    }

    /// Takes over a slot that the puzzle filled.
    pub(super) fn state(&self, slot: Slot) -> State<'_> {
        State::new(&self.rules, slot)
    }

    pub(super) fn compare(&self, one: Move, other: Move) -> Ordering {
        self.rules.compare(one, other)
    }

    /// The first goals that the puzzle lists, unverified.
    pub(super) fn listed_goals(&self, most: usize) -> Vec<State<'_>> {
        let Some(reversible) = &self.reversible else { return Vec::new() };
        reversible.goals(most).into_iter().map(|slot| self.state(slot)).collect()
    }

    /// The predecessors that the puzzle lists, unverified.
    pub(super) fn listed_predecessors(&self, state: &State) -> Vec<(State<'_>, Move)> {
        let Some(reversible) = &self.reversible else { return Vec::new() };
        let listed = reversible.predecessors(state.slot(), MOST_PREDECESSORS);
        listed.into_iter().map(|(before, mv)| (self.state(before), mv)).collect()
    }

    /// The listed predecessors that the forward moves confirm, so that a wrong one causes no further finding.
    pub(super) fn predecessors(&self, state: &State) -> Vec<(State<'_>, Move)> {
        let mut listed = self.listed_predecessors(state);
        listed.retain(|(before, mv)| before.leads_to(*mv, state));
        listed
    }

    /// The moves of `state`, unless they are too many to check.
    pub(super) fn all_moves(&self, state: &State) -> Result<Vec<Move>> {
        Some(state.moves()).filter(|moves| moves.len() < MOST_MOVES).ok_or_else(|| {
            let state = self.quote(state);
            Error::Unsupported(format!("{state} has {MOST_MOVES} or more moves, too many to check"))
        })
    }

    /// `None` if no notation was declared.
    pub(super) fn read(&self, text: &str) -> Option<Result<(State<'_>, Reading)>> {
        let (notation, layout) = self.notation.as_ref()?;
        Some(notation::parse_with(layout.clone(), text, |words| {
            notation.read(words).map(|(slot, reading)| (self.state(slot), reading))
        }))
    }

    pub(super) fn write(&self, state: &State) -> String {
        match &self.notation {
            Some((notation, _)) => notation.write(state.slot()),
            None => format!("{state:?}"),
        }
    }

    pub(super) fn write_move(&self, mv: Move) -> String {
        match &self.notation {
            Some((notation, _)) => notation.write_move(mv),
            None => self.rules.debug_move(mv),
        }
    }

    /// `state` on one line, for a message.
    pub(super) fn quote(&self, state: &State) -> String {
        format!("{:?}", self.write(state))
    }

    pub(super) fn finding(
        &self,
        kind: Kind,
        message: impl Into<String>,
        state: &State,
        moves: &[Move],
    ) -> Finding {
        Finding {
            kind,
            message: message.into(),
            state: Some(self.write(state)),
            moves: moves.iter().map(|&mv| self.write_move(mv)).collect(),
        }
    }
}
