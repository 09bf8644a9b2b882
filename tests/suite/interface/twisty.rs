//! Twisty puzzles.

use deepen::catalog::{Catalog, Strategy, builtin};
use deepen::engine::Ida;
use deepen::notation::{self, Notation, Options};
use deepen::puzzles::twisty::{Databases, Definition, Metric, Move, State, Twisty};
use deepen::setup::Setup;
use deepen::{Engine, Limits, Problem};

fn beads() -> Definition {
    Definition::new("beads")
        .set("BEADS", 5, 2)
        .goal("BEADS", [0, 1, 2, 3, 3])
        .ignore_orientation("BEADS", [3, 4])
        .cycle("A", "BEADS", [0, 1, 2])
        .twist("A", "BEADS", 0, 1)
        .cycle("B", "BEADS", [2, 3, 4])
        .sequence("C", "[A, B]")
        .alias("D", "A B")
        .forbid("BEADS", 4, [0])
        .subgroup("A")
        .pattern([("BEADS", 0)])
        .searching(["A", "B"])
        .metric(Metric::Face)
        .metric(Metric::Quarter)
}

#[test]
fn a_definition_is_a_puzzle_with_tables() {
    let puzzle = Twisty::new(&beads()).unwrap();
    let (_, start): (Twisty, State) = notation::parse(&puzzle, "D").unwrap();
    let tables = Databases::build(&puzzle, 1 << 16, &Setup::new()).unwrap();
    let report = Ida::new().search(&Problem::new(&puzzle, start).with_heuristic(&tables)).unwrap();
    let moves: &[Move] = report.solution().unwrap().moves();
    assert_eq!(moves.iter().map(|&mv| puzzle.write_move(mv)).collect::<Vec<_>>(), ["B'", "A'"]);
    assert!(tables.bytes() > 0 && puzzle.slots() == 5 && puzzle.group_order().is_some());
    assert_eq!(puzzle.draw_in_colour(&puzzle.goal()), "BEADS: 1 2 3 4 4");
}

#[test]
fn definitions_come_from_files_and_join_a_catalog() {
    let text = std::fs::read("samples/domino.json").unwrap();
    let definitions =
        [Definition::open("samples/domino.json"), Definition::read(&text[..], "a.json")];
    let [opened, read] = definitions.map(|it| Twisty::new(&it.unwrap()).unwrap());
    assert!(opened == read && opened != Twisty::new(&Definition::cube(2).unwrap()).unwrap());

    let own = builtin::twisty("beads", beads())
        .facts(|it| vec![("slots".into(), it.slots().to_string())]);
    let catalog = builtin::add_twisty_files(Catalog::new().with(builtin::cube()).with(own));
    assert_eq!(
        catalog.open("beads", &Options::new()).unwrap().facts(),
        [("slots".into(), "5".into())]
    );
    for name in ["cube", "samples/pyraminx.tws"] {
        let (solver, strategy) =
            (catalog.open(name, &Options::new().with("moves", "U,R")).unwrap(), Strategy::new());
        let instance = solver.parse("U R").unwrap();
        assert_eq!(
            instance.solve(&strategy, &Limits::new(), &Setup::new()).unwrap().moves(),
            ["R'", "U'"]
        );
    }
}
