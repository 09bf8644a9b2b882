//! A cost for each stored state.

use crate::limits::{Budget, push};
use crate::{Cost, Reason, UNREACHABLE, hardware};

/// Costs take two bytes each until one needs more. In most puzzles a cost counts moves, and two bytes are enough.
pub(super) enum CostList {
    /// Each cost plus one, so that 0 is for [`UNREACHABLE`].
    Narrow(Vec<u16>),
    Wide(Vec<Cost>),
}

impl CostList {
    pub(super) fn new() -> Self {
        Self::Narrow(Vec::new())
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Narrow(costs) => costs.len(),
            Self::Wide(costs) => costs.len(),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Cost {
        match self {
            Self::Narrow(costs) => widened(costs[index]),
            Self::Wide(costs) => costs[index],
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, index: usize) {
        match self {
            Self::Narrow(costs) => hardware::prefetch(costs, index),
            Self::Wide(costs) => hardware::prefetch(costs, index),
        }
    }

    /// Appends a cost of [`UNREACHABLE`].
    #[inline(always)]
    pub(super) fn push(&mut self, budget: &mut dyn Budget) -> Result<(), Reason> {
        match self {
            Self::Narrow(costs) => push(costs, 0, budget),
            Self::Wide(costs) => push(costs, UNREACHABLE, budget),
        }
    }

    #[inline(always)]
    pub(super) fn set(
        &mut self,
        index: usize,
        cost: Cost,
        budget: &mut dyn Budget,
    ) -> Result<(), Reason> {
        match (&mut *self, u16::try_from(cost.wrapping_add(1))) {
            (Self::Narrow(costs), Ok(narrow)) => costs[index] = narrow,
            (Self::Narrow(_), Err(_)) => return self.widen_and_set(index, cost, budget),
            (Self::Wide(costs), _) => costs[index] = cost,
        }
        Ok(())
    }

    #[cold]
    fn widen_and_set(
        &mut self,
        index: usize,
        cost: Cost,
        budget: &mut dyn Budget,
    ) -> Result<(), Reason> {
        if let Self::Narrow(narrow) = self {
            budget.reserve(narrow.len() * size_of::<Cost>())?;
            let mut wide = hardware::zeroed(narrow.len())?;
            wide.iter_mut().zip(&*narrow).for_each(|(wide, &narrow)| *wide = widened(narrow));
            wide[index] = cost;
            budget.release(narrow.capacity() * size_of::<u16>());
            *self = Self::Wide(wide);
        }
        Ok(())
    }
}

#[inline(always)]
fn widened(narrow: u16) -> Cost {
    Cost::from(narrow).wrapping_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::{Account, Cancel, Memory};

    #[test]
    fn costs_outlast_the_change_of_width() {
        let (memory, cancel) = (Memory::new(1 << 20), Cancel::new());
        let (budget, mut list) = (&mut Account::new(&memory, &cancel), CostList::new());
        let costs = [0, UNREACHABLE, 65_534, 65_535, 7, UNREACHABLE - 1];
        for (index, cost) in costs.into_iter().enumerate() {
            list.push(budget).unwrap();
            assert_eq!(list.get(index), UNREACHABLE);
            list.set(index, cost, budget).unwrap();
            assert!((0..=index).all(|index| list.get(index) == costs[index]));
            assert_eq!(matches!(list, CostList::Narrow(_)), index < 3);
        }
    }
}
