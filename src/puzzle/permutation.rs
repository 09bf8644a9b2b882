//! Permutations: checking that input is one, and numbering them.

/// The factorials of 0 to 20, which are all that fit 64 bits.
pub const FACTORIALS: [u64; 21] = {
    let (mut factorials, mut n) = ([1; _], 1);
    while n < factorials.len() {
        factorials[n] = factorials[n - 1] * n as u64;
        n += 1;
    }
    factorials
};

/// The rank whose digit at each place is the number of larger values before it.
pub fn inversion_rank(values: &[u8]) -> usize {
    let digit = |place: usize| values[..place].iter().filter(|&&it| it > values[place]).count();
    (0..values.len()).map(|place| digit(place) * FACTORIALS[place] as usize).sum()
}

/// The number of permutations of `n` values, rounded.
pub fn count(n: usize) -> f64 {
    (1..=n).map(|factor| factor as f64).product()
}

/// Whether `values` holds each number from `first` on exactly once. `noun` names a value in the message.
///
/// # Errors
/// The place of the first value that is wrong, and why.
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
