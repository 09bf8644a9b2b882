//! Permutations: checking that input is one, numbering them, and searching for symmetries.

/// The factorials of 0 to 20, which are all that fit 64 bits.
pub const FACTORIALS: [u64; 21] = {
    let (mut factorials, mut n) = ([1; _], 1);
    while n < factorials.len() {
        factorials[n] = factorials[n - 1] * n as u64;
        n += 1;
    }
    factorials
};

/// Ranks a permutation in the factorial number system. Each digit is the number of larger values before that index.
pub fn inversion_rank(values: &[u8]) -> usize {
    let digit = |place: usize| values[..place].iter().filter(|&&it| it > values[place]).count();
    (0..values.len()).map(|place| digit(place) * FACTORIALS[place] as usize).sum()
}

/// The number of permutations of `n` values, rounded.
pub fn count(n: usize) -> f64 {
    (1..=n).map(|factor| factor as f64).product()
}

/// Checks that `values` holds each number from `first` on exactly once. `noun` names a value in the message.
///
/// # Errors
/// The index of the first wrong value, and a message that says what is wrong.
pub fn check(values: &[u8], first: u8, noun: &str) -> Result<(), (usize, String)> {
    let expected = usize::from(first)..usize::from(first) + values.len();
    for (place, &value) in values.iter().enumerate() {
        if !expected.contains(&value.into()) {
            let last = expected.end - 1;
            return Err((place, format!("found {noun} {value}, expected {first} to {last}")));
        }
        if values[..place].contains(&value) {
            let missing = expected.clone().find(|&number| !values.contains(&(number as u8)));
            let missing = missing.unwrap_or(expected.end);
            return Err((place, format!("found {noun} {value} twice, and no {noun} {missing}")));
        }
    }
    Ok(())
}

/// Searches for symmetries: the permutations `p` for which `relations[p[a]][p[b]] == relations[a][b]` always holds.
/// `relations` is a square matrix of at most 256 rows.
///
/// The search goes in lexicographic order, and stops after about `effort` steps. `visit` gets each permutation and
/// the effort that is left. It returns how much is left after its own work, or 0 to stop the search.
///
/// ```
/// let path = [vec![0, 1, 0], vec![1, 0, 1], vec![0, 1, 0]];
/// let mut found = Vec::new();
/// deepen::puzzle::permutation::automorphisms(&path, 1000, |images, effort| {
///     found.push(images.to_vec());
///     effort
/// });
/// assert_eq!(found, [[0, 1, 2], [2, 1, 0]]);
/// ```
pub fn automorphisms(
    relations: &[Vec<u64>],
    effort: usize,
    mut visit: impl FnMut(&[u8], usize) -> usize,
) {
    extend(relations, &mut Vec::new(), effort, &mut visit);
}

/// Tries each way to complete the partial permutation `images`, and returns the effort that is left.
fn extend(
    relations: &[Vec<u64>],
    images: &mut Vec<u8>,
    mut effort: usize,
    visit: &mut dyn FnMut(&[u8], usize) -> usize,
) -> usize {
    let next = images.len();
    if next == relations.len() {
        return visit(images, effort);
    }
    for target in 0..relations.len() {
        effort = effort.saturating_sub(2);
        if effort == 0 {
            break;
        }
        let agrees = |(earlier, &image): (usize, &u8)| {
            let image = usize::from(image);
            image != target
                && relations[earlier][next] == relations[image][target]
                && relations[next][earlier] == relations[target][image]
        };
        if relations[next][next] == relations[target][target]
            && images.iter().enumerate().all(agrees)
        {
            images.push(target as u8);
            effort = extend(relations, images, effort.saturating_sub(next), visit);
            images.pop();
        }
    }
    effort
}
