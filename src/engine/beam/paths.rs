//! The paths to the states of a beam.

use crate::Reason;
use crate::limits::{Budget, push};

/// Dead branches are cut after this many layers.
const LAYERS_BETWEEN_CUTS: usize = 8;

/// For each state of each layer: its parent's number in the layer before, and the move from there.
///
/// The paths to one layer soon merge on their way back. So with the dead branches cut, all layers together
/// take the memory of a few dozen. They share one list, as getting fresh pages for each would be slow.
pub(super) struct Paths<M> {
    links: Vec<(u32, M)>,
    /// Where each layer begins.
    starts: Vec<usize>,
}

impl<M: Copy> Paths<M> {
    pub(crate) fn new() -> Self {
        Self { links: Vec::new(), starts: Vec::new() }
    }

    pub(crate) fn depth(&self) -> usize {
        self.starts.len()
    }

    /// Adds a `layer` of so many `states`, whose parents are in ascending order.
    pub(crate) fn push(
        &mut self,
        states: usize,
        layer: impl Iterator<Item = (u32, M)>,
        budget: &mut dyn Budget,
    ) -> Result<(), Reason> {
        let (len, capacity) = (self.links.len(), self.links.capacity());
        if len + states > capacity {
            let wanted = len + states + len / 8;
            budget.reserve((wanted - capacity) * size_of::<(u32, M)>())?;
            self.links.try_reserve_exact(wanted - len).map_err(|_| Reason::Memory)?;
        }
        push(&mut self.starts, len, budget)?;
        self.links.extend(layer);
        if self.depth().is_multiple_of(LAYERS_BETWEEN_CUTS) {
            self.cut();
        }
        Ok(())
    }

    /// The moves to the state with this `number` in the last layer, and then `last`.
    pub(crate) fn path(&self, mut number: usize, last: M) -> Vec<M> {
        let mut moves = vec![last];
        for start in self.starts.iter().rev() {
            let (parent, mv) = self.links[start + number];
            moves.push(mv);
            number = parent as usize;
        }
        moves.reverse();
        moves
    }

    fn cut(&mut self) {
        let mut depth = self.depth() - 1;
        // The states that stay in each layer, from the last back.
        let mut lengths = vec![self.links.len() - self.starts[depth]];
        while depth > 0 {
            let (parents, children) = self.links.split_at_mut(self.starts[depth]);
            let parents = &mut parents[self.starts[depth - 1]..];
            let (mut kept, mut last) = (0, u32::MAX);
            for (parent, _) in &mut children[..lengths[lengths.len() - 1]] {
                kept += usize::from(std::mem::replace(&mut last, *parent) != *parent);
                parents[kept - 1] = parents[*parent as usize];
                *parent = kept as u32 - 1;
            }
            if kept == parents.len() && lengths.len() > LAYERS_BETWEEN_CUTS {
                break;
            }
            lengths.push(kept);
            depth -= 1;
        }
        let mut end = self.starts[depth];
        for (start, &length) in self.starts[depth..].iter_mut().zip(lengths.iter().rev()) {
            self.links.copy_within(*start..*start + length, end);
            (*start, end) = (end, end + length);
        }
        self.links.truncate(end);
    }
}
