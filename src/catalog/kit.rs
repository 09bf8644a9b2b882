//! The types that an entry collects.
//!
//! A kernel is compiled for each heuristic and pruner, and so is an engine that a user adds. So an
//! entry must know those types until it is complete. It keeps them in type-level lists, `()` or
//! `(Earlier, T)`, which hold no values: a value finds its type by being downcast to each in turn.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use super::any_puzzle::{AnyHeuristic, Compiled, Playable};
use super::engines::{AnyProblem, Kernels};
use crate::engine::kernel::{self, Estimator, LayerKernel, TreeKernel};
use crate::prune::{BuiltinPruner, NoPruner};
use crate::schedule::Built;
use crate::search::{Context, Report};
use crate::{Engine, Heuristic, Problem, Pruner, Result};

/// The heuristics, engines and pruners of an [`Entry`](super::Entry), as one type.
///
/// Name it only to return an entry from a function: `Entry<MyPuzzle, impl Kit<MyPuzzle>>`.
/// It is sealed: only the methods of `Entry` make such types.
pub trait Kit<P: Playable>: Lists<P> {}

impl<P: Playable, K: Lists<P>> Kit<P> for K {}

pub trait Lists<P: Playable>: Send + Sync + 'static {
    type Heuristics: HeuristicList<P>;
    type Engines: EngineList<P>;
    type Pruners: PrunerList<P>;
}

impl<P: Playable, H: HeuristicList<P>, E: EngineList<P>, R: PrunerList<P>> Lists<P> for (H, E, R) {
    type Heuristics = H;
    type Engines = E;
    type Pruners = R;
}

/// The kit with which every entry starts.
pub(super) type Bare<Zero> = (((), Zero), (), ((), BuiltinPruner));
pub(super) type WithHeuristic<P, K, H> = ((Heuristics<P, K>, H), Engines<P, K>, Pruners<P, K>);
pub(super) type WithEngine<P, K, E> = (Heuristics<P, K>, (Engines<P, K>, E), Pruners<P, K>);
pub(super) type WithPruner<P, K, R> = (Heuristics<P, K>, Engines<P, K>, (Pruners<P, K>, R));

type Heuristics<P, K> = <K as Lists<P>>::Heuristics;
type Engines<P, K> = <K as Lists<P>>::Engines;
type Pruners<P, K> = <K as Lists<P>>::Pruners;

/// Joins a heuristic of the kit `K` to the code compiled for it.
pub(super) fn compile<P: Playable, K: Kit<P>>(heuristic: Box<dyn Any + Send + Sync>) -> Built {
    K::Heuristics::compile::<K::Engines, K::Pruners>(heuristic)
}

struct WithLists<H, E, R>(Box<H>, PhantomData<fn() -> (E, R)>);

impl<P: Playable, H: Heuristic<P>, E, R: PrunerList<P>> Kernels<P> for WithLists<H, E, R> {
    fn estimator(&self) -> &dyn Estimator<P> {
        &*self.0
    }

    fn layers<'a>(&'a self, puzzle: &'a P, start: P::State) -> Box<dyn LayerKernel<P::Move> + 'a> {
        kernel::layers(puzzle, start, &*self.0)
    }

    fn tree<'a>(
        &'a self,
        puzzle: &'a P,
        start: P::State,
        pruner: &'a dyn Any,
    ) -> Box<dyn TreeKernel<'a, P::Move> + 'a> {
        R::tree(puzzle, start, &*self.0, pruner)
    }
}

impl<P: Playable, H: Heuristic<P>, E: EngineList<P>, R: PrunerList<P>> Compiled<P>
    for WithLists<H, E, R>
{
    fn search(
        &self,
        engine: &dyn Any,
        any: &AnyProblem<P>,
        context: Context,
    ) -> Result<Report<P::Move>> {
        let problem =
            Problem::from_parts(any.puzzle, any.start.clone(), &*self.0, &NoPruner, context);
        E::search::<H, R>(engine, problem.with_tracer(any.tracer), any.pruner)
    }
}

pub trait HeuristicList<P: Playable>: Send + Sync + 'static {
    fn compile<E: EngineList<P>, R: PrunerList<P>>(heuristic: Box<dyn Any + Send + Sync>) -> Built;
}

impl<P: Playable> HeuristicList<P> for () {
    fn compile<E, R>(_: Box<dyn Any + Send + Sync>) -> Built {
        unreachable!("the kit lists every heuristic")
    }
}

