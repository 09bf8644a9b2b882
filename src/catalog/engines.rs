//! The crate's engines by name.

use std::any::Any;
use std::sync::Arc;

use super::menu::{Name, stem};
#[cfg(feature = "pathfinding")]
use crate::engine::Pathfinding;
use crate::engine::drivers::{
    AnytimeDriver, AraDriver, BaeOrder, BeamDriver, BestFirstDriver, BfsDriver,
    BidirectionalDriver, BtsDriver, CabsDriver, IdaDriver, IdaTtDriver, MeetingDriver, NbsOrder,
    Order, Parts, Priority, WidaDriver,
};
use crate::engine::kernel::{Estimator, LayerKernel, TreeKernel};
use crate::engine::{
    AStar, Anytime, Ara, Bae, Beam, Bfs, Bidirectional, Bts, Cabs, Greedy, Ida, IdaTt, Nbs,
    WeightedAStar, WeightedIda, Xdp, Xup,
};
use crate::puzzle::Reversible;
use crate::schedule::Nature;
use crate::search::{Driver, StateTracer, Tracer};
use crate::{Engine, Error, Puzzle, Result, TieBreak};

/// Makes the list of names, and the function from a name to its engine, out of one table.
macro_rules! standard {
    ($($(#[$only:meta])* $name:literal, $about:literal => $make:expr;)*) => {
        /// The name and a description of each engine that an entry has from the start.
        pub(super) const STANDARD: &[(&str, &str)] = &[$($(#[$only])* ($name, $about)),*];

        pub(super) fn standard<P: Puzzle + 'static>(listed: &str, name: Name) -> Result<AnyEngine> {
            let make: fn(Name) -> Result<AnyEngine> = match listed {
                $($(#[$only])* $name => $make,)*
                _ => unreachable!("{listed} is not listed"),
            };
            make(name)
        }
    };
}

standard! {
    "ida", "iterative-deepening A*: little memory, all cores; for few cycles" => |_| {
        Ok(stepped::<P, _>(Ida::new(), |_, it| Box::new(IdaDriver::new(it.tree(), it.tracer()))))
    };
    "astar", "A*: stores states; for many cycles or uneven costs" => |_| {
        let astar = stepped::<P, _>(AStar::new(), |_, it| it.best_first(Priority::AStar));
        Ok(AnyEngine { nature: Nature { stores_states: true, ..astar.nature }, ..astar })
    };
    "bfs", "breadth-first search: blind; for moves of equal cost" => |_| {
        let bfs = stepped::<P, _>(Bfs::new(), |_, it| Box::new(BfsDriver::new(it.puzzle, it.start(), it.tracer)));
        Ok(AnyEngine { nature: Nature { stores_states: true, ..bfs.nature }, ..bfs })
    };
    "bidirectional", "meets in the middle: blind; for reversible puzzles" => not_reversible;
    "bts", "budgeted tree search: little memory; for few cycles and uneven costs" => |_| {
        Ok(stepped::<P, _>(Bts::new(), |_, it| Box::new(BtsDriver::new(it.tree(), it.tracer()))))
    };
    "ida-tt", "IDA* with a table of states: for many cycles, where A* lacks memory" => |_| {
        Ok(stepped::<P, _>(IdaTt::new(), |_, it| Box::new(IdaTtDriver::new(it.parts()))))
    };
    "bae", "BAE*: heuristic search from both ends; for reversible puzzles" => not_reversible;
    "nbs", "near-optimal bidirectional search; likewise" => not_reversible;
    "wastar:WEIGHT", "weighted A*: faster, and within WEIGHT times the optimum" => |name| {
        let engine = WeightedAStar::new(weight(name)?)?;
        Ok(stepped::<P, _>(engine, |engine, it| it.best_first(Priority::Weighted(engine.0))))
    };
    "xdp:WEIGHT", "within WEIGHT too: careful at first, hasty near the goal" => |name| {
        let engine = Xdp::new(weight(name)?)?;
        Ok(stepped::<P, _>(engine, |engine, it| it.best_first(Priority::Xdp(engine.0))))
    };
    "xup:WEIGHT", "within WEIGHT too: hasty at first, careful near the goal" => |name| {
        let engine = Xup::new(weight(name)?)?;
        Ok(stepped::<P, _>(engine, |engine, it| it.best_first(Priority::Xup(engine.0))))
    };
    "wida:WEIGHT", "weighted IDA*: within WEIGHT, in little memory" => |name| {
        let engine = WeightedIda::new(weight(name)?)?;
        Ok(stepped::<P, _>(engine, |engine, it| {
            Box::new(WidaDriver::new(it.tree(), engine.0, it.tracer()))
        }))
    };
    "greedy", "greedy best-first search: any solution" => |_| {
        Ok(stepped::<P, _>(Greedy::new(), |_, it| it.best_first(Priority::Greedy)))
    };
    "beam:WIDTH", "beam search: a good solution in bounded memory, on all cores" => |name| {
        let engine = Beam::new(name.parameter()?)?;
        let beam = stepped::<P, _>(engine, |engine, it| {
            Box::new(BeamDriver::new(it.layers(), engine.0, it.tracer()))
        });
        Ok(AnyEngine { nature: Nature { uses_guide: true, ..beam.nature }, ..beam })
    };
    "anytime", "the best solution that the limits allow, with a proven bound" => |_| Ok(anytime::<P>());
    "ara", "anytime repairing A*: ever better solutions, by ever lower weights" => |_| {
        let ara = stepped::<P, _>(Ara::new(), |_, it| Box::new(AraDriver::new(it.parts())));
        Ok(AnyEngine { nature: Nature { is_anytime: true, ..ara.nature }, ..ara })
    };
    "cabs", "complete anytime beam search: the same, by ever wider beams" => |_| {
        let cabs = stepped::<P, _>(Cabs::new(), |_, it| {
            Box::new(CabsDriver::new(it.layers(), BestFirstDriver::proof(it.parts()), it.tracer()))
        });
        Ok(AnyEngine { nature: Nature { is_anytime: true, uses_guide: true, ..cabs.nature }, ..cabs })
    };
    #[cfg(feature = "pathfinding")]
    "pathfinding-ida", "IDA* from the pathfinding crate, to compare with" => |_| {
        Ok(AnyEngine::new::<P>(Pathfinding::ida()))
    };
    #[cfg(feature = "pathfinding")]
    "pathfinding-astar", "its A*" => |_| Ok(AnyEngine::new::<P>(Pathfinding::astar()));
    #[cfg(feature = "pathfinding")]
    "pathfinding-bfs", "its breadth-first search" => |_| Ok(AnyEngine::new::<P>(Pathfinding::bfs()));
}

/// The engine that `auto` picks unless an entry prefers another: it is safe on any puzzle.
pub(super) const DEFAULT: &str = "astar";
/// The engine that `auto` goes on with when another has filled the memory.
pub(super) const LINEAR_MEMORY: &str = "bts";
/// The standard engines that are refused until an entry declares that its puzzle is reversible.
pub(super) const FROM_BOTH_ENDS: [&str; 3] = ["bidirectional", "bae", "nbs"];

pub(super) fn from_both_ends<P: Reversible + 'static>() -> [AnyEngine; 3] {
    fn meeting<P: Reversible + 'static, O: Order + 'static>(
        engine: impl Engine<P> + 'static,
    ) -> AnyEngine {
        let engine =
            stepped::<P, _>(engine, |_, it| Box::new(MeetingDriver::<P, O>::new(it.parts())));
        AnyEngine { nature: Nature { needs_two_way_heuristic: true, ..engine.nature }, ..engine }
    }

    let blind = stepped::<P, _>(Bidirectional::new(), |_, it| {
        Box::new(BidirectionalDriver::new(it.parts()))
    });
    [blind, meeting::<P, BaeOrder>(Bae::new()), meeting::<P, NbsOrder>(Nbs::new())]
}

fn anytime<P: Puzzle + 'static>() -> AnyEngine {
    let with_astar = stepped::<P, _>(Anytime::new(), |_, it| {
        Box::new(AnytimeDriver::new(it.layers(), BestFirstDriver::proof(it.parts()), it.tracer()))
    });
    let with_ida = stepped::<P, _>(Anytime::new(), |_, it| {
        Box::new(AnytimeDriver::new(
            it.layers(),
            Box::new(IdaDriver::new(it.tree(), it.tracer())),
            it.tracer(),
        ))
    });
    let nature =
        Nature { is_anytime: true, uses_guide: true, uses_pruner: true, ..with_astar.nature };
    AnyEngine { nature, for_trees: Some(with_ida.engine), ..with_astar }
}

fn not_reversible(name: Name) -> Result<AnyEngine> {
    Err(Error::Unsupported(format!(
        "{} searches back from the goals, which needs a puzzle declared `reversible`; use astar instead",
        name.asked
    )))
}

fn weight(name: Name) -> Result<f64> {
    let (asked, stem) = (name.asked, stem(name.asked));
    let invalid =
        |_| Error::Invalid(format!("found {asked:?}, expected a weight, as in {stem}:1.5"));
    name.parameter().map_err(invalid)
}

/// An engine whose type is erased, and what it says of itself.
#[derive(Clone)]
pub(super) struct AnyEngine {
    /// A [`Stepped`], or a type that the entry's kit knows.
    pub engine: Arc<dyn Any + Send + Sync>,
    /// What takes its place for a puzzle that prefers depth-first search.
    pub for_trees: Option<Arc<dyn Any + Send + Sync>>,
    pub nature: Nature,
}

impl AnyEngine {
    pub(super) fn new<P: Puzzle>(engine: impl Engine<P> + 'static) -> Self {
        Self::described_by(engine, |engine| Arc::new(engine))
    }

    fn described_by<P: Puzzle, E: Engine<P>>(
        engine: E,
        erase: impl FnOnce(E) -> Arc<dyn Any + Send + Sync>,
    ) -> Self {
        let nature = Nature {
            uses_heuristic: engine.uses_heuristic(),
            uses_pruner: engine.uses_pruner(),
            gives_first_answer: engine.gives_first_answer(),
            allows_free_moves: engine.allows_free_moves(),
            ..Nature::default()
        };
        Self { for_trees: None, nature, engine: erase(engine) }
    }
}

/// The kernels of one heuristic.
pub trait Kernels<P: Puzzle>: Send + Sync {
    fn estimator(&self) -> &dyn Estimator<P>;

    fn layers<'a>(&'a self, puzzle: &'a P, start: P::State) -> Box<dyn LayerKernel<P::Move> + 'a>;

    /// The kernel for depth-first search with `pruner`, whose type the entry's kit knows.
    fn tree<'a>(
        &'a self,
        puzzle: &'a P,
        start: P::State,
        pruner: &'a dyn Any,
    ) -> Box<dyn TreeKernel<'a, P::Move> + 'a>;
}

/// A problem whose heuristic and pruner are erased.
pub(super) struct AnyProblem<'a, P: Puzzle> {
    pub puzzle: &'a P,
    pub start: &'a P::State,
    pub kernels: &'a dyn Kernels<P>,
    pub pruner: &'a dyn Any,
    pub tie_break: TieBreak,
    pub tracer: Option<&'a dyn StateTracer<P>>,
}

impl<'a, P: Puzzle> AnyProblem<'a, P> {
    fn start(&self) -> P::State {
        self.start.clone()
    }

    fn parts(&self) -> Parts<'a, P> {
        let Self { puzzle, kernels, tie_break, tracer, .. } = *self;
        Parts { puzzle, start: self.start(), heuristic: kernels.estimator(), tie_break, tracer }
    }

    fn tracer(&self) -> Option<&'a dyn Tracer<P::Move>> {
        self.tracer.map(|tracer| tracer as _)
    }

    fn best_first(&self, priority: Priority) -> AnyDriver<'a, P> {
        Box::new(BestFirstDriver::new(self.parts(), priority))
    }

    fn layers(&self) -> Box<dyn LayerKernel<P::Move> + 'a> {
        self.kernels.layers(self.puzzle, self.start())
    }

    fn tree(&self) -> Box<dyn TreeKernel<'a, P::Move> + 'a> {
        self.kernels.tree(self.puzzle, self.start(), self.pruner)
    }
}

type AnyDriver<'a, P> = Box<dyn Driver<<P as Puzzle>::Move> + 'a>;
type Start<P> = dyn for<'a> Fn(&AnyProblem<'a, P>) -> AnyDriver<'a, P> + Send + Sync;

/// One of the crate's engines, as the function that makes its driver.
pub(super) struct Stepped<P: Puzzle>(pub Box<Start<P>>);

fn stepped<P: Puzzle + 'static, E: Engine<P> + 'static>(
    engine: E,
    driver: for<'a> fn(&E, &AnyProblem<'a, P>) -> AnyDriver<'a, P>,
) -> AnyEngine {
    AnyEngine::described_by(engine, |engine| {
        Arc::new(Stepped::<P>(Box::new(move |problem| driver(&engine, problem))))
    })
}
