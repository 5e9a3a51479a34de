//! The period of a raw series, which TSB-AD uses as the window of VUS.

use std::cell::RefCell;

use realfft::RealFftPlanner;

use crate::data::scores::Scores;
use crate::data::statistics::mean;
use crate::memory::{room_for, zeros};

const SAMPLES: usize = 20_000;
const LAGS: usize = 400;
const FALLBACK: usize = 125;

/// The lag of the highest peak in the autocorrelation of the first 20,000 values.
///
/// It is 125 if there is no peak, or the highest is not at a lag from 6 to 303.
///
/// ```
/// let daily: Vec<f64> = (0..1000).map(|hour| f64::from(hour % 24)).collect();
/// assert_eq!(tsadscore::estimate_window(&daily), 24);
/// ```
pub fn estimate_window<'a>(values: impl Into<Scores<'a>>) -> usize {
    let values = values.into();
    let len = values.len().min(SAMPLES);
    let lags = len.min(LAGS + 1);
    // The zeros after the values keep lags from wrapping round. Few lengths need few plans.
    let mut centred = zeros((len + LAGS + 1).next_multiple_of(2048));
    values.read(0, &mut centred[..len]);
    let mean = mean(&centred[..len]);
    // Scaled, so that squares neither overflow nor vanish.
    let scale =
        centred[..len].iter().map(|x| (x - mean).abs()).reduce(|a, b| if a > b { a } else { b });
    centred[..len].iter_mut().for_each(|x| *x = (*x - mean) / scale.unwrap_or(1.0));

    let sums = autocorrelation(centred);
    let peaks = (4..lags.saturating_sub(1))
        .filter(|&lag| sums[lag] > sums[lag - 1] && sums[lag] > sums[lag + 1]);
    let highest = peaks.max_by(|&a, &b| sums[a].total_cmp(&sums[b]));
    highest.filter(|lag| (6..=303).contains(lag)).unwrap_or(FALLBACK)
}

/// In units so coarse that the transform's rounding makes no peaks on a flat stretch.
fn autocorrelation(mut values: Vec<f64>) -> Vec<f64> {
    thread_local!(static PLANNER: RefCell<RealFftPlanner<f64>> = RealFftPlanner::new().into());
    // The plans and their buffers are of bounded size, but cannot be refused.
    room_for::<u8>(1 << 20);
    let (forward, inverse) = PLANNER.with_borrow_mut(|planner| {
        (planner.plan_fft_forward(values.len()), planner.plan_fft_inverse(values.len()))
    });
    let mut spectrum = forward.make_output_vec();
    forward.process(&mut values, &mut spectrum).expect("the lengths are the plan's");
    spectrum.iter_mut().for_each(|wave| *wave = wave.norm_sqr().into());
    inverse.process(&mut spectrum, &mut values).expect("the spectrum is real");
    values[..=LAGS].iter().map(|sum| (sum / values[0] * 1e12).round()).collect()
}
