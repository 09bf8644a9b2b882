//! A user's program that uses every public item, and implements every public trait.
//!
//! Released interfaces never break, so add to these tests but do not adapt them: a change that
//! stops them compiling would stop users' programs too.

mod catalog;
mod check;
mod compare;
mod contests;
mod context;
mod engines;
mod families;
mod heuristics;
mod minimal;
mod notation;
mod overriding;
mod puzzles;
mod stepping;
mod studies;
mod tables;
mod tracing;
mod twisty;
