//! What `auto` picks, when a table is built or freed, who gets the memory, and what is tried again.
//!
//! Nothing here is generic. The catalog hands over each instance as a [`Job`], and knows engines,
//! heuristics and pruners by number.
//!
//! | File | Decides |
//! |---|---|
//! | `worker` | nothing: it is one thread's way in, and holds its core |
//! | `run` | how one instance is searched, paused and tried again |
//! | `select` | which heuristic and pruner to use now, and when to think again |
//! | `workload` | when one of them is worth building |
//! | `scheduler` | who may run beside whom, and which tables are freed |

mod job;
mod plan;
mod run;
mod scheduler;
mod select;
mod worker;
mod workload;

pub(crate) use job::{Erased, Found, Job, Tools};
pub(crate) use plan::{Built, EngineChoice, Kind, Plan, Preference, Tool};
pub(crate) use run::Solved;
pub(crate) use scheduler::Scheduler;
pub(crate) use worker::Worker;
pub(crate) use workload::Workload;
