//! Every kind of instructions that the processor has is compared with the definition, byte by byte.

use std::array;

use itertools::Itertools;

use super::modular::Instructions;
use super::{ModularShuffles, Shuffle, Source};

/// Gives numbers below its argument, from a linear congruential generator.
fn random(mut state: u64) -> impl FnMut(usize) -> usize {
    move |bound| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    }
}

#[test]
#[cfg(target_arch = "aarch64")]
fn arm_uses_neon() {
    assert!(matches!(Instructions::detected().last(), Some(Instructions::Vectors(_))));
}

#[test]
fn a_shuffle_copies_sets_and_keeps_bytes() {
    fn check<const WIDTH: usize>() {
        let mut below = random(WIDTH as u64);
        for _ in 0..100 {
            let before: [u8; WIDTH] = array::from_fn(|_| below(256) as u8);
            let (mut writes, mut expected) = (Vec::new(), before);
            for (target, expected) in expected.iter_mut().enumerate() {
                let (position, value) = (below(WIDTH), below(256) as u8);
                let source;
                (source, *expected) = match below(4) {
                    0 => continue,
                    1 => (Source::Constant(value), value),
                    _ => (Source::Position(position as u8), before[position]),
                };
                writes.push((target as u8, source));
            }
            let shuffle = Shuffle::new(writes);
            assert_eq!(shuffle.apply(&before), expected);
            assert_eq!(shuffle.without_vectors(&before), expected);
        }
    }
    check::<16>();
    check::<32>();
    check::<48>();
    check::<64>();
    check::<256>();
}

#[test]
fn modular_shuffles_copy_and_add() {
    // Runs of positions that exchange their bytes: how many there are, and their modulus.
    let shapes: [&[(usize, usize)]; 4] = [
        &[(12, 24), (8, 24)],
        &[(30, 60), (20, 60)],
        &[(1, 256), (256, 256), (85, 255)],
        &[(32, 1)],
    ];
    for (seed, shape) in (0..20).zip(shapes.into_iter().cycle()) {
        let (mut below, mut moduli, mut moves) = (random(seed), Vec::new(), vec![Vec::new(); 3]);
        for &(count, modulus) in shape {
            for mv in &mut moves {
                mv.extend((0..count).map(|_| (moduli.len() + below(count), below(2 * modulus))));
            }
            moduli.resize(moduli.len() + count, modulus);
        }
        let mut shuffles = ModularShuffles::new(&moduli, moves.iter().cloned());
        let mut before = moduli.iter().map(|&modulus| below(modulus) as u8).collect_vec();
        before.resize(32 * shuffles.blocks(), 0);
        for (number, mv) in moves.iter().enumerate() {
            let mut expected = vec![0; before.len()];
            for (at, &(source, addend)) in mv.iter().enumerate() {
                expected[at] = ((usize::from(before[source]) + addend) % moduli[at]) as u8;
            }
            for instructions in Instructions::detected() {
                shuffles.instructions = instructions;
                let mut after = vec![[0xaa; 32]; shuffles.blocks()];
                shuffles.apply(number, before.as_chunks().0, &mut after);
                assert_eq!(after.as_flattened(), expected, "{instructions:?}");
            }
        }
    }
}

#[test]
#[should_panic(expected = "16 bytes have no position 16")]
fn a_shuffle_refuses_a_source_beyond_its_width() {
    Shuffle::<16>::new([(0, Source::Position(16))]);
}

#[test]
#[should_panic(expected = "the same modulus")]
fn modular_shuffles_refuse_a_source_with_another_modulus() {
    ModularShuffles::new(&[2, 3], [vec![(1, 0), (0, 0)]]);
}
