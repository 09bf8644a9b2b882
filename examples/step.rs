//! Steps A* through a small sliding-tile board, and prints what each step does.
//!
//! `cargo run --example step`

use deepen::engine::{AStar, Steppable};
use deepen::notation::Notation;
use deepen::puzzles::tiles::{Goal, Manhattan, Tiles};
use deepen::trace::{Event, Trace};
use deepen::{Problem, Result};

fn main() -> Result<()> {
    let puzzle = Tiles::new(3, 3, Goal::BlankFirst)?;
    let (board, manhattan) = (puzzle.board(&[1, 2, 5, 3, 4, 0, 6, 7, 8])?, Manhattan::new(&puzzle));
    let problem = Problem::new(&puzzle, board).with_heuristic(&manhattan);
    let trace = Trace::new(&problem, 1000);
    let mut search = AStar::new().start(&trace.follow(problem));

    while search.outcome().is_none() {
        search.step()?;
        for event in trace.take_events() {
            match event {
                Event::Bound(round) => println!("no solution costs less than {}", round.bound()),
                Event::Expand(node) => println!("expand {}", puzzle.write(node.state())),
                Event::Generate(node) => {
                    let cut = node.cut().map(|cut| format!(", cut: {cut:?}")).unwrap_or_default();
                    println!(
                        "    {}: g {}, h {}{cut}",
                        puzzle.write(node.state()),
                        node.g(),
                        node.h()
                    );
                }
                Event::Solution(cost) => println!("solved at a cost of {cost}"),
                _ => {}
            }
        }
    }
    Ok(())
}
