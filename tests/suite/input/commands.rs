//! What the commands make of files, goals and flags.

use crate::support::Deepen;

#[test]
fn the_flags_reach_each_command_that_reads_instances() {
    let (deepen, file) = (Deepen::new(), "two towers\n7 1 1 x\n8 1 1 y\n");
    let run =
        |command| deepen.run(&format!("{command} hanoi - --skip-lines 1 --columns 2-3"), file);
    assert_eq!(run("solve").success().matches("3: ").count(), 2);
    assert_eq!(run("check").success().matches("passed").count(), 2);
    assert!(run("compare --engines astar").success().contains("2/2"));
    // Two discs have 4² positions.
    assert_eq!(run("explore").success().matches("total           16\n").count(), 2);
    for columns in ["0-2", "3-2", "a", "-2"] {
        assert_eq!(deepen.run(&format!("solve hanoi --columns={columns}"), "").code, Some(2));
    }
}

#[test]
fn any_board_can_be_the_goal() {
    let deepen = Deepen::new();
    let solve = |options: &str, board: &str| deepen.run(&format!("solve tiles {options}"), board);
    for goal in ["snail", "1,2,3,8,0,4,7,6,5", "1238x4765"] {
        let answers = solve(&format!("--goal {goal}"), "2 8 3 1 6 4 7 0 5\n1 2 3 4 5 6 7 8 0");
        assert_eq!(answers.out, "5: U U L D R\nunsolvable\n");
    }
    let snail = "1 2 3 4 12 13 14 5 11 0 15 6 10 9 8 7";
    assert_eq!(solve("--goal snail", snail).success(), "0: no moves needed\n");
    assert_eq!(solve("--goal snail --size 4x3", "1 2 3 10 0 4 9 11 5 8 7 6").success(), "1: D\n");
    assert_eq!(solve("--goal 1,0,2,3,4,5 --size 2x3", "0 1 2 3 4 5").success(), "1: R\n");
    for (options, cause) in [
        ("--goal 1,0,2,3,4,5", "give --size"),
        ("--goal 1,1,2,3", "tile 1 twice"),
        ("--goal 1,0,2,3 --size 3x3", "this board has 9"),
        ("--goal spiral", "snail"),
        ("--goal 1,0,2,3", "a tile is a number from 0 to 3"),
    ] {
        let refusal = solve(options, "0 1 2 3 4 5 6 7 8");
        assert!(refusal.code == Some(2) && refusal.err.contains(cause), "{refusal:?}");
    }
}

#[test]
fn heuristics_and_generated_boards_follow_the_goal() {
    let deepen = Deepen::new();
    for goal in ["3x3 --goal snail", "3x3 --goal 8,0,1,7,6,5,2,3,4", "2x4 --goal 7,1,2,3,4,5,0,6"] {
        let run = |command: &str, input: &str| {
            deepen.run(&format!("{command} --size {goal}"), input).success()
        };
        let boards = run("generate tiles --count 12", "");
        let blind = run("solve tiles --engine bfs", &boards);
        assert!(!blind.contains("unsolvable"));
        for heuristic in ["manhattan", "linear-conflict", "pdb"] {
            assert_eq!(run(&format!("solve tiles --heuristic {heuristic}"), &boards), blind);
        }
    }
}

#[test]
fn a_time_in_capital_m_is_refused_as_ambiguous() {
    let run = |time| Deepen::new().run(&format!("solve hanoi --time-limit {time}"), "1");
    assert!(run("5M").code == Some(2) && run("5M").err.contains("write 5m; for months, 5months"));
    assert_eq!(run("5months").err, "");
    assert_eq!(run("5m").err, "");
}
