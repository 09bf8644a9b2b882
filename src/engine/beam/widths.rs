//! The width of each layer of a beam that is to end just in time.

use std::time::Duration;

/// The beam is planned to take this share of the time that is left.
const MARGIN: f64 = 0.95;
/// Width gains most about halfway: the first layers have few good states, and near a goal the guide is sure. So it
/// rises from this share of its peak, and falls over this last share of the layers. Fitted to random 35-puzzles.
const FIRST: f64 = 0.2;
const TAPER: f64 = 0.4;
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
    pub(crate) fn new(layers: usize, widest: usize, seconds_a_state: f64, left: Duration) -> Self {
        let mut later = 2.0 * NARROWEST;
        let share = |to_go: usize| {
            let to_go = to_go as f64 / layers as f64;
            let share =
                (to_go / TAPER).powi(2).clamp(NARROWEST, 1.0) * (1.0 - (1.0 - FIRST) * to_go);
            later += share;
            (share, later)
        };
        let mut shares: Vec<_> = (0..=layers).map(share).collect();
        shares.reverse();
        Self { shares, widest, seconds_a_state, left }
    }

    /// Notes that a layer of so many `states` is done. One far below its `width` says little of a full one's time.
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
    fn a_beam_ends_just_in_time_however_wrong_the_forecast() {
        for forecast in [0.2e-6, 1e-6, 5e-6] {
            let mut left = Duration::from_secs(10);
            let mut schedule = WidthSchedule::new(100, usize::MAX, forecast, left);
            for depth in 0..=100 {
                let width = schedule.width(depth);
                left = left.checked_sub(Duration::from_micros(width as u64)).unwrap();
                schedule.record(width, width, left);
            }
            assert!(left < Duration::from_millis(100), "{left:?}");
        }
    }
}
