//! The built-in cube, against published figures.

use deepen::catalog::{Catalog, Solver};
use deepen::notation::{self, Notation, Options};
use deepen::puzzles::twisty::{Definition, Twisty};
use deepen::setup::Setup;

use super::{counts, fact, solution};
use crate::support::{Deepen, records};

const SOLVED: &str = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";

fn cube(options: &[(&str, &str)]) -> Solver {
    let options = options.iter().fold(Options::new(), |all, &(name, value)| all.with(name, value));
    Catalog::builtin().open("cube", &options).unwrap()
}

/// OEIS A080601, A080602, A079761 and A079762.
#[test]
fn counts_are_the_published_ones_in_both_metrics() {
    let count = |options: &[_], farthest| counts(&cube(options), farthest, &Setup::new());
    assert_eq!(count(&[], 5), [1, 18, 243, 3240, 43_239, 574_908]);
    assert_eq!(count(&[("metric", "quarter")], 5), [1, 12, 114, 1068, 10_011, 93_840]);
    let pocket = [1, 9, 54, 321, 1847, 9992, 50_136, 227_536, 870_072, 1_887_748, 623_800, 2644];
    assert_eq!(count(&[("size", "2")], 99), pocket);
    assert_eq!(count(&[("size", "2"), ("metric", "quarter")], 6), [1, 6, 27, 120, 534, 2256, 8969]);
}

#[test]
fn groups_and_symmetries_are_the_known_ones() {
    let facts =
        |options: &[_]| ["order of the group", "symmetries"].map(|it| fact(&cube(options), it));
    assert_eq!(facts(&[]), ["43,252,003,274,489,856,000", "48"]);
    assert_eq!(facts(&[("moves", "U,R")]), ["73,483,200", "4"]);
    assert_eq!(facts(&[("moves", "U2,D2,R2,L2,F2,B2")]), ["663,552", "48"]);
    assert_eq!(facts(&[("size", "2")]), ["3,674,160", "6"]);
}

#[test]
fn facelets_are_in_kociembas_order() {
    let text = |scramble| cube(&[]).parse(scramble).unwrap().text();
    assert_eq!(text("R"), "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB");
    assert_eq!(text("F"), "UUUUUULLLURRURRURRFFFFFFFFFRRRDDDDDDLLDLLDLLDBBBBBBBBB");
    let superflip = "UBULURUFURURFRBRDRFUFLFRFDFDFDLDRDBDLULBLFLDLBUBRBLBDB";
    assert_eq!(text("U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2"), superflip);

    let colours = superflip.replace('U', "w").replace('D', "y").replace('F', "g").replace('L', "o");
    let spaced = superflip.replace("", " ");
    let faces: Vec<_> = (0..6).map(|face| &superflip[9 * face..][..9]).collect();
    for form in [superflip, &colours, &spaced, &faces.join(" "), &faces.join("/")] {
        assert_eq!(text(form), superflip, "{form}");
    }
}

#[test]
fn a_cube_is_solved_as_it_is_held_after_the_scramble() {
    let (large, small) = (cube(&[]), cube(&[("size", "2")]));
    let cases = [
        ("x y", ""),
        ("Rw", "L'"),
        ("r'", "L"),
        ("M", "R' L"),
        ("E", "U' D"),
        ("S", "F B'"),
        ("R y", "F'"),
    ];
    for (scramble, expected) in cases {
        assert_eq!(solution(&large, scramble).unwrap(), expected, "{scramble}");
    }
    for (scramble, expected) in [("R L'", ""), ("L", "R'"), ("U x", "F'")] {
        assert_eq!(solution(&small, scramble).unwrap(), expected, "{scramble}");
    }
    assert_eq!(solution(&cube(&[("moves", "M,U")]), "M U2 M'").unwrap(), "M U2 M'");
}

#[test]
fn a_twisted_corner_a_flipped_edge_or_a_swap_is_unsolvable_at_once() {
    let changed = |changes: &[(usize, u8)]| {
        let mut facelets = SOLVED.as_bytes().to_vec();
        for &(place, letter) in changes {
            facelets[place] = letter;
        }
        String::from_utf8(facelets).unwrap()
    };
    let cases = [
        (changed(&[(8, b'F'), (9, b'U'), (20, b'R')]), "a piece of CORNERS is twisted"),
        (changed(&[(7, b'F'), (19, b'U')]), "a piece of EDGES is twisted"),
        (changed(&[(10, b'F'), (19, b'R')]), "just two are swapped"),
    ];
    for (facelets, hint) in cases {
        let run = Deepen::new().run("solve cube", facelets);
        assert!(run.out == "unsolvable\n" && run.err.contains(hint), "{run:?}");
    }
    assert_eq!(solution(&cube(&[("moves", "U,R")]), "F"), None);
}

