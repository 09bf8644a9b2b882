//! The tables and pruners that have been made, by name.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, TryLockError};

use crate::Result;
use crate::threads::{keep_if_shared, lock};

type Product = Arc<dyn Any + Send + Sync>;
type Slot = Arc<Mutex<Option<Product>>>;

/// Each product has a lock of its own, held while it is made, so that none waits for another.
#[derive(Default)]
pub(super) struct Products(Mutex<HashMap<(String, TypeId), Slot>>);

impl Products {
    /// `may_wait` is asked before waiting for another thread to make the product.
    pub(super) fn get_or_make(
        &self,
        (key, kind): (&str, TypeId),
        may_wait: &dyn Fn() -> Result<()>,
        make: &mut dyn FnMut() -> Result<Product>,
    ) -> Result<Product> {
        let slot = Arc::clone(lock(&self.0).entry((key.to_owned(), kind)).or_default());
        if matches!(slot.try_lock(), Err(TryLockError::WouldBlock)) {
            may_wait()?;
        }
        let mut slot = lock(&slot);
        let product = slot.take().map_or_else(make, Ok)?;
        Ok(Arc::clone(slot.insert(product)))
    }

    /// Whether the product is made, or is being made.
    pub(super) fn has(&self, key: &str) -> bool {
        lock(&self.0).iter().any(|((name, _), slot)| {
            name == key && !slot.try_lock().is_ok_and(|slot| slot.is_none())
        })
    }

    pub(super) fn free_unused(&self) {
        for slot in lock(&self.0).values() {
            if let Ok(mut slot) = slot.try_lock() {
                *slot = slot.take().and_then(keep_if_shared);
            }
        }
    }
}
