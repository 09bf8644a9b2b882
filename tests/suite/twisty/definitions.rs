//! What definitions mean, and how bad ones are refused.

use deepen::catalog::builtin;
use deepen::limits::Memory;
use deepen::notation::Options;
use deepen::puzzle::Rng;
use deepen::puzzles::twisty::{Definition, Metric, Twisty};

use super::{fact, open, solution};

const PYRAMINX: &str = include_str!("../../../samples/pyraminx.tws");
const FLOPPY: &str = include_str!("floppy.json");
const HEAD: &str = "Set S 5 2\nMove A\nS\n2 3 4 5 1\nEnd\n";

fn read(text: &str, name: &str) -> deepen::Result<Twisty> {
    Twisty::new(&Definition::read(text.as_bytes(), name)?)
}

fn moves(definition: Definition) -> String {
    fact(&open(definition), "moves")
}

#[test]
fn powers_are_named_and_ordered_and_rotations_are_not_searched() {
    let rest = "MoveSequence B2 x A x'\nMoveAlias C A2\nMove x\nS\n2 1 3 4 5\nEnd\nMoveSequence 3D_v x\nMoveSequence UF_v x";
    let definition = || Definition::read(format!("{HEAD}{rest}").as_bytes(), "a.tws").unwrap();
    assert_eq!(moves(definition()), "A A2 A2' A' B2 B22 B22' B2' 3D_v");
    assert_eq!(moves(definition().metric(Metric::Quarter)), "A A' B2 B2' 3D_v");
    assert_eq!(moves(definition().searching(["x", "A2"]).metric(Metric::Quarter)), "A2 A2' x");
    assert_eq!(solution(&open(definition()), "C UF_v x").unwrap(), "A2'");
}

#[test]
fn the_builder_carries_pieces_along_a_cycle_and_then_twists_them() {
    let beads =
        Definition::new("beads").set("S", 3, 4).cycle("A", "S", [0, 1, 2]).twist("A", "S", 1, 3);
    let text = open(beads.clone()).parse("A").unwrap().text();
    assert_eq!(text, r#"{"S":{"pieces":[2,0,1],"orientation":[0,3,0]}}"#);
    assert_eq!(solution(&open(beads.clone()), "A3").unwrap(), "A3'");
    assert_eq!(solution(&open(beads.clone().ignore_orientation("S", 0..3)), "A3").unwrap(), "");
    let error = Twisty::new(&beads.cycle("B", "S", [0, 3]).set("S", 1, 1)).unwrap_err();
    assert_eq!(error.to_string(), "beads: found the slot 3, and S has 0 to 2");
}

#[test]
fn orientations_may_count_modulo_a_divisor() {
    let text = r#"{"orbits": [{"orbitName": "S", "numPieces": 1, "numOrientations": 4}],
        "defaultPattern": {"S": {"pieces": [0], "orientation": [0], "orientationMod": [2]}},
        "moves": {"A": {"S": {"permutation": [0], "orientationDelta": [1]}}}}"#;
    let solver = open(Definition::read(text.as_bytes(), "a.json").unwrap());
    assert_eq!(["A2", "A'"].map(|it| solution(&solver, it).unwrap()), ["", "A"]);
}

#[test]
fn a_malformed_tws_file_is_refused_with_its_line_and_the_cause() {
    let long_order = "Set T 41 1\nMove B\nT\n2 1 4 5 3 7 8 9 10 6 12 13 14 15 16 17 11 19 20 21 22 23 24 25 26 27 28 18 30 31 32 33 34 35 36 37 38 39 40 41 29\nEnd";
    let cases = [
        ("Move B\nS\n1 2 3 4\nEnd", "8: found 4 numbers, and the set S has 5 slots"),
        ("Move B\nS\n0 1 2 3 4\nEnd", "8: found the slot 0, and S has 1 to 5"),
        (
            "Move B\nS\n1 2 3 4 5\n0 0 2 0 0\nEnd",
            "9: found the orientation 2, and those of S are 0 to 1",
        ),
        ("Move B\nT\nEnd", "7: found `T`, which is no set; the sets are S"),
        ("Move B\nS\nEnd", "7: found no row of numbers below S"),
        ("Move B\nS\n1 2 3 4 5", "6: found no End for this block"),
        ("Move B\nS\n1 2 3 4 5\nMove C", "9: found `Move C`, expected a set or End"),
        ("Move A\nEnd", "6: found a second move called `A`"),
        (
            "Move A2\nS\n2 1 3 4 5\nEnd",
            "2: a power of this move is written A2, which means another",
        ),
        ("MoveSequence B A Q", "6: found `Q`, which is no move; the moves are A B"),
        (
            "MoveSequence B C\nMoveSequence C B",
            "6: B is defined by way of a move that is defined by itself",
        ),
        ("Solved\nEnd\nSolved\nEnd", "8: found a second goal"),
        ("Solved\nS\n1 1 2 3 4\n? 0 0 0 0\nEnd", "6: in S, the orientation of one piece counts"),
        ("Illegal S 1 1", "6: this forbids the goal of S"),
        ("Illegal S 1 9", "6: the goal of S has no such piece"),
        ("Subgroup Q", "6: found `Q`, which is no move"),
        ("Pattern S 6", "6: found the slot 6, and S has 1 to 5"),
        ("Ignore", "6: found Ignore, which is ksolve's"),
        ("move B", "6: found `move`, expected Name, Set"),
        ("Set T 3", "6: expected Set and a name, the number of slots"),
        ("Set T 0 1", "6: the set `T` needs at least 1 slot"),
        ("Set T 100 3", "6: the set `T` has 100 slots times 3 orientations, and the limit is 256"),
        (long_order, "7: with the powers of B there are over 1024 moves"),
        (
            &(0..40).map(|it| format!("Set T{it} 128 2\n")).collect::<Vec<_>>().concat(),
            "37: with the set `T31`",
        ),
    ];
    for (rest, expected) in cases {
        let error = read(&format!("{HEAD}{rest}"), "a.tws").unwrap_err().to_string();
        assert!(error.starts_with(&format!("a.tws:{expected}")), "{error}");
    }
    assert_eq!(read("", "a.tws").unwrap_err().to_string(), "a.tws:1: the file defines no move");
}

