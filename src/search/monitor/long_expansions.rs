//! Keeping to the limits within one expansion, as a state may have billions of moves.

use super::Monitor;
use crate::Reason;

/// The limits are checked after each this many moves of one state.
pub(crate) const MOVES_BETWEEN_CHECKS: usize = 1 << 10;

/// Whether a state can have very many moves of this type. They all differ, so two bytes allow for only 65,536.
/// The compiler drops the checks from the loops of such puzzles.
pub(crate) const fn may_be_many<Move>() -> bool {
    size_of::<Move>() > 2
}

/// Whether the limits are to be checked once so many moves of one state are `done`.
#[inline(always)]
pub(crate) fn is_check_due<Move>(done: usize) -> bool {
    may_be_many::<Move>() && done.is_multiple_of(MOVES_BETWEEN_CHECKS) && done > 0
}

impl Monitor<'_> {
    /// Checks the limits within an expansion, and never pauses. If a limit ends the expansion, the nodes
    /// that were `uncounted` until now are counted.
    #[cold]
    pub(crate) fn check_within_expansion(&mut self, uncounted: usize) -> Result<(), Reason> {
        self.join_counts();
        self.generate(uncounted as u64);
        self.enforce_limits()?;
        self.count.generated -= uncounted as u64;
        Ok(())
    }

    /// Asks for the memory of the `items` that may be pushed before the next such check.
    #[cold]
    pub(crate) fn reserve_until_check<T>(&mut self, items: &mut Vec<T>) -> Result<(), Reason> {
        if items.capacity() - items.len() < MOVES_BETWEEN_CHECKS {
            let extra = MOVES_BETWEEN_CHECKS.max(items.len() / 4);
            self.reserve((items.len() + extra - items.capacity()) * size_of::<T>())?;
            items.try_reserve_exact(extra).map_err(|_| Reason::Memory)?;
        }
        Ok(())
    }
}
