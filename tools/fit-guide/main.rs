//! Fits the weights of the sliding tiles' heuristic `guided`.
//!
//! `cargo run --release -- FILE` writes them to `FILE`, which can then replace `src/puzzles/tiles/guide/weights.txt`.
//! Without `FILE`, it runs one small round and writes nothing.
//!
//! Training starts from the crate's weights. In each round, beam searches solve seeded boards with the weights so
//! far. For each layer of a search, Adam (Kingma and Ba, 2015) then moves a softmax over some of its states towards
//! the state that the solution went through. The layers of all earlier rounds are kept, because each round shows only
//! the faults of its own weights.
//!
//! A change to the terms changes the order of the weights. Then start from a file of zeros with a positive weight
//! for the estimate.

#[path = "../../src/puzzles/tiles/guide/mod.rs"]
mod guide;

use std::sync::Mutex;

use deepen::engine::Beam;
use deepen::heuristic::{Heuristic, Step};
use deepen::limits::Cores;
use deepen::puzzle::{Random, Rng};
use deepen::puzzles::tiles::large::{Board, LargeTiles};
use deepen::puzzles::tiles::{Goal, LinearConflict};
use deepen::search::Solution;
use deepen::{Cost, Engine, Limits, Problem, Puzzle, Result};
use guide::layout::{Layout, Placed};
use guide::windows::Windows;
use guide::{ESTIMATE, Guide};
use itertools::{Itertools, izip};

/// For each round: the boards of each size, and the width of the beams.
const ROUNDS: [(usize, usize); 5] = [(300, 300), (300, 600), (300, 1200), (300, 2400), (200, 4800)];
const SIDES: [u8; 3] = [6, 7, 8];
/// How many other states of a layer are compared with the one on the solution.
const RIVALS: usize = 12;
/// One layer in so many is kept, and none of the last ones, where any guide is accurate.
const THINNING: usize = 3;
const LAST_LAYERS: usize = 25;
const BATCH: usize = 256;
const EPOCHS: usize = 2;
/// The first step size, in hundredths, and the pull of each weight to zero.
const RATE: f32 = 2.0;
const DECAY: f32 = 4e-9;

/// The boards of one size, and the terms of their scores.
struct Size {
    puzzle: LargeTiles,
    layout: Layout,
    conflicts: LinearConflict<Board>,
    tiles: Placed<Vec<(usize, f32)>>,
    windows: Windows<[u16; 2]>,
}

/// Some states of a layer, the solution's first.
struct Layer<'a> {
    size: &'a Size,
    boards: Vec<Board>,
}

impl Size {
    fn new(side: u8) -> Result<Self> {
        let puzzle = LargeTiles::new(side.into(), side.into(), Goal::BlankFirst)?;
        let layout = Layout { rows: side, columns: side, homes: (0..side * side).collect() };
        Ok(Self {
            conflicts: LinearConflict::new(&puzzle),
            tiles: layout.table(|tile, cell| layout.terms(tile, cell)),
            windows: Windows::new(&layout, |both| both.map(|it| (ESTIMATE + 1 + it) as u16)),
            puzzle,
            layout,
        })
    }

    /// Visits the number of each weight in a board's rank, with its factor.
    fn terms(&self, board: &Board, mut visit: impl FnMut(usize, f32)) {
        visit(ESTIMATE, self.conflicts.estimate(&self.puzzle, board).0 as f32);
        let mut laid = [0; 64];
        for (cell, &tile) in self.puzzle.tiles(board).iter().enumerate() {
            laid[cell] = tile;
            for &(term, value) in &self.tiles[usize::from(tile)][cell] {
                visit(term, value);
            }
            if tile != 0 {
                self.windows.visit(
                    cell as u8,
                    |cell| laid[usize::from(cell)],
                    |[with, without]| {
                        visit(with.into(), 1.0);
                        visit(without.into(), -1.0);
                    },
                );
            }
        }
    }

    /// A shuffled board, or as often the end of a random walk, which leaves tiles nearer their homes.
    fn board(&self, rng: &mut Rng) -> Result<Board> {
        if rng.below(2) == 0 {
            return Ok(self.puzzle.random_state(rng));
        }
        let mut board = self.puzzle.board(&self.layout.homes)?;
        for _ in 0..200 + rng.below(2 * self.layout.homes.len().pow(2)) {
            let moves = self.puzzle.moves(&board).into_iter().collect_vec();
            board = self.puzzle.apply(&board, moves[rng.below(moves.len())]);
        }
        Ok(board)
    }

    /// Layers of the beams that solve so many boards.
    fn play(
        &self,
        weights: &[f32],
        (boards, width): (usize, usize),
        seed: u64,
    ) -> Result<Vec<Layer<'_>>> {
        let (guide, mut rng) = (Guide::new(&self.layout, weights), Rng::new(seed));
        let (mut layers, mut lengths) = (Vec::new(), Vec::new());
        let limits = Limits::new().with_cores(Cores::new(1));
        for _ in 0..boards {
            let mut board = self.board(&mut rng)?;
            let watch = Watch { size: self, guide: &guide, layers: Mutex::default() };
            let problem =
                Problem::new(&self.puzzle, board).with_heuristic(&watch).with_limits(&limits);
            let report = Beam::new(width)?.search(&problem)?;
            let Some(moves) = report.solution().map(Solution::moves) else { continue };
            lengths.push(moves.len());
            let watched = watch.layers.into_inner().unwrap();
            for (&mv, states) in izip!(moves, watched).take(moves.len().saturating_sub(LAST_LAYERS))
            {
                if states.len() == width && rng.below(THINNING) == 0 {
                    let rivals = (0..RIVALS).map(|_| states[rng.below(width)]);
                    layers.push(Layer {
                        size: self,
                        boards: [board].into_iter().chain(rivals).collect(),
                    });
                }
                board = self.puzzle.apply(&board, mv);
            }
        }
        let mean = lengths.iter().sum::<usize>() as f64 / lengths.len() as f64;
        println!(
            "side {}, width {width}: {} solved in {mean:.1} moves",
            self.layout.rows,
            lengths.len()
        );
        Ok(layers)
    }
}

