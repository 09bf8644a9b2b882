//! A table at half the size, for one that then fits the processor's second-level cache.

use std::sync::Arc;
use std::time::Duration;

use super::abstraction::Abstraction;
use super::ranked::Table;
use crate::limits::Reservation;
use crate::setup::Setup;
use crate::{Cost, Result};

/// Distances in four bits each. Those above 15 read as 15.
pub(crate) struct Nibbles {
    bytes: Box<[u8]>,
    _reservation: Reservation,
}

impl Nibbles {
    /// The [table](Table::build) of `abstraction`, packed. Its key alone must tell it from others.
    pub(crate) fn build<A: Abstraction>(abstraction: &A, setup: &Setup) -> Result<Arc<Self>> {
        let table = Table::build(abstraction, setup)?;
        setup.once(&format!("{} in nibbles", abstraction.key()), Duration::ZERO, || {
            let reservation = setup.memory().reserve(table.entries().div_ceil(2))?;
            let nibble =
                |index: usize| table.distance(index.min(table.entries() - 1)).min(15) as u8;
            let pairs = (0..table.entries()).step_by(2);
            let bytes = pairs.map(|index| nibble(index) | nibble(index + 1) << 4).collect();
            Ok(Self { bytes, _reservation: reservation })
        })
    }

    #[inline(always)]
    pub(crate) fn distance(&self, index: usize) -> Cost {
        (self.bytes[index / 2] >> (index % 2 * 4) & 15).into()
    }
}
