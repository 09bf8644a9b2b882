//! The orders in which best-first search takes its nodes.

use crate::{Cost, Error, Result};

/// A function of `g` and `h`, of which the least comes first.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Priority {
    AStar,
    Weighted(Weight),
    Greedy,
    Xdp(Weight),
    Xup(Weight),
}

impl Priority {
    /// The key of a node in the open list. A floating-point key is stored as its bits, which sort
    /// in the same order.
    #[inline(always)]
    pub(crate) fn key(self, g: Cost, h: Cost) -> Cost {
        match self {
            Self::AStar => g + h,
            Self::Weighted(weight) => g.saturating_add(weight.times(h)),
            Self::Greedy => h,
            Self::Xdp(weight) => weight.downward_parabola(g, h).to_bits(),
            Self::Xup(weight) => weight.upward_parabola(g, h).to_bits(),
        }
    }

    /// What is known of the least cost, when no open node has a lesser `key`.
    #[inline(always)]
    #[expect(clippy::cast_sign_loss, reason = "keys are not negative")]
    pub(crate) fn lower_bound(self, key: Cost) -> Cost {
        match self {
            Self::AStar => key,
            Self::Weighted(weight) => weight.divide(key),
            Self::Greedy => 0,
            Self::Xdp(_) | Self::Xup(_) => (f64::from_bits(key) * (1.0 - 1e-9)) as Cost,
        }
    }

    /// The first solution costs at most this many times the optimum. `None` if it is optimal.
    pub(crate) fn suboptimality(self) -> Option<f64> {
        match self {
            Self::AStar => None,
            Self::Weighted(weight) | Self::Xdp(weight) | Self::Xup(weight) => Some(weight.factor),
            Self::Greedy => Some(f64::INFINITY),
        }
    }
}

/// A weight in fixed point. Every rounding is downwards, which keeps the bounds true.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weight {
    pub(crate) factor: f64,
    fixed: u64,
}

impl Weight {
    const FRACTION_BITS: u32 = 20;

    /// # Errors
    /// [`Error::Invalid`] unless `factor` is from 1 to 1,000,000.
    pub(crate) fn new(factor: f64) -> Result<Self> {
        if (1.0..=1e6).contains(&factor) {
            Ok(Self::of(factor))
        } else {
            Err(Error::Invalid(format!("found the weight {factor}, expected 1 to 1000000")))
        }
    }

    #[expect(clippy::cast_sign_loss, reason = "weights are at least 1")]
    pub(crate) fn of(factor: f64) -> Self {
        Self { factor, fixed: (factor * f64::from(1 << Self::FRACTION_BITS)) as u64 }
    }

    #[inline]
    pub(crate) fn times(self, cost: Cost) -> Cost {
        let product = u128::from(cost) * u128::from(self.fixed);
        (product >> Self::FRACTION_BITS).try_into().unwrap_or(Cost::MAX)
    }

    /// Not inlined, or every other priority would pay for the conversions.
    #[inline(never)]
    fn downward_parabola(self, g: Cost, h: Cost) -> f64 {
        let (g, h, w) = (g as f64, h as f64, self.factor);
        let root = ((g - h).powi(2) + 4.0 * w * h * g).sqrt();
        (g + (2.0 * w - 1.0) * h + root) / (2.0 * w)
    }

    #[inline(never)]
    fn upward_parabola(self, g: Cost, h: Cost) -> f64 {
        let (g, h, w) = (g as f64, h as f64, self.factor);
        let root = ((g + h).powi(2) + 4.0 * w * (w - 1.0) * h * h).sqrt();
        (g + h + root) / (2.0 * w)
    }

    pub(crate) fn divide(self, cost: Cost) -> Cost {
        ((u128::from(cost) << Self::FRACTION_BITS) / u128::from(self.fixed)) as Cost
    }
}
