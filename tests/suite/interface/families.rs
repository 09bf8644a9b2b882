//! Bounded, anytime and two-way engines; grids and large boards.

use std::time::Duration;

use deepen::catalog::{Catalog, Strategy, builtin};
use deepen::check::Kind;
use deepen::engine::{Anytime, Ara, Bae, Beam, Cabs, Greedy, IdaTt, Nbs, WeightedIda, Xdp, Xup};
use deepen::heuristic::{Between, Estimates};
use deepen::notation::{Notation, Options, Reader};
use deepen::puzzles::grid::{Cell, Compass, Grid, Map, Octile, Ways};
use deepen::puzzles::pancake::{GapWithout, Pancake};
use deepen::puzzles::tiles::large::{self, LargeTiles, Tables};
use deepen::puzzles::tiles::{Goal, Guided, Manhattan, Tiles};
use deepen::search::{Driver, History, Improvement, Monitor, Search, Solution};
use deepen::setup::Setup;
use deepen::{Cost, Engine, Heuristic, Limits, Problem, Puzzle, Reason, Result};

struct Blind;

impl Heuristic<Grid> for Blind {
    type Memo = ();

    fn estimate(&self, _: &Grid, _: &Cell) -> (Cost, ()) {
        (0, ())
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn estimates_from<'a>(&'a self, _: &'a Grid, _: &Cell) -> Option<Estimates<'a, Grid>> {
        Some(Box::new(|_| 0))
    }

    fn guide(&self, _: Cost, (): &()) -> f32 {
        1.5
    }
}

#[test]
fn every_engine_on_a_grid() -> Result<()> {
    let map = Map::open("samples/rooms.map")?;
    assert_eq!((map.width(), map.height()), (16, 9));
    let grid = Grid::new(map, Ways::Four).to(3, 1)?;
    let start = grid.cell(1, 1)?;
    assert_eq!((start.x(), start.y(), grid.cost_scale()), (1, 1, 1));
    assert!(Some(grid.state_number(&start)) < grid.state_numbers());
    assert!(grid.draw_solution(&start, &[Compass::E; 2]).unwrap().contains("A*B"));
    let problem = Problem::new(&grid, start).with_heuristic(&Octile);
    let columns =
        Between::new(|_: &Grid, from: &Cell, to: &Cell| Cost::from(from.x().abs_diff(to.x())));
    let reports = [
        Anytime::new().search(&problem)?,
        Ara::new().search(&problem)?,
        Cabs::new().search(&problem)?,
        Beam::new(2)?.search(&problem)?,
        Greedy::new().search(&problem)?,
        IdaTt::new().search(&problem)?,
        WeightedIda::new(1.2)?.search(&problem)?,
        Xdp::new(1.2)?.search(&problem)?,
        Xup::new(1.2)?.search(&problem)?,
        Bae::new().search(&Problem::new(&grid, start).with_heuristic(&Blind))?,
        Nbs::new().search(&Problem::new(&grid, start).with_heuristic(&columns))?,
    ];
    assert!(reports.iter().all(|report| report.solution().unwrap().moves() == [Compass::E; 2]));
    let history: &History = reports[0].history().unwrap();
    let first: Improvement = history.improvements()[0];
    assert_eq!((history.lower_bound(), first.cost()), (2, 2));
    assert!(first.generated() > 0 && first.time() < Duration::MAX);
    Ok(())
}

#[test]
fn grids_and_large_boards_by_name() -> Result<()> {
    let entry = builtin::grid("rooms", Map::open("samples/rooms.map")?)
        .heuristic("blind", |_, _| Ok(Blind))
        .two_way("blind");
    let catalog = builtin::add_map_files(Catalog::new().with(entry).with(builtin::large_tiles()));
    let (strategy, limits, setup) =
        (Strategy::new().with_engine("bae"), Limits::new(), Setup::new());
    let instance = catalog.open("rooms", &Options::new())?.parse("1 1 3 1")?;
    let answer = instance.solve(&strategy, &limits, &setup)?;
    assert_eq!((answer.heuristic(), answer.cost()), ("blind", Some(2 * answer.cost_scale())));
    assert!(answer.history().is_none() && answer.drawing().is_some());
    Ok(())
}

#[test]
fn heavy_tiles_and_weak_gaps() -> Result<()> {
    let puzzle = LargeTiles::new(2, 2, Goal::BlankLast)?.heavy();
    assert_eq!(puzzle, LargeTiles::with_goal(2, 2, &[1, 2, 3, 0])?.heavy());
    let board: large::Board = puzzle.board(&[1, 2, 0, 3])?;
    assert_eq!(puzzle.tiles(&board), [1, 2, 0, 3]);
    let tables = Tables::build(&puzzle, &[1, 2], &Setup::new())?;
    assert_eq!(tables.estimate(&puzzle, &board).0, 3);
    assert_eq!(large::Manhattan::new(&puzzle).estimate(&puzzle, &board).0, 3);
    assert_eq!(large::LinearConflict::new(&puzzle).estimate(&puzzle, &board).0, 3);

    let pancakes = Pancake::new(5)?;
    let stack = pancakes.stack(&[1, 3, 5, 2, 4])?;
    let gaps = [0, 1, 2, 5].map(|count| GapWithout::smallest(count).estimate(&pancakes, &stack).0);
    assert_eq!(gaps, [5, 4, 2, 0]);
    Ok(())
}

#[test]
fn guides_for_beams() -> Result<()> {
    let (small, large) =
        (Tiles::new(2, 2, Goal::BlankLast)?, LargeTiles::new(2, 2, Goal::BlankLast)?);
    let guides = (
        Guided::new(&small, Manhattan::new(&small)),
        Guided::large(&large, large::Manhattan::new(&large)),
    );
    assert_eq!(guides.0.estimate(&small, &small.board(&[1, 2, 0, 3])?).0, 1);
    assert_eq!(guides.1.estimate(&large, &large.board(&[1, 2, 0, 3])?).0, 1);
    assert_eq!((small.cost_period(), large.heavy().cost_period()), (2, 1));

    let entry =
        builtin::grid("rooms", Map::open("samples/rooms.map")?).for_beams(|_| Some("zero".into()));
    let (instance, strategy) =
        (entry.open(&Options::new())?.parse("1 1 3 1")?, Strategy::new().with_engine("beam:9"));
    assert_eq!(instance.solve(&strategy, &Limits::new(), &Setup::new())?.heuristic(), "zero");
    assert_ne!(Kind::StateNumber, Kind::WrongConsistent);
    Ok(())
}

#[test]
fn eight_ways_and_stated_lengths() -> Result<()> {
    use Compass::{E, N, NE, NW, S, SE, SW, W};
    let grid = Grid::new(Map::open("samples/rooms.map")?, Ways::Eight);
    assert!(grid.moves(&grid.cell(2, 2)?).into_iter().eq([N, E, S, W, NE, SE, SW, NW]));
    let mut reader = Reader::new(
        &b"0 rooms.map 16 9 1 1 3 1 2.5\n"[..],
        "scenario",
        grid.layout(&Options::new()),
    );
    assert_eq!(reader.read(|words| Ok(grid.stated_length(words)))?, Some(Some(2.5)));
    Ok(())
}

#[test]
fn an_anytime_driver_has_solved_what_it_holds() -> Result<()> {
    struct Holding;

    impl Driver<Compass> for Holding {
        fn resume(&mut self, _: &mut Monitor) -> Result<Option<Solution<Compass>>> {
            Err(Reason::Time.into())
        }

        fn best(&self) -> Option<Solution<Compass>> {
            Some(Solution::new(vec![Compass::E], 1))
        }

        fn is_anytime(&self) -> bool {
            true
        }
    }

    let grid = Grid::new(Map::open("samples/rooms.map")?, Ways::Four).to(2, 1)?;
    let report = Search::new(&Problem::new(&grid, grid.cell(1, 1)?), Holding).finish()?;
    assert_eq!(report.solution().map(Solution::cost), Some(1));
    Ok(())
}
