//! Pancake sorting: put a stack in order by flipping its top part.
//!
//! ```
//! use deepen::engine::Ida;
//! use deepen::puzzles::pancake::{Gap, Pancake};
//! use deepen::{Engine, Problem};
//!
//! let puzzle = Pancake::new(3)?;
//! let problem = Problem::new(&puzzle, puzzle.stack(&[1, 3, 2])?).with_heuristic(&Gap);
//! assert_eq!(Ida::new().search(&problem)?.solution().unwrap().moves(), [2, 3, 2]);
//! # Ok::<(), deepen::Error>(())
//! ```

pub(crate) mod entry;
mod gap;
mod notation;
mod ranks;
mod table;

use std::fmt;

pub use gap::{Gap, GapWithout};
pub(crate) use ranks::Stacks;
pub use table::Largest;

use crate::puzzle::permutation;
use crate::puzzle::{Composable, Random, Reversible, Rng};
use crate::{Cost, Error, Puzzle, Result};

const MOST_PANCAKES: usize = 64;

/// The puzzle for one height of stack. A move is the number of pancakes flipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pancake {
    height: u8,
}

/// A stack of pancakes. [`Pancake`] makes and unpacks it.
// Pancakes from the top down, as sizes from 0. Below the real ones lie larger ones in order, so
// the plate needs no special case and the goal is the same for every height.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stack([u8; MOST_PANCAKES]);

impl Stack {
    const SORTED: Self = {
        let (mut sizes, mut place) = ([0; MOST_PANCAKES], 0);
        while place < MOST_PANCAKES {
            sizes[place] = place as u8;
            place += 1;
        }
        Self(sizes)
    };

    /// The size of the pancake under the top `count`.
    #[inline(always)]
    fn under(&self, count: u8) -> u8 {
        self.0.get(usize::from(count)).copied().unwrap_or(count)
    }

    /// Flips eight pancakes at a time, by reversing the bytes of a word.
    #[inline(always)]
    fn flipped(&self, count: u8) -> Self {
        let word =
            |at: usize| u64::from_le_bytes(self.0[at..at + 8].try_into().unwrap_or_default());
        let (whole, rest) = (usize::from(count) / 8 * 8, u32::from(count) % 8);
        let mut flipped = *self;
        let mut put =
            |at: usize, word: u64| flipped.0[at..at + 8].copy_from_slice(&word.to_le_bytes());
        for at in (0..whole).step_by(8) {
            put(at, word(usize::from(count) - at - 8).swap_bytes());
        }
        if rest > 0 {
            put(
                whole,
                word(0).swap_bytes() >> (64 - 8 * rest) | word(whole) & u64::MAX << (8 * rest),
            );
        }
        flipped
    }
}

impl fmt::Debug for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unsorted = (0..MOST_PANCAKES).rfind(|&place| usize::from(self.0[place]) != place);
        let top = &self.0[..unsorted.map_or(0, |place| place + 1)];
        f.debug_list().entries(top.iter().map(|size| size + 1)).finish_non_exhaustive()
    }
}

impl Pancake {
    /// The puzzle with this many pancakes.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless there are 1 to 64.
    pub fn new(height: usize) -> Result<Self> {
        if (1..=MOST_PANCAKES).contains(&height) {
            Ok(Self { height: height as u8 })
        } else {
            Err(Error::Invalid(format!("found {height} pancakes, expected 1 to {MOST_PANCAKES}")))
        }
    }

    /// The stack with these `sizes`, top first, numbered from 1 or from 0.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless there is one of each size.
    pub fn stack(&self, sizes: &[u8]) -> Result<Stack> {
        if sizes.len() != usize::from(self.height) {
            let (found, height) = (sizes.len(), self.height);
            return Err(Error::Invalid(format!("found {found} pancakes, expected {height}")));
        }
        pile(sizes).map_err(|(_, cause)| Error::Invalid(cause))
    }

    /// The sizes in `stack`, top first, numbered from 1.
    pub fn sizes(&self, stack: &Stack) -> Vec<u8> {
        stack.0[..self.height.into()].iter().map(|size| size + 1).collect()
    }
}

fn pile(sizes: &[u8]) -> Result<Stack, (usize, String)> {
    let smallest = u8::from(!sizes.contains(&0));
    permutation::check(sizes, smallest, "pancake")?;
    let mut stack = Stack::SORTED;
    stack.0.iter_mut().zip(sizes).for_each(|(place, size)| *place = size - smallest);
    Ok(stack)
}

impl Puzzle for Pancake {
    type State = Stack;
    type Move = u8;

    #[inline(always)]
    fn moves(&self, _: &Stack) -> impl IntoIterator<Item = u8> {
        2..self.height + 1
    }

    #[inline(always)]
    fn apply(&self, stack: &Stack, count: u8) -> Stack {
        stack.flipped(count)
    }

    #[inline(always)]
    fn is_goal(&self, stack: &Stack) -> bool {
        *stack == Stack::SORTED
    }

    /// The number of gaps. [`Gap`] gives the same numbers faster.
    fn heuristic(&self, stack: &Stack) -> Cost {
        let pairs = (0..self.height).map(|place| (stack.under(place), stack.under(place + 1)));
        pairs.map(|(upper, lower)| Cost::from(upper.abs_diff(lower) > 1)).sum()
    }

    #[inline(always)]
    fn is_redundant(&self, previous: u8, next: u8) -> bool {
        previous == next
    }
}

impl Reversible for Pancake {
    fn goals(&self) -> impl IntoIterator<Item = Stack> {
        [Stack::SORTED]
    }

    #[inline(always)]
    fn predecessors(&self, stack: &Stack) -> impl IntoIterator<Item = (Stack, u8)> {
        self.moves(stack).into_iter().map(|count| (stack.flipped(count), count))
    }
}

impl Random for Pancake {
    fn random_state(&self, rng: &mut Rng) -> Stack {
        let mut stack = Stack::SORTED;
        rng.shuffle(&mut stack.0[..self.height.into()]);
        stack
    }
}

/// Every flip is always legal, so a sequence is just what it does to the sorted stack.
impl Composable for Pancake {
    type Sequence = Stack;
    type Effect = Stack;

    fn alphabet(&self) -> Vec<u8> {
        (2..=self.height).collect()
    }

    #[inline(always)]
    fn letter(&self, count: u8) -> usize {
        usize::from(count) - 2
    }

    fn empty_sequence(&self) -> Stack {
        Stack::SORTED
    }

    fn extend(&self, stack: &Stack, count: u8) -> Option<(Stack, Cost)> {
        Some((stack.flipped(count), 1))
    }

    fn effect(&self, stack: &Stack) -> Stack {
        *stack
    }

    fn can_replace(&self, _: &Stack, _: &Stack) -> bool {
        true
    }
}
