//! Which cells of a map can reach each other.

use itertools::Itertools;

use super::map::{Ground, Map};
use crate::store::DisjointSets;

/// The connected regions of a map. They are the same for four and for eight ways, since no diagonal
/// cuts a corner.
///
/// A region is stored for each run of like cells in a row. That takes far less memory than storing one for each
/// cell.
pub(super) struct Regions {
    /// In the order of their cells.
    runs: Vec<Run>,
}

#[derive(Clone, Copy)]
struct Run {
    /// The numbers of its first cell, and of the one after its last.
    start: u32,
    end: u32,
    /// The index of the first run of its region.
    region: u32,
}

impl Regions {
    /// The most bytes that the regions of `map` take, while they are found.
    pub fn bytes_for(map: &Map) -> usize {
        runs(map).count() * (size_of::<Run>() + size_of::<u32>())
    }

    pub fn new(map: &Map) -> Self {
        let (mut runs, width) = (runs(map).collect_vec(), map.width() as u32);
        let mut sets = DisjointSets::new(runs.len());
        let mut first_above = 0;
        for (index, run) in runs.iter().enumerate() {
            while runs[first_above].end + width <= run.start {
                first_above += 1;
            }
            for above in (first_above..).take_while(|&above| runs[above].start + width < run.end) {
                if runs[above].ground(map) == run.ground(map) {
                    sets.join(index, above);
                }
            }
        }
        for (index, run) in runs.iter_mut().enumerate() {
            run.region = sets.least(index) as u32;
        }
        Self { runs }
    }

    /// The region of the cell with this number, unless that is blocked.
    pub fn of(&self, cell: usize) -> Option<u32> {
        let run = self.runs.get(self.runs.partition_point(|run| run.end as usize <= cell))?;
        (run.start as usize <= cell).then_some(run.region)
    }

    /// The number of the middle cell of the largest region of land, or of water if there is no land.
    pub fn middle_of_largest(&self, map: &Map) -> usize {
        let mut sizes = vec![0; self.runs.len()];
        for run in &self.runs {
            sizes[run.region as usize] += run.end - run.start;
        }
        let rank = |&first: &usize| (self.runs[first].ground(map) == Ground::Land, sizes[first]);
        let largest = (0..sizes.len()).max_by_key(rank).unwrap_or(0);
        let members = self.runs.iter().filter(|run| run.region as usize == largest);
        let middle = members.flat_map(|run| run.start..run.end).nth(sizes[largest] as usize / 2);
        middle.unwrap_or(0) as usize
    }
}

impl Run {
    fn ground(self, map: &Map) -> Ground {
        Ground::of(map.symbols()[self.start as usize])
    }
}

/// The runs of free cells, without their regions.
fn runs(map: &Map) -> impl Iterator<Item = Run> {
    let rows = map.symbols().chunks(map.width());
    let alike = rows.flat_map(|row| row.chunk_by(|&a, &b| Ground::of(a) == Ground::of(b)));
    let mut end = 0;
    alike.filter_map(move |cells| {
        let start = end;
        end += cells.len() as u32;
        (Ground::of(cells[0]) != Ground::Blocked).then_some(Run { start, end, region: 0 })
    })
}
