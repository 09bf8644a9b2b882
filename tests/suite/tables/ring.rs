//! Top-Spin with eight tokens, whose ring can be turned and mirrored.

use deepen::puzzle::{Reversible, Symmetries};
use deepen::{Cost, Puzzle};

pub type Ring = [u8; 8];
pub const SORTED: Ring = [0, 1, 2, 3, 4, 5, 6, 7];

#[derive(Clone, Copy, Default)]
pub struct TopSpin {
    /// The moves that begin on odd places cost this much more, which leaves no symmetry that is odd.
    pub surcharge: Cost,
    pub has_key: bool,
}

impl Puzzle for TopSpin {
    type State = Ring;
    type Move = u8;

    fn moves(&self, _: &Ring) -> impl IntoIterator<Item = u8> {
        0..8
    }

    fn apply(&self, ring: &Ring, first: u8) -> Ring {
        let (mut ring, first) = (*ring, usize::from(first));
        ring.swap(first, (first + 3) % 8);
        ring.swap((first + 1) % 8, (first + 2) % 8);
        ring
    }

    fn is_goal(&self, ring: &Ring) -> bool {
        *ring == SORTED
    }

    fn cost(&self, _: &Ring, first: u8) -> Cost {
        1 + self.surcharge * Cost::from(first % 2)
    }

    fn cache_key(&self) -> Option<String> {
        self.has_key.then(|| "top-spin".into())
    }
}

impl Reversible for TopSpin {
    fn goals(&self) -> impl IntoIterator<Item = Ring> {
        [SORTED]
    }

    fn predecessors(&self, ring: &Ring) -> impl IntoIterator<Item = (Ring, u8)> {
        (0..8).map(|first| (self.apply(ring, first), first))
    }
}

/// The first 8 symmetries turn the ring, and the others mirror it.
fn moved(place: u8, symmetry: usize) -> u8 {
    if symmetry < 8 { (place + symmetry as u8) % 8 } else { (symmetry as u8 - place) % 8 }
}

impl Symmetries for TopSpin {
    fn symmetries(&self) -> usize {
        16
    }

    fn image(&self, ring: &Ring, symmetry: usize) -> Ring {
        let mut image = *ring;
        for (place, &token) in (0..).zip(ring) {
            image[usize::from(moved(place, symmetry))] = moved(token, symmetry);
        }
        image
    }

    fn move_image(&self, _: &Ring, first: u8, symmetry: usize) -> u8 {
        moved(if symmetry < 8 { first } else { (first + 3) % 8 }, symmetry)
    }
}
