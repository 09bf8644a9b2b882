//! Files of scrambles with titles, comments and columns.

use crate::support::Deepen;

#[test]
fn a_file_of_scrambles_reads_the_same_however_it_is_saved() {
    let files = [
        "Practice, week 12\n\n1. F U2\n2. L' D R",
        "Übungen für Montag;;\nF U2;;\n;;\n\"\",\"\"\nL' D R;;",
        "Scramble\nF U2\nL' D R",
        "sep=;\nNo.;Time;Comment;Scramble;Date\n1;8.10;R was #1;F U2;2025-01-02\n;;;;\n2;DNF(9.3);;L' D R",
        "My times\n#,SCRAMBLE,Solution\n#1,\"F, U2\",U2 F'\n# a rest\n#2,\"L' D\nR\",\"a \"\"lucky\"\" one\"",
        "time\tscramble\n8.1\tF U2\ntime\tscramble\n9.3\tL' D R",
        "\"8.10\";\"F U2\";\"2025-01-02 10:00\"\n2,L' D R",
        "/* B\n B # */ F /* R */ U2\nL' D R // /* B",
    ];
    for file in files {
        assert_eq!(Deepen::new().run("solve cube", file).out, "2: U2 F'\n3: R' D' L\n", "{file}");
    }
}

#[test]
fn a_line_that_could_be_a_damaged_scramble_is_never_skipped() {
    let cases = [
        ("F Q2 U\nR", "1: found `Q2`, which is no move"),
        ("Q2 T'\nR", "1: found `Q2`"),
        ("FUQR\nR", "1: found `FUQR`"),
        ("Warm up with F U2\nR", "1: found `Warm`"),
        ("1) missing\n2) R", "1: found `missing`"),
        ("R\nSecond round\nU", "2: found `Second`, which is no move"),
        ("wwogybrrg\nR", "1: found"),
        ("Nothing here", "1: found `Nothing here` and no scramble below it"),
        ("scramblealg a\nR\nEnd", "1: found `scramblealg`"),
        ("Scramble list\nR", "1: `Scramble` begins a block"),
        ("R\n#NAME?\nU", "2: found `#NAME?`, a spreadsheet's error value"),
        ("#1 R U", "1: found moves after `#1`"),
        ("time,scramble\n#####,F", "2: cannot tell whether this line is a comment"),
        ("scramble,time\n#1 R U,8.1", "2: cannot tell whether this line is a comment"),
        ("R\n...", "2: found only dots"),
        ("R U (9f)", "1: the closing length is 9 moves, but the scramble has 2"),
        ("R /* U\nF", "1: found `/*` without `*/`"),
        ("R U;U' R'", "1: found moves in several cells"),
        ("time,scramble\n8.1,R, U", "2: found 3 cells, and the header has 2"),
        ("time,scramble\n8.1,\n9.3,R", "2: found no scramble in column 2"),
        ("time,scramble\n8.1,\"R\n9.3,U", "2: found a quotation mark that is never closed"),
    ];
    for (file, expected) in cases {
        let run = Deepen::new().run("solve cube", file);
        assert!(
            run.code == Some(2) && run.err.contains(&format!(":{expected}")),
            "{file}: {run:?}"
        );
    }
}

#[test]
fn facelets_in_any_letters_are_no_title() {
    assert_eq!(
        Deepen::new().run("solve cube --size 2", "aaaa cccc gggg iiii kkkk oooo\nR").out,
        "0: no moves needed\n1: R'\n"
    );
}

#[test]
fn a_definition_may_be_named_as_in_ksolve() {
    let deepen = Deepen::new();
    let file = deepen.cache.path().join("pyraminx.def");
    std::fs::copy("samples/pyraminx.tws", &file).unwrap();
    assert_eq!(
        deepen.run_on("describe", &file).success().lines().nth(1),
        Some("moves: U U' L L' R R' B B'")
    );
}
