//! Scrambles and states as people write them.

use deepen::catalog::Catalog;
use deepen::notation::Options;

use crate::support::Deepen;

const PYRAMINX: &str = "solve samples/pyraminx.tws";

#[test]
fn each_way_to_write_a_scramble_means_the_plain_one() {
    let solver = Catalog::builtin().open("cube", &Options::new()).unwrap();
    let state = |text: &str| solver.parse(text).expect(text).text();
    let alike: [(&str, &[&str]); 6] = [
        (
            "R U2 F'",
            &[
                "R U2 F’",
                "R U2 F′",
                "R1 U2 F3",
                "R U2' F1'",
                "RU2F'",
                "R, U², F`",
                "\"R U2 F'\"",
                "Ｒ\u{a0}U2\tF'",
            ],
        ),
        (
            "R U2 F'",
            &[
                "12. R U2 F'",
                "3) R U2 F' // easy",
                "R U2 F' # easy",
                "ScrambleAlg a\nR U2\n# b\n\nF'\nEnd",
            ],
        ),
        (
            "R U R U R U",
            &["(R U)3", "(R U)*3", "(R U) × 3", "((R U))2 (R) U", "(U' R')3'", "(R U)108"],
        ),
        ("R U R' U'", &["[R, U]", "[U, R]'", "[R U] R' U'"]),
        ("F R U R' U' F'", &["[F: [R, U]]", "F [R,U] F'"]),
        ("R D R' U R D' R' U'", &["[[R: D], U]"]),
    ];
    for (plain, forms) in alike {
        for form in forms {
            assert_eq!(state(form), state(plain), "{form}");
        }
    }
}

#[test]
fn a_file_may_mix_scrambles_blocks_and_patterns() {
    let file = "U L\n\nScramble twisted # U\nAXES\n1 2 3 4\n1 0 0 0\nEnd\n{\n  \"AXES\": {\n    \"pieces\": [0, 1, 2, 3]\n  }\n}\nB'";
    let out = Deepen::new().run(PYRAMINX, file).success();
    let costs: Vec<_> = out.lines().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!([costs[0], costs[2], costs[3]], ["2", "0", "1"]);
    assert!(costs.len() == 4 && costs[1].parse::<u32>().unwrap() > 2);
}

#[test]
fn what_is_generated_can_be_solved() {
    for puzzle in ["samples/pyraminx.tws", "samples/domino.json", "cube --size 2"] {
        let deepen = Deepen::new();
        let instances = deepen.run(&format!("generate {puzzle} --count 5"), "").success();
        let answers = deepen.run(&format!("solve {puzzle}"), &instances).success();
        assert!(answers.lines().count() == 5 && !answers.contains("unsolvable"), "{answers}");
    }
}

#[test]
fn a_bad_instance_is_refused_at_its_line() {
    let cases = [
        ("U\n\nU Q2 L", "3: found `Q2`, which is no move; the moves are U L R B"),
        ("ScrambleAlg a\nU\n\nL u\nEnd", "4: found `u`, which is no move"),
        ("U\nScrambleAlg a\nU", "2: the scramble that begins here has no end"),
        ("(U L", "1: found the end, expected the `)` that closes `(`"),
        ("[U, L, R]", "1: found `,`, expected the `]`"),
        ("[U; L]", "1: found `;`, expected the `]`"),
        ("U\" L", "1: found a lone quotation mark"),
        ("ScrambleAlg U L\nEnd", "1: found `L` after ScrambleAlg and one name"),
        ("ScrambleAlg a\nL\nEnd U", "3: found `U` after End"),
        (
            "{\"AXES\": {\"pieces\": [0, 1, 2, 3], \"Orientation\": [1, 0, 0, 0]}}",
            "1: found `Orientation`, expected \"orientation\"",
        ),
        ("U L)", "1: found `)` without an opening bracket"),
        ("(U L)R", "1: found `R` after a bracket"),
        ("U99999999999999999999", "1: found `U99999999999999999999`, which is no move"),
        (&"(".repeat(100_000), "1: found brackets over 64 deep"),
        ("Scramble a\nAXES\n1 2 3\nEnd", "3: found 3 numbers, and the set AXES has 4 slots"),
        (
            "Scramble a\nAXES\n1 2 3 3\nEnd",
            "1: piece 4 of the 4 in AXES is not in the goal, or not so often",
        ),
        (
            "Scramble a\nAXES\n1 2 3 4\n0 ? 0 0\nEnd",
            "1: piece 2 of the 4 in AXES lacks an orientation",
        ),
        ("{\n\"TIPS\": {}\n}", "2: found `TIPS`, which is no set; the sets are EDGES AXES"),
        ("{\n\"AXES\": {\n\"pieces\": [0, 1, 2 3]}}", "3: expected `,` or `]`"),
    ];
    for (input, expected) in cases {
        let run = Deepen::new().run(PYRAMINX, input);
        assert!(run.code == Some(2) && run.err.contains(&format!(":{expected}")), "{run:?}");
    }
}

