//! Sokoban in the fewest steps. A push cannot be undone, states own heap memory, and each level
//! brings its own map from a file.
//!
//! `cargo run --example sokoban -- solve sokoban examples/sokoban/levels.xsb --show`

mod xsb;

use std::collections::VecDeque;
use std::process::ExitCode;

use deepen::catalog::{Catalog, Entry};
use deepen::{Cost, Puzzle, UNREACHABLE};

/// A cell's number, row by row.
type Cell = u16;

/// One level's map. Walls enclose all that the keeper can reach.
#[derive(Debug, Default, PartialEq)]
struct Sokoban {
    width: Cell,
    is_wall: Vec<bool>,
    /// For each cell, the pushes that take a lone box to the nearest target: 0 on a target.
    pushes: Vec<Cost>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Position {
    keeper: Cell,
    /// Ascending, so that equal positions are equal values.
    boxes: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Step {
    Left,
    Up,
    Right,
    Down,
}

const STEPS: [Step; 4] = [Step::Left, Step::Up, Step::Right, Step::Down];

impl Sokoban {
    /// Finds the pushes by pulling a box away from the targets.
    fn new(width: Cell, is_wall: Vec<bool>, targets: Vec<Cell>) -> Self {
        let mut level = Self { width, pushes: vec![UNREACHABLE; is_wall.len()], is_wall };
        let mut queue: VecDeque<_> = targets.into_iter().map(|target| (target, 0)).collect();
        while let Some((cell, pushes)) = queue.pop_front() {
            if level.pushes[usize::from(cell)] == UNREACHABLE {
                level.pushes[usize::from(cell)] = pushes;
                let pull =
                    |step| level.floor(cell, step).filter(|&to| level.floor(to, step).is_some());
                queue.extend(STEPS.into_iter().filter_map(pull).map(|to| (to, pushes + 1)));
            }
        }
        level
    }

    fn neighbour(&self, cell: Cell, step: Step) -> Cell {
        match step {
            Step::Left => cell.wrapping_sub(1),
            Step::Up => cell.wrapping_sub(self.width),
            Step::Right => cell.wrapping_add(1),
            Step::Down => cell.wrapping_add(self.width),
        }
    }

    /// The neighbour, unless it is a wall or off the map.
    fn floor(&self, cell: Cell, step: Step) -> Option<Cell> {
        let next = self.neighbour(cell, step);
        (self.is_wall.get(usize::from(next)) == Some(&false)).then_some(next)
    }
}

impl Puzzle for Sokoban {
    type State = Position;
    type Move = Step;

    fn moves(&self, position: &Position) -> impl IntoIterator<Item = Step> {
        let is_free = |cell: Cell| !position.boxes.contains(&cell);
        STEPS.into_iter().filter(move |&step| {
            let can_enter = |next| is_free(next) || self.floor(next, step).is_some_and(is_free);
            self.floor(position.keeper, step).is_some_and(can_enter)
        })
    }

    fn apply(&self, position: &Position, step: Step) -> Position {
        let (keeper, mut boxes) = (self.neighbour(position.keeper, step), position.boxes.clone());
        if let Ok(pushed) = boxes.binary_search(&keeper) {
            boxes[pushed] = self.neighbour(keeper, step);
            boxes.sort_unstable();
        }
        Position { keeper, boxes }
    }

    fn is_goal(&self, position: &Position) -> bool {
        position.boxes.iter().all(|&cell| self.pushes[usize::from(cell)] == 0)
    }

    /// A box that can reach no target, as in a corner, makes the sum `UNREACHABLE`: a dead end.
    fn heuristic(&self, position: &Position) -> Cost {
        let pushes = position.boxes.iter().map(|&cell| self.pushes[usize::from(cell)]);
        pushes.fold(0, Cost::saturating_add)
    }

    fn heap_bytes(&self, position: &Position) -> usize {
        position.boxes.capacity() * size_of::<Cell>()
    }
}

fn main() -> ExitCode {
    // The empty map only reads levels, and each of those is a puzzle of its own.
    let entry = Entry::new("sokoban", |_| Ok(Sokoban::default()));
    let catalog = Catalog::new().with(entry.about("push every box onto a target"));
    deepen::cli::run(catalog.with_program("sokoban", "1.0", "Solves Sokoban levels"))
}