impl<P: Playable, L: HeuristicList<P>, H: Heuristic<P> + 'static> HeuristicList<P> for (L, H) {
    fn compile<E: EngineList<P>, R: PrunerList<P>>(heuristic: Box<dyn Any + Send + Sync>) -> Built {
        match heuristic.downcast::<H>() {
            Ok(own) => {
                Arc::new(AnyHeuristic::<P>(Box::new(WithLists::<H, E, R>(own, PhantomData))))
            }
            Err(other) => L::compile::<E, R>(other),
        }
    }
}

pub trait EngineList<P: Playable>: Send + Sync + 'static {
    fn search<H: Heuristic<P>, R: PrunerList<P>>(
        engine: &dyn Any,
        problem: Problem<P, H, NoPruner>,
        pruner: &dyn Any,
    ) -> Result<Report<P::Move>>;
}

/// The list ends in the engines of `pathfinding`, which take no pruner.
impl<P: Playable> EngineList<P> for () {
    #[cfg_attr(not(feature = "pathfinding"), expect(unused_variables))]
    fn search<H: Heuristic<P>, R>(
        engine: &dyn Any,
        problem: Problem<P, H, NoPruner>,
        _: &dyn Any,
    ) -> Result<Report<P::Move>> {
        #[cfg(feature = "pathfinding")]
        if let Some(peer) = engine.downcast_ref::<crate::engine::Pathfinding>() {
            return peer.search(&problem);
        }
        unreachable!("the kit lists every engine")
    }
}

impl<P: Playable, L: EngineList<P>, E: Engine<P> + 'static> EngineList<P> for (L, E) {
    fn search<H: Heuristic<P>, R: PrunerList<P>>(
        engine: &dyn Any,
        problem: Problem<P, H, NoPruner>,
        pruner: &dyn Any,
    ) -> Result<Report<P::Move>> {
        match engine.downcast_ref::<E>() {
            Some(own) => R::search(own, problem, pruner),
            None => L::search::<H, R>(engine, problem, pruner),
        }
    }
}

pub trait PrunerList<P: Playable>: Send + Sync + 'static {
    fn tree<'a, H: Heuristic<P>>(
        puzzle: &'a P,
        start: P::State,
        heuristic: &'a H,
        pruner: &'a dyn Any,
    ) -> Box<dyn TreeKernel<'a, P::Move> + 'a>;

    fn search<H: Heuristic<P>>(
        engine: &impl Engine<P>,
        problem: Problem<P, H, NoPruner>,
        pruner: &dyn Any,
    ) -> Result<Report<P::Move>>;
}

/// The list ends in the pruning `none`, which needs no kernel of its own.
impl<P: Playable> PrunerList<P> for () {
    fn tree<'a, H: Heuristic<P>>(
        puzzle: &'a P,
        start: P::State,
        heuristic: &'a H,
        _: &'a dyn Any,
    ) -> Box<dyn TreeKernel<'a, P::Move> + 'a> {
        kernel::unpruned_tree(puzzle, start, heuristic)
    }

    fn search<H: Heuristic<P>>(
        engine: &impl Engine<P>,
        problem: Problem<P, H, NoPruner>,
        _: &dyn Any,
    ) -> Result<Report<P::Move>> {
        engine.search(&problem)
    }
}

impl<P: Playable, L: PrunerList<P>, R: Pruner<P> + 'static> PrunerList<P> for (L, R) {
    fn tree<'a, H: Heuristic<P>>(
        puzzle: &'a P,
        start: P::State,
        heuristic: &'a H,
        pruner: &'a dyn Any,
    ) -> Box<dyn TreeKernel<'a, P::Move> + 'a> {
        match pruner.downcast_ref::<R>() {
            Some(own) => kernel::tree(puzzle, start, heuristic, own),
            None => L::tree(puzzle, start, heuristic, pruner),
        }
    }

    fn search<H: Heuristic<P>>(
        engine: &impl Engine<P>,
        problem: Problem<P, H, NoPruner>,
        pruner: &dyn Any,
    ) -> Result<Report<P::Move>> {
        match pruner.downcast_ref::<R>() {
            Some(own) => engine.search(&problem.with_pruner(own)),
            None => L::search(engine, problem, pruner),
        }
    }
}