#[test]
fn malformed_json_is_refused_with_its_line_and_the_cause() {
    let cases = [
        ("[1, 0, 2, 3]", "[1, 1, 2, 3]", "14: found the slot 1 of CORNERS twice"),
        ("[1, 0, 0, 0]", "[1, 0, -1, 0]", "15: invalid value: integer `-1`"),
        (
            "\"orientationDelta\": [1",
            "\"orientation\": [1",
            "15: found `orientation`, expected \"orientationDelta\"",
        ),
        (
            "\"numOrientations\": 2",
            "\"orientations\": 2",
            "6: found an object without \"numOrientations\"",
        ),
        ("\"y\": {", "\"F\": {", "17: found the key `F` twice"),
        ("{", "// floppy\n{", "1: found `// floppy`, which is not valid JSON"),
        ("4,", "4.0,", "5: invalid type: floating point `4.0`, expected a whole number"),
        ("[y2: F]", "[y2: G]", "22: found `G`, which is no move"),
        ("\"moves\": {", "\"moves\" {", "12: expected `:`"),
    ];
    for (right, wrong, expected) in cases {
        let error = read(&FLOPPY.replacen(right, wrong, 1), "a.json").unwrap_err().to_string();
        assert!(error.starts_with(&format!("a.json:{expected}")), "{error}");
    }
}

#[test]
fn files_read_the_same_however_they_are_saved() {
    for (text, name) in [(PYRAMINX, "a.tws"), (FLOPPY, "a.JSON")] {
        let utf16: Vec<_> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [utf16, text.replace('\n', " \r\n").into(), text.replace("  ", "\t").into()] {
            let puzzle = Twisty::new(&Definition::read(&bytes[..], name).unwrap()).unwrap();
            assert_eq!(puzzle, read(text, name).unwrap());
        }
    }
}

#[test]
fn a_damaged_file_is_a_puzzle_or_an_error_that_names_it() {
    let (rng, mut refused) = (&mut Rng::new(1), 0);
    for (text, name) in [(PYRAMINX, "a.tws"), (FLOPPY, "a.json")].repeat(1000) {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..=rng.below(3) {
            let (place, other) = (rng.below(bytes.len()), rng.below(bytes.len()));
            bytes[place] = bytes[other];
        }
        if let Err(error) = Definition::read(&bytes[..], name).and_then(|it| Twisty::new(&it)) {
            assert!(error.to_string().starts_with(name), "{error}");
            refused += 1;
        }
    }
    assert!((500..1900).contains(&refused), "{refused}");
}

#[test]
fn a_definition_that_was_cut_from_a_larger_one_loads() {
    let text = |moves: &str, rest: &str| {
        format!(
            r#"{{"orbits": [{{"orbitName": "DIAL", "numPieces": 1, "numOrientations": 12}}],
            "defaultPattern": {{"DIAL": {{"pieces": [0]}}}}, "moves": {{"U_PLUS_": {{{moves}}}}}{rest}}}"#
        )
    };
    let dial = r#""DIAL": {"permutation": [0], "orientationDelta": [1]}"#;
    let whole = text(&format!(r#"{dial}, "PEGS": {{}}"#), r#", "derivedMoves": {"U_PLUS_": "_"}"#);
    let solver = open(Definition::read(whole.as_bytes(), "a.json").unwrap());
    assert_eq!(solution(&solver, "U5+ U2-").unwrap(), "U_PLUS_3'");

    let damaged = [
        (text(&dial.replace("DIAL", "DAIL"), ""), "found `DAIL`, which is no set"),
        (text(dial, r#", "derivedMoves": {"U_PLUS_": "U_PLUS_2"}"#), "a second move"),
        (text(dial, r#", "derived_moves": {}"#), "expected \"derivedMoves\""),
        (
            whole.replacen("[0]}", r#"[0], "orientation": [0], "orientationmod": [1]}"#, 1),
            "expected \"orientationMod\"",
        ),
    ];
    for (text, cause) in damaged {
        let error = read(&text, "a.json").unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_group_counts_against_the_memory_limit() {
    let open = |beads: usize, memory: &Memory| {
        let rings = ["A", "B"].into_iter().fold(Definition::new("rings"), |it, set| {
            it.set(set, beads, 1).cycle(set, set, 0..beads).cycle(&set.to_lowercase(), set, [0, 1])
        });
        builtin::twisty("rings", rings).open(&Options::new().with_memory(memory.clone()))
    };
    let memory = Memory::new(64 << 20);
    let error = open(256, &memory).unwrap_err().to_string();
    assert!(error.contains("the group of this puzzle needs"), "{error}");
    let solver = open(64, &memory).unwrap();
    // Each ring has 64 + 63 + ... + 2 coset representatives, of 128 points of two bytes.
    assert!(memory.limit() - memory.available() > 2 * 2079 * 256);
    drop(solver);
    assert_eq!(memory.available(), memory.limit());
}
