//! Sets of slots, the pieces in them, and the points that moves permute.

use std::ops::Range;

use super::{MAX_POINTS, MAX_SET_POINTS};
use crate::notation::text::quote;

/// Slots whose pieces have one number of orientations.
#[derive(Clone, Debug)]
pub(super) struct Set {
    pub name: String,
    /// Among the slots of all sets.
    pub slots: Range<usize>,
    pub orientations: usize,
}

/// What a definition or an instance says of one slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    /// Identical pieces have the same.
    pub label: u16,
    pub twist: usize,
    /// Twists count modulo this, which divides the number of orientations.
    pub period: usize,
}

/// The sets of a puzzle, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Sets(Vec<Set>);

impl Set {
    /// Distinct pieces in order, none of them twisted.
    pub fn distinct_pieces(&self) -> impl Iterator<Item = Piece> + use<> {
        let period = self.orientations;
        (0..self.slots.len() as u16).map(move |label| Piece { label, twist: 0, period })
    }

    /// Refuses a row that has not one number for each slot.
    pub fn check_length(&self, length: usize) -> Result<(), String> {
        let (name, slots) = (&self.name, self.slots.len());
        if length == slots {
            return Ok(());
        }
        Err(format!("found {length} numbers, and the set {name} has {slots} slots"))
    }

    pub fn check_twist(&self, twist: usize) -> Result<usize, String> {
        let (name, most) = (&self.name, self.orientations - 1);
        if twist <= most {
            return Ok(twist);
        }
        Err(format!("found the orientation {twist}, and those of {name} are 0 to {most}"))
    }

    /// The place within the set of the slot with this `number`, where they count from `first`.
    pub fn place(&self, number: usize, first: usize) -> Result<usize, String> {
        let (name, last) = (&self.name, first + self.slots.len() - 1);
        let place = number.checked_sub(first).filter(|_| number <= last);
        place.ok_or_else(|| format!("found the slot {number}, and {name} has {first} to {last}"))
    }

    /// The places of the slots with these `numbers`, none of which may come twice.
    pub fn places(&self, numbers: &[usize], first: usize) -> Result<Vec<usize>, String> {
        let mut is_taken = vec![false; self.slots.len()];
        let place = |&number| {
            let place = self.place(number, first)?;
            if std::mem::replace(&mut is_taken[place], true) {
                return Err(format!("found the slot {number} of {} twice in one move", self.name));
            }
            Ok(place)
        };
        numbers.iter().map(place).collect()
    }
}

impl Sets {
    pub fn add(&mut self, name: &str, slots: usize, orientations: usize) -> Result<&Set, String> {
        let (found, points) = (quote(name), slots.saturating_mul(orientations));
        if self.0.iter().any(|set| set.name == name) {
            return Err(format!("found a second set called {found}"));
        }
        if points == 0 {
            return Err(format!("the set {found} needs at least 1 slot and 1 orientation"));
        }
        if points > MAX_SET_POINTS {
            return Err(format!(
                "the set {found} has {slots} slots times {orientations} orientations, and the \
                 limit is {MAX_SET_POINTS}"
            ));
        }
        let earlier: usize = self.iter().map(|set| set.slots.len() * set.orientations).sum();
        if earlier + points > MAX_POINTS {
            return Err(format!(
                "with the set {found}, slots times orientations come to over {MAX_POINTS}, the limit"
            ));
        }
        let slots = self.slots()..self.slots() + slots;
        Ok(self.0.push_mut(Set { name: name.into(), slots, orientations }))
    }

    pub fn named(&self, name: &str) -> Result<&Set, String> {
        self.iter().find(|set| set.name == name).ok_or_else(|| {
            let names = super::listed(self.iter().map(|set| set.name.as_str()));
            format!("found {}, which is no set; the sets are {names}", quote(name))
        })
    }

    /// The same sets, but the one with this `name` has this many `orientations`.
    pub fn with_orientations(&self, name: &str, orientations: usize) -> Self {
        let mut sets = self.clone();
        sets.0
            .iter_mut()
            .filter(|set| set.name == name)
            .for_each(|set| set.orientations = orientations);
        sets
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Set> {
        self.0.iter()
    }

    /// The number of slots in all sets.
    pub fn slots(&self) -> usize {
        self.0.last().map_or(0, |set| set.slots.end)
    }

    /// The number of the set that has `slot`.
    pub fn number_of(&self, slot: usize) -> usize {
        self.0.partition_point(|set| set.slots.end <= slot)
    }

    pub fn of(&self, slot: usize) -> &Set {
        &self.0[self.number_of(slot)]
    }
}

/// A slot has a point for each orientation, as a cubie has stickers. A move is then just a permutation of
/// points, and so is a symmetry.
#[derive(Debug, Hash)]
pub(super) struct Points {
    /// For each slot, its first point; and then the number of points.
    firsts: Vec<usize>,
    slots: Vec<usize>,
}

impl Points {
    pub fn new(sets: &Sets) -> Self {
        let (mut firsts, mut slots) = (vec![0], Vec::new());
        for set in sets.iter() {
            for slot in set.slots.clone() {
                slots.resize(slots.len() + set.orientations, slot);
                firsts.push(slots.len());
            }
        }
        Self { firsts, slots }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn of(&self, slot: usize) -> Range<usize> {
        self.firsts[slot]..self.firsts[slot + 1]
    }

    #[inline]
    pub fn slot(&self, point: usize) -> usize {
        self.slots[point]
    }

    /// Its place among the points of its slot.
    #[inline]
    pub fn facet(&self, point: usize) -> usize {
        point - self.firsts[self.slots[point]]
    }

    /// The point `steps` further round its slot, which has at least that many.
    #[inline]
    pub fn turned(&self, point: usize, steps: usize) -> usize {
        let own = self.of(self.slots[point]);
        if point + steps < own.end { point + steps } else { point + steps - own.len() }
    }

    /// If `point` shows the point `shown`, its slot and what the first point of that shows.
    #[inline]
    pub fn at_first(&self, point: usize, shown: usize) -> (usize, usize) {
        let slot = self.slots[point];
        (slot, self.turned(shown, self.firsts[slot + 1] - point))
    }
}
