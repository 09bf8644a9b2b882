//! Which moves of a definition are rotations.

use deepen::puzzles::twisty::Definition;

use super::{fact, open, solution};
use crate::support::Deepen;

/// Six beads, and a move for each name that swaps the pairs.
fn swaps(moves: &[(&str, &[[usize; 2]])]) -> Definition {
    let pairs = moves.iter().flat_map(|&(name, pairs)| pairs.iter().map(move |&pair| (name, pair)));
    pairs
        .fold(Definition::new("beads").set("S", 6, 1), |it, (name, pair)| it.cycle(name, "S", pair))
}

fn moves(definition: Definition) -> String {
    fact(&open(definition), "moves")
}

#[test]
fn a_move_that_is_only_named_like_a_rotation_is_searched() {
    // Each passes the test until its neighbour is searched.
    let row = swaps(&[("a", &[[0, 1]]), ("z", &[[1, 2]]), ("Rv", &[[2, 3]]), ("x", &[[3, 4]])]);
    assert_eq!(moves(row.clone()), "a z Rv x");
    assert_eq!(solution(&open(row), "x Rv z").unwrap(), "z Rv x");
    assert_eq!(moves(swaps(&[("x", &[[0, 1]]), ("y", &[[2, 3]])])), "x y");
    assert_eq!(moves(swaps(&[("a", &[[0, 1]]), ("z", &[[3, 4]])])), "a z");
}

#[test]
fn a_rotation_has_its_name_and_maps_the_moves_onto_themselves() {
    let mirrored =
        |name| swaps(&[("a", &[[0, 1]]), ("b", &[[4, 5]]), (name, &[[0, 5], [1, 4], [2, 3]])]);
    for name in ["y", "y2", "z'", "UF_v"] {
        assert_eq!(moves(mirrored(name)), "a b", "{name}");
    }
    assert_eq!(moves(mirrored("flip")), "a b flip");
    assert_eq!(solution(&open(mirrored("y2")), "y2 a y2").unwrap(), "b");
    assert_eq!(moves(mirrored("y").sequence("c", "a b a b a")), "a b");
    assert_eq!(moves(mirrored("y").cycle("c", "S", [1, 2])), "a b y c");
}

#[test]
fn a_rotation_that_derives_moves_needs_no_image_of_every_move() {
    let beads = swaps(&[("a", &[[0, 1]]), ("c", &[[1, 2]]), ("turn", &[[0, 5], [1, 4], [2, 3]])]);
    assert_eq!(moves(beads.sequence("y2", "turn").sequence("b", "[y2: a]")), "a c b");
}

#[test]
fn twists_that_do_not_count_do_not_spoil_a_rotation() {
    let beads =
        Definition::new("beads").set("S", 4, 2).cycle("a", "S", [0, 1]).twist("a", "S", 0, 1);
    let beads = beads.cycle("b", "S", [2, 3]).cycle("y", "S", [0, 2]).cycle("y", "S", [1, 3]);
    assert!(moves(beads.clone()).contains('y'));
    assert!(!moves(beads.ignore_orientation("S", 0..4)).contains('y'));
}

#[test]
fn an_unsolvable_state_names_the_rotations_that_were_not_searched() {
    let run = Deepen::new().run("solve tests/suite/twisty/floppy.json", "y");
    assert!(run.out == "unsolvable\n" && run.err.contains("rotations (y)"), "{run:?}");
}
