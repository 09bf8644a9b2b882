//! Table entries that threads share.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const LOW_BITS: u64 = u64::from_ne_bytes([0x7f; 8]);

/// Bytes that threads update, in words so that a scan reads eight at once.
pub(super) struct SharedBytes<'a>(pub &'a mut [AtomicU64]);

impl SharedBytes<'_> {
    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> u8 {
        (self.0[index / 8].load(Relaxed) >> (index % 8 * 8)) as u8
    }

    /// Sets the byte if that makes it greater, and says whether it did.
    #[inline(always)]
    pub(super) fn raise(&self, index: usize, byte: u8) -> bool {
        let shift = index % 8 * 8;
        let raised = |word: u64| {
            let old = (word >> shift) as u8;
            (byte > old).then(|| word ^ u64::from(old ^ byte) << shift)
        };
        self.0[index / 8].fetch_update(Relaxed, Relaxed, raised).is_ok()
    }

    /// Raises each byte to its counterpart in `draft`.
    pub(super) fn absorb(&mut self, draft: &[[u8; 8]]) {
        for (word, bytes) in self.0.iter_mut().map(AtomicU64::get_mut).zip(draft) {
            *word = greater_bytes(*word, u64::from_le_bytes(*bytes));
        }
    }
}

/// The top bit of each byte of `word` that equals `byte`.
#[inline(always)]
pub(super) fn bytes_equal_to(word: u64, byte: u8) -> u64 {
    let difference = word ^ u64::from_ne_bytes([byte; 8]);
    !(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS)
}

/// The greater of each pair of bytes.
#[inline(always)]
fn greater_bytes(one: u64, other: u64) -> u64 {
    let low_bits_win = (one | !LOW_BITS) - (other & LOW_BITS);
    let wins = (one & !other | !(one ^ other) & low_bits_win) & !LOW_BITS;
    other ^ (one ^ other) & (wins | (wins - (wins >> 7)))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    #[test]
    fn words_compare_as_their_bytes_do() {
        for (a, b) in (0..=255).cartesian_product(0..=255) {
            let word = |even, odd| u64::from_le_bytes([even, odd, even, odd, even, odd, even, odd]);
            assert_eq!(super::greater_bytes(word(a, b), word(b, a)), word(a.max(b), a.max(b)));
            assert_eq!(
                super::bytes_equal_to(word(a, b), a),
                word(128, if a == b { 128 } else { 0 })
            );
        }
    }
}
