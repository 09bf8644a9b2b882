//! The shuffle instructions of each processor. Holding a value of one of these types proves that the
//! processor has them.

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::{vorrq_u8, vqtbl1q_u8};
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{
    __m128i, _mm_adds_epu8, _mm_or_si128, _mm_set1_epi8, _mm_xor_si128,
    _mm256_broadcastsi128_si256, _mm256_or_si256, _mm256_shuffle_epi8,
};

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use bytemuck::must_cast;

/// One instruction picks from this many bytes.
pub(super) const LANE: usize = 16;
pub(super) type Lane = [u8; LANE];
/// The widest instruction fills this many bytes.
pub(super) const BLOCK: usize = 2 * LANE;
pub(super) type Block = [u8; BLOCK];
/// An index that picks zero. Any other must be below [`LANE`].
pub(super) const NOWHERE: u8 = 0xff;

/// Instructions that shuffle one lane: SSSE3 on x86-64, and NEON on ARM.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vectors(());

#[cfg(target_arch = "x86_64")]
#[expect(clippy::unused_self, reason = "it proves that the instructions exist")]
impl Vectors {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("ssse3").then_some(Self(()))
    }

    /// Turns positions in a whole array into indices for its lane that begins at `start`. A position
    /// in another lane picks zero.
    #[inline(always)]
    pub fn indices_in_lane(self, positions: Lane, start: u8) -> Lane {
        // SAFETY: every x86-64 processor has SSE2.
        must_cast(unsafe {
            // The sum has its top bit set, which picks zero, unless the offset is below 16.
            let offsets = _mm_xor_si128(must_cast(positions), _mm_set1_epi8(start.cast_signed()));
            _mm_adds_epu8(offsets, _mm_set1_epi8(0x70))
        })
    }

    /// The bytes of `lane` at these `indices`, combined with `earlier` by a bitwise or.
    #[inline(always)]
    pub fn pick(self, earlier: Lane, lane: Lane, indices: Lane) -> Lane {
        let [earlier, mut lane, indices]: [__m128i; 3] = must_cast([earlier, lane, indices]);
        // SAFETY: `self` proves that the processor has SSSE3, and `pshufb` touches only these registers.
        // It is assembly because the intrinsic is not inlined into code that is compiled without SSSE3.
        must_cast(unsafe {
            std::arch::asm!(
                "pshufb {}, {}",
                inout(xmm_reg) lane,
                in(xmm_reg) indices,
                options(nomem, nostack, preserves_flags),
            );
            _mm_or_si128(earlier, lane)
        })
    }
}

#[cfg(target_arch = "aarch64")]
#[expect(clippy::unused_self, reason = "it proves that the instructions exist")]
impl Vectors {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }

    /// In NEON, every index from 16 up picks zero.
    #[inline(always)]
    pub fn indices_in_lane(self, positions: Lane, start: u8) -> Lane {
        positions.map(|position| position ^ start)
    }

    #[inline(always)]
    pub fn pick(self, earlier: Lane, lane: Lane, indices: Lane) -> Lane {
        // SAFETY: `self` proves that the processor has NEON, and the instructions touch no memory.
        must_cast(unsafe {
            vorrq_u8(must_cast(earlier), vqtbl1q_u8(must_cast(lane), must_cast(indices)))
        })
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
impl Vectors {
    pub fn detect() -> Option<Self> {
        None
    }

    pub fn indices_in_lane(self, _: Lane, _: u8) -> Lane {
        unreachable!("no vectors are detected on this processor")
    }

    pub fn pick(self, _: Lane, _: Lane, _: Lane) -> Lane {
        unreachable!("no vectors are detected on this processor")
    }
}

/// Instructions that fill two lanes at once.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2(());

#[cfg(target_arch = "x86_64")]
#[expect(clippy::unused_self, reason = "it proves that the instructions exist")]
impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    /// As [`Vectors::pick`], for twice as many bytes.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn pick(self, earlier: Block, lane: Lane, indices: Block) -> Block {
        let twice = _mm256_broadcastsi128_si256(must_cast(lane));
        must_cast(_mm256_or_si256(
            must_cast(earlier),
            _mm256_shuffle_epi8(twice, must_cast(indices)),
        ))
    }
}
