//! One contender's results and figures.

use std::ops::RangeInclusive;

use super::record::Ending;
use super::runs::{ContenderInfo, Timing};
use super::settings::Settings;
use super::statistics::{Sample, Speedup};
use crate::Cost;

/// One contender's result on one instance, with its repeats merged.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// The median run, with the median time.
    pub run: Timing,
    pub repeats: usize,
    /// The standard deviation of the repeats' times, as a share of their mean.
    pub noise: Option<f64>,
    /// The cost and the number of moves of the cheapest solution by any contender.
    pub best: Option<(Cost, u64)>,
    /// Whether it counts towards the means, as every contender solved this instance.
    pub counts: bool,
}

impl Cell {
    /// Merges `repeats`, of which there is at least one. A stopped run ranks as slower than any
    /// answer, so the instance is answered if most repeats answered it.
    pub fn new(repeats: &mut [Timing], best: Option<(Cost, u64)>) -> Self {
        let stopped = |run: &Timing| run.ending == Ending::Stopped;
        repeats.sort_by(|a, b| stopped(a).cmp(&stopped(b)).then(a.seconds.total_cmp(&b.seconds)));
        let (below, mut run) = (repeats[(repeats.len() - 1) / 2], repeats[repeats.len() / 2]);
        if !stopped(&run) {
            run.seconds = f64::midpoint(below.seconds, run.seconds);
        }
        run.peak_bytes = repeats.iter().map(|run| run.peak_bytes).max().unwrap_or_default();
        let times = Sample::new(repeats.iter().filter(|run| !stopped(run)).map(|run| run.seconds));
        let noise = times.and_then(|times| Some(times.deviation()? / times.mean()));
        Self { run, repeats: repeats.len(), noise, best, counts: false }
    }

    pub fn is_solved(&self) -> bool {
        self.run.ending == Ending::Solved
    }
}

/// One contender's line in a [`Summary`](super::Summary).
///
/// Nodes and time are taken over the instances that all contenders solved. They are `None` for a
/// contender that solved none.
#[derive(Clone, Debug)]
pub struct Row {
    pub(super) contender: ContenderInfo,
    /// In the order of the instances.
    pub(super) cells: Vec<Cell>,
    pub(super) times: Option<Sample>,
    pub(super) speedup: Option<Speedup>,
}

impl Row {
    pub(super) fn new(contender: ContenderInfo, cells: Vec<Cell>) -> Self {
        let mut row = Self { contender, cells, times: None, speedup: None };
        row.times = Sample::new(row.counted().map(|run| run.seconds));
        row
    }

    /// The contender's name, such as `ida/centre`.
    pub fn name(&self) -> &str {
        &self.contender.name
    }

    /// The number of instances solved.
    pub fn solved(&self) -> u64 {
        self.ended(Ending::Solved)
    }

    /// The number of instances proved unsolvable.
    pub fn unsolvable(&self) -> u64 {
        self.ended(Ending::Unsolvable)
    }

    /// The number of instances that a limit stopped.
    pub fn stopped(&self) -> u64 {
        self.ended(Ending::Stopped)
    }

    /// The mean, over the instances that it solved, of its cost divided by the best contender's.
    pub fn cost_ratio(&self) -> Option<f64> {
        let ratios = self.cells.iter().filter(|cell| cell.is_solved()).map(|cell| {
            let best = cell.best.map_or(cell.run.cost, |(cost, _)| cost);
            if cell.run.cost == best { 1.0 } else { cell.run.cost as f64 / best.max(1) as f64 }
        });
        mean(ratios)
    }

    /// The mean number of nodes expanded.
    pub fn expanded(&self) -> Option<f64> {
        mean(self.counted().map(|run| run.expanded as f64))
    }

    /// The mean number of nodes generated.
    pub fn generated(&self) -> Option<f64> {
        mean(self.counted().map(|run| run.generated as f64))
    }

    /// The median time of a search.
    pub fn seconds(&self) -> Option<f64> {
        self.times.as_ref().map(Sample::median)
    }

    /// Nodes generated in a second, over all its instances, stopped ones too.
    pub fn nodes_per_second(&self) -> Option<f64> {
        let runs = self.cells.iter().map(|cell| cell.run);
        let generated = mean(runs.clone().map(|run| run.generated as f64))?;
        Some(generated / mean(runs.map(|run| run.seconds))?)
    }

    /// The most memory that one of its searches held.
    pub fn peak_bytes(&self) -> Option<u64> {
        self.cells.iter().map(|cell| cell.run.peak_bytes).max()
    }

    /// The time to build or load its tables. Of several shards, the longest.
    pub fn setup_seconds(&self) -> Option<f64> {
        self.contender.setup.values().copied().reduce(f64::max)
    }

    /// How many times faster it is than the baseline.
    pub fn speedup(&self) -> Option<Speedup> {
        self.speedup
    }

    /// The median, over the instances, of how much the repeats' times vary.
    pub(super) fn noise(&self) -> Option<f64> {
        Some(Sample::new(self.cells.iter().filter_map(|cell| cell.noise))?.median())
    }

    /// The runs that count towards the means.
    pub(super) fn counted(&self) -> impl Iterator<Item = &Timing> {
        self.cells.iter().filter(|cell| cell.counts).map(|cell| &cell.run)
    }

    /// The number of its runs that the experiment still lacks.
    pub(super) fn missing_runs(&self, settings: &Settings) -> u64 {
        let stored: u64 = self.cells.iter().map(|cell| cell.repeats as u64).sum();
        settings.instances.saturating_mul(settings.repeats.into()) - stored
    }

    /// The instances on which it lacks a run.
    pub(super) fn missing_instances(&self, settings: &Settings) -> Vec<RangeInclusive<u64>> {
        let mut gaps = Vec::new();
        let mut previous = 0;
        for cell in self.cells.iter().filter(|cell| cell.repeats == settings.repeats as usize) {
            gaps.extend(
                (previous + 1 < cell.run.instance).then(|| previous + 1..=cell.run.instance - 1),
            );
            previous = cell.run.instance;
        }
        gaps.extend((previous < settings.instances).then(|| previous + 1..=settings.instances));
        gaps
    }

    fn ended(&self, ending: Ending) -> u64 {
        self.cells.iter().filter(|cell| cell.run.ending == ending).count() as u64
    }
}

pub(super) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0_u64), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / count as f64)
}
