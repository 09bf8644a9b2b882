//! Experiments, run files and reports.
//!
//! An [`Experiment`] yields [`Runs`], which can also be read back from files. A [`Summary`] of them
//! gives figures, tables and plots. To enter puzzles, heuristics or engines of your own, add them
//! to a catalog [`Entry`](crate::catalog::Entry).
//!
//! ```
//! use deepen::catalog::Catalog;
//! use deepen::compare::{Experiment, Summary};
//! use deepen::notation::Options;
//!
//! let solver = Catalog::builtin().open("pancake", &Options::new().with_size("7"))?;
//! let stacks = (0..10).map(|index| solver.generate(1, index, None));
//! let runs = Experiment::new(&solver)
//!     .with_instances(stacks.collect::<Result<Vec<_>, _>>()?)
//!     .with_engines(["ida", "bfs"])
//!     .with_heuristics(["gap"])
//!     .run()?;
//!
//! let summary = Summary::new(runs)?.with_baseline("bfs")?;
//! println!("{summary}");
//! assert!(summary.rows().iter().all(|row| row.solved() == 10));
//! # Ok::<(), deepen::Error>(())
//! ```

mod contenders;
pub(crate) mod design;
mod experiment;
mod experiment_runs;
mod group;
mod join;
mod journal;
mod missing;
mod plot;
mod quality;
mod reading;
mod record;
mod referee;
mod render;
mod row;
mod run_file;
pub(crate) mod runner;
mod runs;
mod sample;
mod settings;
mod shard;
mod statistics;
pub(crate) mod stored;
mod summary;
pub(crate) mod units;

pub use experiment::Experiment;
#[cfg(feature = "cli")]
pub(crate) use journal::withdraw_current_run;
pub use plot::Plot;
pub(crate) use record::Record;
pub use render::Format;
pub use row::Row;
pub use runs::Runs;
pub use shard::Shard;
pub use statistics::Speedup;
pub use summary::Summary;