/// The guide, which also notes the states of each layer.
struct Watch<'a> {
    size: &'a Size,
    guide: &'a Guide,
    layers: Mutex<Vec<Vec<Board>>>,
}

impl Heuristic<LargeTiles> for Watch<'_> {
    /// With the score and the depth.
    type Memo = (<LinearConflict<Board> as Heuristic<LargeTiles>>::Memo, i32, usize);

    fn estimate(&self, puzzle: &LargeTiles, board: &Board) -> (Cost, Self::Memo) {
        let (h, memo) = self.size.conflicts.estimate(puzzle, board);
        (h, (memo, self.guide.score(|cell| puzzle.tiles(board)[usize::from(cell)]), 0))
    }

    fn update(
        &self,
        puzzle: &LargeTiles,
        (memo, score, depth): &Self::Memo,
        step: Step<LargeTiles>,
    ) -> (Cost, Self::Memo) {
        let mut layers = self.layers.lock().unwrap();
        layers.resize_with(depth + 1, Vec::new);
        if layers[*depth].last() != Some(step.parent()) {
            layers[*depth].push(*step.parent());
        }
        let [parent, child] = [step.parent(), step.child()].map(|board| puzzle.tiles(board));
        let gain = |tiles: &[u8], other: &[u8]| {
            let cell = memchr::memchr(0, other).unwrap() as u8;
            self.guide.gain(cell, |cell| tiles[usize::from(cell)])
        };
        let score = score + gain(child, parent) - gain(parent, child);
        let (h, memo) = self.size.conflicts.update(puzzle, memo, step);
        (h, (memo, score, depth + 1))
    }

    fn guide(&self, h: Cost, &(_, score, _): &Self::Memo) -> f32 {
        self.guide.rank(score, h)
    }
}

impl Layer<'_> {
    /// Adds to the `gradient` of the loss, and gives the loss.
    fn learn(&self, weights: &[f32], gradient: &mut [f32]) -> f32 {
        let logit = |board: &Board| {
            let mut rank = 0.0;
            self.size.terms(board, |term, value| rank += weights[term] * value);
            -rank / 100.0
        };
        let logits = self.boards.iter().map(logit).collect_vec();
        let odds = logits.iter().map(|logit| (logit - logits[0]).min(30.0).exp()).collect_vec();
        let total: f32 = odds.iter().sum();
        for (number, (board, odds)) in izip!(&self.boards, odds).enumerate() {
            let error = (f32::from(number == 0) - odds / total) / 100.0;
            self.size.terms(board, |term, value| gradient[term] += error * value);
        }
        total.ln()
    }
}

fn fit(weights: &mut [f32], layers: &[Layer], rng: &mut Rng) {
    let (mut means, mut squares) = (vec![0.0; weights.len()], vec![0.0; weights.len()]);
    let (steps, mut loss) = ((EPOCHS * layers.len()).div_ceil(BATCH), 0.0);
    for step in 1..=steps {
        let mut gradient = vec![0.0; weights.len()];
        for _ in 0..BATCH {
            loss += layers[rng.below(layers.len())].learn(weights, &mut gradient);
        }
        let rate = RATE * (1.0 - step as f32 / steps as f32);
        let [of_means, of_squares] = [0.9_f32, 0.99].map(|kept| 1.0 - kept.powf(step as f32));
        for (weight, mean, square, sum) in izip!(&mut *weights, &mut means, &mut squares, gradient)
        {
            let slope = sum / BATCH as f32 + DECAY * *weight;
            *mean += 0.1 * (slope - *mean);
            *square += 0.01 * (slope * slope - *square);
            *weight -= rate * *mean / of_means / ((*square / of_squares).sqrt() + 1e-6);
        }
    }
    println!("{} layers, mean loss {:.3}", layers.len(), loss / (steps * BATCH) as f32);
}

fn main() -> Result<()> {
    let file = std::env::args_os().nth(1);
    let rounds = if file.is_some() { &ROUNDS[..] } else { &[(4, 100)] };
    let sizes: Vec<Size> = SIDES.into_iter().map(Size::new).try_collect()?;
    let (mut weights, mut layers, mut rng) = (guide::weights(), Vec::new(), Rng::new(1));
    let mut count = 0;
    Windows::new(&sizes[0].layout, |[with, without]| count = count.max(with.max(without) + 1));
    weights.resize(ESTIMATE + 1 + count, 0.0);
    for &round in rounds {
        let rounded = &weights.iter().map(|weight| weight.round()).collect_vec();
        std::thread::scope(|scope| {
            let seeded = sizes.iter().map(|size| (size, rng.next_u64()));
            let plays =
                seeded.map(|(size, seed)| scope.spawn(move || size.play(rounded, round, seed)));
            for played in plays.collect_vec() {
                layers.extend(played.join().unwrap()?);
            }
            Ok::<(), deepen::Error>(())
        })?;
        assert!(!layers.is_empty(), "no beam solved its board");
        fit(&mut weights, &layers, &mut rng);
        if let Some(file) = &file {
            let line =
                |weights: &[f32]| weights.iter().map(|it| it.round() as i32).join(" ") + "\n";
            std::fs::write(file, weights.chunks(27).map(line).join("")).unwrap();
        }
    }
    Ok(())
}
