//! An engine of one's own gets what its descriptor asks for.

use deepen::catalog::{Catalog, Entry, Kit, Strategy, builtin};
use deepen::compare::Experiment;
use deepen::engine::{AStar, Descriptor};
use deepen::notation::Options;
use deepen::puzzles::pancake::Pancake;
use deepen::search::Report;
use deepen::setup::Setup;
use deepen::{Engine, Error, Heuristic, Limits, Problem, Pruner, Puzzle, Result};

/// A* under any descriptor.
struct Own(Descriptor);

impl<P: Puzzle> Engine<P> for Own {
    fn search<H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<P, H, R>,
    ) -> Result<Report<P::Move>> {
        AStar::new().search(problem)
    }

    fn descriptor(&self) -> Descriptor {
        self.0
    }
}

fn entry(descriptor: Descriptor) -> Entry<Pancake, impl Kit<Pancake>> {
    builtin::pancake().for_beams(|_| Some("gap:1".into())).engine("own", Own(descriptor))
}

#[test]
fn only_an_engine_that_uses_a_guide_gets_the_heuristic_for_beams() {
    for uses_guide in [false, true] {
        let solver = entry(Descriptor { uses_guide, ..Descriptor::DEFAULT }).open(&Options::new());
        let (instance, own) =
            (solver.unwrap().parse("1 3 2").unwrap(), Strategy::new().with_engine("own"));
        let answer = instance.solve(&own, &Limits::new(), &Setup::new()).unwrap();
        assert_eq!(answer.heuristic() == "gap:1", uses_guide);
    }
}

#[test]
fn an_engine_that_needs_a_two_way_heuristic_gets_no_other() {
    let descriptor = Descriptor { needs_front_to_end_heuristic: true, ..Descriptor::DEFAULT };
    let (solver, own) =
        (entry(descriptor).open(&Options::new()).unwrap(), Strategy::new().with_engine("own"));
    assert_eq!(solver.resolve(&own).unwrap().heuristic(), "gap");
    assert!(matches!(solver.resolve(&own.with_heuristic("pdb")), Err(Error::Unsupported(_))));
}

#[test]
fn an_engine_is_listed_with_its_own_description() {
    let catalog = Catalog::new().with(entry(Descriptor { about: "mine", ..Descriptor::DEFAULT }));
    assert_eq!(catalog.engines().last(), Some(&("own", "mine")));
}

#[test]
fn the_next_revision_of_an_engine_is_run_again() {
    let folder = tempfile::tempdir().unwrap();
    let run = |revision| {
        let solver = entry(Descriptor { revision, ..Descriptor::DEFAULT }).open(&Options::new())?;
        Experiment::new(&solver)
            .with_instances([solver.parse("1 3 2")?])
            .with_engines(["own"])
            .with_heuristics(["gap"])
            .with_output(folder.path().join("runs.jsonl"))
            .run()
    };
    assert_eq!([run(2).unwrap().len(), run(2).unwrap().len()], [1, 1]);
    assert_eq!([run(3).unwrap().len(), run(3).unwrap().len()], [2, 2]);
}
