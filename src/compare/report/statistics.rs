//! Averages, spreads and confidence intervals.

use distrs::StudentsT;

/// Some measurements, at least one, in ascending order.
#[derive(Clone, Debug)]
pub(super) struct Sample(Vec<f64>);

impl Sample {
    pub fn new(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_unstable_by(f64::total_cmp);
        (!values.is_empty()).then_some(Self(values))
    }

    pub fn values(&self) -> &[f64] {
        &self.0
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    /// The sample standard deviation, which needs at least two values.
    pub fn deviation(&self) -> Option<f64> {
        let mean = self.mean();
        let squares: f64 = self.0.iter().map(|value| (value - mean).powi(2)).sum();
        (self.0.len() > 1).then(|| (squares / (self.0.len() - 1) as f64).sqrt())
    }

    /// Interpolates between neighbours, as R and `NumPy` do by default.
    pub fn quantile(&self, share: f64) -> f64 {
        let place = share * (self.0.len() - 1) as f64;
        #[expect(clippy::cast_sign_loss, reason = "a share is not negative")]
        let (below, above) = (self.0[place.floor() as usize], self.0[place.ceil() as usize]);
        if below < above { below + (above - below) * place.fract() } else { below }
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }
}

pub(super) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0_u64), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / count as f64)
}

/// How many times less time, or fewer nodes, a contender takes than the baseline.
#[derive(Clone, Copy, Debug)]
pub struct Speedup {
    factor: f64,
    interval: Option<(f64, f64)>,
}

impl Speedup {
    /// From one ratio for each instance.
    pub(crate) fn new(ratios: impl IntoIterator<Item = f64>) -> Option<Self> {
        let logs = Sample::new(ratios.into_iter().map(f64::ln))?;
        let (mean, size) = (logs.mean(), logs.0.len() as f64);
        let interval = logs.deviation().map(|deviation| {
            let margin = StudentsT::ppf(0.975, size - 1.0) * deviation / size.sqrt();
            ((mean - margin).exp(), (mean + margin).exp())
        });
        Some(Self { factor: mean.exp(), interval })
    }

    /// The geometric mean of the ratios, one for each instance.
    pub fn factor(&self) -> f64 {
        self.factor
    }

    /// The 95% confidence interval, by Student's t on the logarithms of the ratios. It is `None` for a single instance.
    pub fn interval(&self) -> Option<(f64, f64)> {
        self.interval
    }
}