#[test]
fn facelets_on_several_lines_are_not_taken_for_scrambles() {
    for (size, line) in [(3, "UUFUUFUUF"), (3, "       U U U"), (2, "UUUU")] {
        let run = Deepen::new().run(&format!("solve cube --size {size}"), line);
        assert!(run.code == Some(2) && run.err.contains("on one line"), "{run:?}");
    }
    let solver = Catalog::builtin().open("cube", &Options::new()).unwrap();
    let state = |text: &str| solver.parse(text).unwrap().text();
    assert_eq!([state(&"RU".repeat(10)), state("R R U")], [state("(R U)10"), state("R2 U")]);
}

#[test]
fn counts_old_rotations_and_the_marks_of_other_programs_are_read() {
    let solver = Catalog::builtin().open("cube", &Options::new()).unwrap();
    let state = |text: &str| solver.parse(text).expect(text).text();
    let alike: [(&str, &[&str]); 6] = [
        (
            "F U F U F U",
            &["(F U) x3", "(F U)x3", "(F U) X 3", "(F U)^3", "(U' F')' x3", "(F U) x108"],
        ),
        ("[F, D]4", &["[F, D] x4", "([F, D])2 *2"]),
        ("F U x2", &["(F U) (x2)", "(F U) x2'", "(F U)1 x2", "(F U) x x"]),
        ("F x U y' R z2", &["F [r] U [d] R [f2]", "F [l'] U [u'] R [b b]"]),
        ("r U r' U'", &["[r, U]", "(r) U (r') U'"]),
        (
            "F' U2 L",
            &[
                "F- U2- L",
                "F' . U2 ... L.",
                "F'@0 U2@310 @1.5s L@977",
                "F' U2 L (3f*)",
                "F' U2 L  (3f, 4q)",
            ],
        ),
    ];
    for (plain, forms) in alike {
        for form in forms {
            assert_eq!(state(form), state(plain), "{form}");
        }
    }
    assert_eq!(Deepen::new().run(PYRAMINX, "(U) x2").success(), "1: U\n");
}

#[test]
fn a_scramble_that_can_mean_two_things_is_refused_with_both() {
    let solver = Catalog::builtin().open("cube", &Options::new()).unwrap();
    let cases = [
        ("(F U) x2", "write (...)2 to repeat the moves in the bracket, or (...) (x2) for the move"),
        ("[F, U]x2 D", "can mean two things"),
        ("F U x5", "write (...)5 to repeat"),
        ("[F'] U", "write [f'] for the rotation, or F' for the move"),
        ("[\"F\", \"U\"]", "expected the `]`"),
        ("F-U-L", "no move"),
        ("F (1f) U", "no move"),
    ];
    for (scramble, expected) in cases {
        let error = solver.parse(scramble).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
