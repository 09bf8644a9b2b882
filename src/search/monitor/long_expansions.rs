//! Keeping to the limits within one expansion, as a state may have billions of moves.

use super::Monitor;
use crate::Reason;

/// The number of moves of one state between checks of the limits.
pub(crate) const MOVES_BETWEEN_CHECKS: usize = 1 << 10;

/// Whether a state can have very many moves of this type. A state's moves are distinct, so a two-byte type allows at
/// most 65,536. For such small types, the compiler removes the checks from the loops.
pub(crate) const fn may_be_many<Move>() -> bool {
    size_of::<Move>() > 2
}

/// Whether the limits should be checked after `done` moves of one state.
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

    /// Reserves room in `items` for all that may be pushed before the limits are next checked.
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
