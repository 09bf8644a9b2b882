//! Choosing the few distances that a packed table can hold.

use itertools::Itertools;

use crate::{Cost, UNREACHABLE};

/// The choice takes time that grows with the square of the candidates.
const MOST_CANDIDATES: usize = 256;

/// Up to `most` distances, ascending, such that rounding the others down to them loses the least.
/// `histogram` has each distance, ascending, with its number of entries.
pub(crate) fn choose(histogram: &[(Cost, u64)], most: usize) -> Vec<Cost> {
    if let [finite @ .., (UNREACHABLE, _)] = histogram {
        return [choose(finite, most - 1), vec![UNREACHABLE]].concat();
    }
    let runs = histogram.chunks(histogram.len().div_ceil(MOST_CANDIDATES).max(1));
    let runs =
        runs.map(|run| (run[0].0, run.iter().map(|&(_, count)| count).sum::<u64>())).collect_vec();
    // For each first candidate: the greatest sum of the rounded distances from there on, and its levels.
    let mut best = vec![(0_u128, Vec::new()); runs.len() + 1];
    for levels in 1..=most.min(runs.len()) {
        let from = |first: usize| {
            let (level, mut entries) = (runs[first].0, 0);
            let ends = (first + 1..=runs.len()).filter_map(|end| {
                entries += u128::from(runs[end - 1].1);
                (levels > 1 || end == runs.len())
                    .then(|| (entries * u128::from(level) + best[end].0, end))
            });
            let (sum, end) = ends.max().unwrap_or_default();
            (sum, [&[level], &best[end].1[..]].concat())
        };
        best = (0..runs.len()).map(from).chain([(0, Vec::new())]).collect();
    }
    best.swap_remove(0).1
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use crate::puzzle::Rng;

    #[test]
    fn no_other_levels_lose_less() {
        let mut rng = Rng::new(1);
        for distances in (1..10).cycle().take(200) {
            let histogram =
                (0..distances).map(|at| (3 * at + rng.below(3) as u64, 1 + rng.below(99) as u64));
            let histogram = histogram.collect_vec();
            let sum = |levels: &[u64]| {
                let rounded = |distance| levels.iter().rfind(|&&level| level <= distance).copied();
                histogram
                    .iter()
                    .map(|&(distance, count)| Some(rounded(distance)? * count))
                    .sum::<Option<u64>>()
            };
            let all = histogram.iter().map(|entry| entry.0).combinations(histogram.len().min(4));
            let chosen = super::choose(&histogram, 4);
            assert!(chosen.len() <= 4);
            assert_eq!(sum(&chosen), all.filter_map(|levels| sum(&levels)).max());
        }
    }
}
