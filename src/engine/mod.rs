//! Search algorithms, one a file. None knows a puzzle.
//!
//! Each is a *driver*: its outer loop, compiled once for a puzzle. What runs for each node is a
//! *kernel*, which alone is compiled for each heuristic and pruner.
//!
//! | For | Engines |
//! |---|---|
//! | the least cost, in little memory | [`Ida`], [`Bts`], [`IdaTt`] |
//! | the least cost, storing states | [`AStar`], [`Bfs`], [`Bidirectional`], [`Bae`], [`Nbs`] |
//! | a cost within a factor of the least | [`WeightedAStar`], [`Xdp`], [`Xup`], [`WeightedIda`] |
//! | any solution, soon | [`Beam`], [`Greedy`] |
//! | the best solution within the limits | [`Anytime`], [`Ara`], [`Cabs`] |

mod all;
mod anytime;
mod ara;
mod astar;
mod bae;
mod beam;
mod best_first;
mod bfs;
mod bidirectional;
mod bts;
mod cabs;
mod depth_first;
mod greedy;
mod ida;
mod ida_tt;
mod in_order;
mod iteration;
pub(crate) mod kernel;
mod meeting;
mod nbs;
mod numbered;
mod pace;
mod parallel;
mod parts;
#[cfg(feature = "pathfinding")]
mod peer;
mod priority;
mod ranking;
mod selection;
mod shortest;
mod splice;
mod sweep;
mod textbook_order;
mod trail;
mod traits;
mod wida;
mod xdp;

pub use all::AllSolutions;
pub(crate) use all::{Enumeration, optimal_cost, require_finitely_many};
pub use anytime::Anytime;
pub use ara::Ara;
pub use astar::{AStar, WeightedAStar};
pub use bae::Bae;
pub use beam::Beam;
pub use bfs::Bfs;
pub use bidirectional::Bidirectional;
pub use bts::Bts;
pub use cabs::Cabs;
pub use greedy::Greedy;
pub use ida::Ida;
pub use ida_tt::IdaTt;
pub use nbs::Nbs;
#[cfg(feature = "pathfinding")]
pub use peer::Pathfinding;
pub(crate) use traits::free_moves_refusal;
pub use traits::{Engine, Steppable};
pub use wida::WeightedIda;
pub use xdp::{Xdp, Xup};

/// What the catalog runs in place of the engines.
pub(crate) mod drivers {
    pub(crate) use super::anytime::AnytimeDriver;
    pub(crate) use super::ara::AraDriver;
    pub(crate) use super::astar::BestFirstDriver;
    pub(crate) use super::bae::BaeOrder;
    pub(crate) use super::beam::BeamDriver;
    pub(crate) use super::bfs::BfsDriver;
    pub(crate) use super::bidirectional::BidirectionalDriver;
    pub(crate) use super::bts::BtsDriver;
    pub(crate) use super::cabs::CabsDriver;
    pub(crate) use super::ida::IdaDriver;
    pub(crate) use super::ida_tt::IdaTtDriver;
    pub(crate) use super::meeting::{MeetingDriver, Order};
    pub(crate) use super::nbs::NbsOrder;
    pub(crate) use super::parts::Parts;
    pub(crate) use super::priority::Priority;
    pub(crate) use super::wida::WidaDriver;
}
