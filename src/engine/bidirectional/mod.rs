//! Searches from the start and from the goals at once.

pub(crate) mod bae;
pub(crate) mod front_to_end;
mod join;
pub(crate) mod nbs;
pub(crate) mod uniform_cost;