#[test]
fn bad_facelets_are_refused_with_the_cause() {
    let mirrored = format!("{}RU{}", &SOLVED[..8], &SOLVED[10..]);
    let cases = [
        (&SOLVED[1..], "found 53 facelets, and a cube of size 3 has 54"),
        (&SOLVED.replacen('U', "R", 1), "found 10 facelets R, expected 9"),
        (&mirrored, "at URF, which no piece has in this order"),
    ];
    for (facelets, cause) in cases {
        let error = cube(&[]).parse(facelets).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_net_has_colours_only_where_they_are_asked_for() {
    let puzzle = Twisty::new(&Definition::cube(2).unwrap()).unwrap();
    let (_, state) = notation::parse(&puzzle, "U").unwrap();
    let net = "     U U\n     U U\nF F  R R  B B  L L\nL L  F F  R R  B B\n     D D\n     D D";
    assert_eq!(puzzle.draw(&state), net);
    assert_eq!(puzzle.draw_in_colour(&state).matches("48;5;").count(), 24);

    let deepen = Deepen::new();
    let mut command = deepen.command("solve cube --show");
    let file = deepen.cache.path().join("scramble");
    std::fs::write(&file, "U").unwrap();
    assert!(!deepen.run_on("solve cube --show", &file).success().contains('\x1b'));
    assert!(command.arg(file).env("CLICOLOR_FORCE", "1").output().unwrap().stdout.contains(&0x1b));
}

#[test]
fn a_short_scramble_builds_no_table_worth_keeping() {
    let deepen = Deepen::new();
    let run = deepen.run("solve cube --format jsonl", "R U2 F' L D B2 R'").success();
    assert_eq!(records(&run)[0]["cost"], 7);
    assert_eq!(std::fs::read_dir(deepen.cache.path()).unwrap().count(), 0);
}

/// The cube after `F`, worked out by hand.
const REID: &str = "LF UR UB UL RF DR DB DL FU FD BR BL LFU URB UBL LDF RUF RFD DLB DBR";

#[test]
fn reids_notation_is_a_state() {
    assert_eq!(solution(&cube(&[]), REID).unwrap(), "F'");
    assert_eq!(solution(&cube(&[]), &REID.to_lowercase()).unwrap(), "F'");
    assert_eq!(solution(&cube(&[("size", "2")]), &REID[36..]).unwrap(), "F'");
    for (text, cause) in [(&REID[3..], "found 19 pieces"), (&REID.replace("UL", "UR"), "facelets")]
    {
        let error = cube(&[]).parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// The numbers are those of the moves `F` and `y` in the 3x3x3 and 2x2x2 definitions of cubing.js.
#[test]
fn patterns_are_numbered_as_in_cubing_js() {
    let corners = r#""CORNERS": {"pieces": [3,1,2,5,0,4,6,7], "orientation": [1,0,0,2,2,1,0,0]}"#;
    let rest = r#""EDGES": {"pieces": [9,1,2,3,8,5,6,7,0,4,10,11], "orientation": [1,0,0,0,1,0,0,0,1,1,0,0]},
        "CENTERS": {"pieces": [0,1,2,3,4,5], "orientation": [0,0,1,0,0,0], "orientationMod": [1,1,1,1,1,1]}"#;
    assert_eq!(solution(&cube(&[]), &format!("{{{corners}, {rest}}}")).unwrap(), "F'");
    assert_eq!(solution(&cube(&[("size", "2")]), &format!("{{{corners}}}")).unwrap(), "F'");
    let turned = r#"{"CORNERS": {"pieces": [1,2,3,0,7,4,5,6]}, "CENTERS": {"pieces": [0,2,3,4,1,5]},
        "EDGES": {"pieces": [1,2,3,0,5,6,7,4,10,8,11,9], "orientation": [0,0,0,0,0,0,0,0,1,1,1,1]}}"#;
    assert_eq!(solution(&cube(&[]), turned).unwrap(), "");
    assert_eq!(
        solution(&cube(&[("size", "2")]), "Scramble u\nCORNERS\n2 3 4 1 5 6 7 8\nEnd").unwrap(),
        "U'"
    );
}

#[test]
fn the_state_of_a_cube_is_not_taken_for_moves() {
    let faces = "URFDLB".chars().enumerate();
    let other =
        super::open(faces.fold(Definition::new("ring").set("S", 7, 1), |it, (slot, face)| {
            it.cycle(&face.to_string(), "S", [slot, slot + 1])
        }));
    let turned = cube(&[]).parse("R U").unwrap().text();
    for state in [&turned, &turned[1..], &turned.replace("", " "), REID] {
        let error = other.parse(state).unwrap_err().to_string();
        assert!(error.contains("built-in puzzle `cube`"), "{error}");
    }
    assert!(
        other.parse(&"URFDLB".repeat(4)).is_ok() && other.parse(&format!("({turned})")).is_ok()
    );
    let error = cube(&[]).parse(&turned[1..].replace("", " ")).unwrap_err().to_string();
    assert!(error.contains("found 53 facelets"), "{error}");
}

#[test]
fn a_cube_whose_centres_move_is_held_by_a_corner_or_must_be_told_its_orientation() {
    assert_eq!(solution(&cube(&[("moves", "M,U")]), "x M U").unwrap(), "U' M'");
    for options in ["--size 2 --moves U,R,L", "--moves U,R,F,D,L,B,M,E,S"] {
        let run = Deepen::new().run(&format!("solve cube {options}"), "R L'");
        assert!(run.code == Some(2) && run.err.contains("--orientation fixed"), "{run:?}");
        let run = Deepen::new().run(&format!("solve cube {options} --orientation fixed"), "R L'");
        assert_eq!(run.success(), "2: R' L\n");
    }
}
