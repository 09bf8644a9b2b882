//! Search algorithms. None of them knows a puzzle.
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

mod beam;
mod best_first;
mod bidirectional;
mod depth_first;
mod erased;
mod first_answer;
pub(crate) mod kernel;
#[cfg(feature = "pathfinding")]
mod pathfinding_crate;
mod traits;

pub use beam::anytime::Anytime;
pub use beam::cabs::Cabs;
pub use beam::fixed_width::Beam;
pub use best_first::ara::Ara;
pub use best_first::astar::{AStar, WeightedAStar};
pub use best_first::bfs::Bfs;
pub use best_first::greedy::Greedy;
pub use best_first::xdp::{Xdp, Xup};
pub use bidirectional::bae::Bae;
pub use bidirectional::nbs::Nbs;
pub use bidirectional::uniform_cost::Bidirectional;
pub use depth_first::bts::Bts;
pub use depth_first::ida::Ida;
pub use depth_first::ida_tt::IdaTt;
pub use depth_first::wida::WeightedIda;
pub use first_answer::all::AllSolutions;
pub(crate) use first_answer::all::{Enumeration, optimal_cost, require_finitely_many};
#[cfg(feature = "pathfinding")]
pub use pathfinding_crate::Pathfinding;
pub(crate) use traits::free_moves_refusal;
pub use traits::{Engine, Steppable};

/// What the catalog runs in place of the engines.
pub(crate) mod drivers {
    pub(crate) use super::beam::anytime::AnytimeDriver;
    pub(crate) use super::beam::cabs::CabsDriver;
    pub(crate) use super::beam::fixed_width::BeamDriver;
    pub(crate) use super::best_first::ara::AraDriver;
    pub(crate) use super::best_first::astar::BestFirstDriver;
    pub(crate) use super::best_first::bfs::BfsDriver;
    pub(crate) use super::best_first::priority::Priority;
    pub(crate) use super::bidirectional::bae::BaeOrder;
    pub(crate) use super::bidirectional::front_to_end::{MeetingDriver, Order};
    pub(crate) use super::bidirectional::nbs::NbsOrder;
    pub(crate) use super::bidirectional::uniform_cost::BidirectionalDriver;
    pub(crate) use super::depth_first::bts::BtsDriver;
    pub(crate) use super::depth_first::ida::IdaDriver;
    pub(crate) use super::depth_first::ida_tt::IdaTtDriver;
    pub(crate) use super::depth_first::wida::WidaDriver;
    pub(crate) use super::erased::Parts;
}
