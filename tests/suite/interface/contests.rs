//! A contest's format, free moves, and what else a file may need.

use deepen::catalog::{Entry, Strategy};
use deepen::engine::{AStar, Ida};
use deepen::explore::Exploration;
use deepen::notation::{Layout, Misread, Notation, Options, Reader, Warning, Words};
use deepen::puzzles::psvn::RuleFile;
use deepen::puzzles::tiles::{Goal, Tiles};
use deepen::setup::Setup;
use deepen::{Cost, Engine, Limits, Puzzle, Reason, Result};

/// Roll down to 0, which costs something only from an odd height.
#[derive(PartialEq)]
struct Slope;

impl Puzzle for Slope {
    type State = u8;
    type Move = ();

    fn moves(&self, height: &u8) -> impl IntoIterator<Item = ()> {
        (1..9).contains(height).then_some(())
    }

    fn apply(&self, height: &u8, (): ()) -> u8 {
        height - 1
    }

    fn is_goal(&self, &height: &u8) -> bool {
        height == 0
    }

    fn cost(&self, height: &u8, (): ()) -> Cost {
        (height % 2).into()
    }

    fn has_free_moves(&self) -> bool {
        true
    }
}

impl Notation for Slope {
    fn layout(&self, _: &Options) -> Layout {
        Layout::prefixed(1..=1).numbers(0..=9).with_blank().counted()
    }

    fn read(&self, words: &Words) -> Result<(Self, u8), Misread> {
        words.to_array().map(|[height]| (Self, height))
    }

    fn write(&self, height: &u8) -> String {
        format!("1 {height}")
    }

    fn write_case(&self, number: u64, out: &mut String) {
        out.extend(["Case ", &number.to_string(), ": "]);
    }

    fn write_unsolvable(&self, _: &u8, out: &mut String) {
        out.push_str("-1\n");
    }

    fn stopped_text(&self, _: &u8, reason: Reason, _: Cost) -> Option<String> {
        (reason == Reason::Depth).then(|| "too far\n".into())
    }
}

#[test]
fn a_puzzle_reads_and_answers_as_a_judge_wants() -> Result<()> {
    let solver = Entry::new("slope", |_| Ok(Slope)).open(&Options::new())?;
    let file = "a title\nn 4\nx 1 2\nx 1 x\nx 1 9\nx 1 8\n";
    let mut reader =
        Reader::new(file.as_bytes(), "f", solver.layout().skip_lines(1).columns(2..=3));
    let (mut out, mut number, limits) = (String::new(), 0, Limits::new().with_depth(4));
    while let Some(instance) = reader.read(|words| solver.read(words))? {
        number += 1;
        instance.solve(&Strategy::new(), &limits, &Setup::new())?.write_case(number, &mut out);
    }
    assert_eq!(out, "Case 1: 1: () ()\nCase 2: 0: no moves needed\nCase 3: -1\nCase 4: too far\n");
    assert!(Engine::<Slope>::allows_free_moves(&AStar::new()));
    assert!(!Engine::<Slope>::allows_free_moves(&Ida::new()));
    Ok(())
}

#[test]
fn a_solver_keeps_the_warnings_about_its_file() -> Result<()> {
    let file = RuleFile::read("1 2 GOAL 0\u{200b}".as_bytes(), "f")?;
    let solver = Entry::new("slope", |_| Ok(Slope)).open(&Options::new())?;
    let solver = solver.with_warnings([file.warnings()[0].clone(), Warning::new("f", 2, "odd")]);
    assert_eq!(solver.warnings()[1].to_string(), "f:2: odd");
    Ok(())
}

#[test]
fn tiles_take_any_goal_and_an_instance_explores_its_own_puzzle() -> Result<()> {
    assert_eq!(Tiles::new(2, 2, Goal::Snail)?, Tiles::with_goal(2, 2, &[1, 2, 0, 3])?);
    let (solver, mut states) =
        (deepen::catalog::builtin::hanoi().states(|_| 16.0).open(&Options::new())?, 0);
    assert!(deepen::heuristic::Abstraction::is_undirected(&deepen::puzzles::hanoi::Hanoi::new(2)?));
    solver.parse("1 1")?.explore(Exploration::new(&Setup::new()), |layer| {
        states += layer.states();
        Ok(())
    })?;
    assert_eq!(states, 16);
    Ok(())
}
