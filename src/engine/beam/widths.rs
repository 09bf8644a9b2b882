//! The width of each layer of a beam that must end just before a deadline.

use std::time::Duration;

use crate::heuristic::BeamWidths;

/// The beam is planned to take this share of the time that is left.
const MARGIN: f64 = 0.95;
/// No layer gets less than this share of the full width.
const NARROWEST: f64 = 0.01;
/// How much of the forecast a full layer's time replaces.
const SMOOTHING: f64 = 0.25;

pub(super) struct WidthSchedule {
    /// For each depth: its share of the states, and the sum of that and all later ones.
    shares: Vec<(f64, f64)>,
    widest: usize,
    seconds_a_state: f64,
    /// The time that was left before this layer.
    left: Duration,
}

impl WidthSchedule {
    /// For a beam of about so many `layers`, with this much time `left`.
    pub(crate) fn new(
        widths: BeamWidths,
        layers: usize,
        widest: usize,
        seconds_a_state: f64,
        left: Duration,
    ) -> Self {
        let first = widths.first.clamp(NARROWEST, 1.0);
        let taper = widths.taper.clamp(f64::MIN_POSITIVE, 1.0);
        let mut later = 2.0 * NARROWEST;
        let share = |to_go: usize| {
            let to_go = to_go as f64 / layers as f64;
            let share =
                (to_go / taper).powi(2).clamp(NARROWEST, 1.0) * (1.0 - (1.0 - first) * to_go);
            later += share;
            (share, later)
        };
        let mut shares: Vec<_> = (0..=layers).map(share).collect();
        shares.reverse();
        Self { shares, widest, seconds_a_state, left }
    }

    /// Notes that a layer of so many `states` is done. A layer far below its `width` counts less in the forecast.
    pub(crate) fn record(&mut self, states: usize, width: usize, left: Duration) {
        let seconds = std::mem::replace(&mut self.left, left).saturating_sub(left).as_secs_f64();
        let weight = SMOOTHING * (states as f64 / width as f64).min(1.0);
        self.seconds_a_state += weight * (seconds / states.max(1) as f64 - self.seconds_a_state);
    }

    /// The width of the layer at this `depth`.
    #[expect(clippy::cast_sign_loss, reason = "times are not negative")]
    pub(crate) fn width(&self, depth: usize) -> usize {
        let (share, all) = self.shares[depth.min(self.shares.len() - 1)];
        let states = MARGIN * self.left.as_secs_f64() / self.seconds_a_state;
        ((states * share / all) as usize).clamp(1, self.widest)
    }

    /// The greatest width that is planned, before the first layer.
    #[expect(clippy::cast_sign_loss, reason = "shares are not negative")]
    pub(super) fn peak(&self) -> usize {
        let peak = self.shares.iter().fold(0.0, |peak, &(share, _)| share.max(peak));
        ((self.width(0) as f64 * peak / self.shares[0].0) as usize).min(self.widest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layers_are_equally_wide_unless_the_heuristic_says_otherwise() {
        let shares = |widths| {
            let schedule = WidthSchedule::new(widths, 4, usize::MAX, 1e-6, Duration::from_secs(1));
            schedule.shares[..4].iter().map(|&(share, _)| share).collect::<Vec<_>>()
        };
        assert_eq!(shares(BeamWidths::EVEN), [1.0; 4]);
        assert_eq!(shares(BeamWidths { first: 0.5, taper: 0.5 }), [0.5, 0.625, 0.75, 0.875 / 4.0]);
    }

    #[test]
    fn a_beam_ends_just_in_time_however_wrong_the_forecast() {
        let tapered = BeamWidths { first: 0.2, taper: 0.4 };
        for (widths, forecast) in
            itertools::iproduct!([BeamWidths::EVEN, tapered], [0.2e-6, 1e-6, 5e-6])
        {
            let mut left = Duration::from_secs(10);
            let mut schedule = WidthSchedule::new(widths, 100, usize::MAX, forecast, left);
            for depth in 0..=100 {
                let width = schedule.width(depth);
                left = left.checked_sub(Duration::from_micros(width as u64)).unwrap();
                schedule.record(width, width, left);
            }
            assert!(left < Duration::from_millis(100), "{left:?}");
        }
    }
}
