//! Generated labels and scores, shaped to reach the corners of the kernels.

use std::ops::Range;

use fastrand::Rng;
use proptest::prelude::*;

/// Lengths up to `longest`, often beside a multiple of a vector, block, batch or group.
pub fn lengths(longest: usize) -> impl Strategy<Value = usize> {
    let edges = (2..11_u32, 1..4_usize, 0..3_usize);
    let edges =
        edges.prop_map(move |(bits, times, step)| ((times << bits) + step - 1).min(longest));
    prop_oneof![0..12_usize, edges, 0..=longest]
}

/// Runs and gaps of any typical length, from alternating samples to one class only.
pub fn flags(rng: &mut Rng, len: usize) -> Vec<bool> {
    let mut flip = || [0.0, 0.002, 0.02, 0.2, 0.5, 1.0][rng.usize(..6)];
    let (start, stop) = (flip(), flip());
    let mut flag = rng.bool();
    let next = |_| {
        flag ^= rng.f64() < if flag { stop } else { start };
        flag
    };
    (0..len).map(next).collect()
}

pub fn scores(rng: &mut Rng, len: usize) -> Vec<f64> {
    const ODD: [f64; 9] = [
        f64::NAN,
        f64::NAN,
        f64::INFINITY,
        f64::NEG_INFINITY,
        0.0,
        -0.0,
        f64::MAX,
        f64::MIN,
        5e-324,
    ];
    let (shape, odd_share) = (rng.usize(..11), [0.0, 0.0, 0.02, 0.3, 1.0][rng.usize(..5)]);
    let score = |i| {
        let uniform = rng.f64();
        match shape {
            _ if rng.f64() < odd_share => ODD[rng.usize(..ODD.len())],
            0 => uniform - 0.5,
            1 => (uniform * 3.0).floor(),
            2 => (uniform * 200.0).floor(),
            3 => 7.0,
            4 => (i / (1 + len % 3)) as f64,
            5 => -(i as f64),
            6 => (uniform * std::f64::consts::PI).tan(),
            7 => 10_f64.powf(600.0 * uniform - 300.0),
            8 => f64::from_bits(1_f64.to_bits() + rng.u64(..40)),
            9 => 1.0 - uniform.powi(20),
            _ => (uniform - 0.9).max(0.0),
        }
    };
    (0..len).map(score).collect()
}

pub fn series(longest: usize) -> impl Strategy<Value = (Vec<bool>, Vec<f64>)> {
    seeded(longest).prop_map(|(mut rng, len)| (flags(&mut rng, len), scores(&mut rng, len)))
}

pub fn label_pairs(longest: usize) -> impl Strategy<Value = (Vec<bool>, Vec<bool>)> {
    seeded(longest).prop_map(|(mut rng, len)| (flags(&mut rng, len), flags(&mut rng, len)))
}

pub fn seeded(longest: usize) -> impl Strategy<Value = (Rng, usize)> {
    (any::<u64>().prop_map(Rng::with_seed), lengths(longest))
}

pub fn runs(flags: &[bool]) -> Vec<Range<usize>> {
    let starts = (0..flags.len()).filter(|&i| flags[i] && (i == 0 || !flags[i - 1]));
    starts
        .map(|start| start..start + flags[start..].iter().take_while(|&&flag| flag).count())
        .collect()
}

pub fn count(flags: &[bool]) -> usize {
    flags.iter().filter(|&&flag| flag).count()
}

pub fn flagged(scores: &[f64], threshold: f64) -> Vec<bool> {
    scores.iter().map(|&score| score >= threshold).collect()
}

/// The distinct scores, descending.
pub fn distinct(scores: &[f64]) -> Vec<f64> {
    let mut values: Vec<f64> = scores.iter().copied().filter(|x| !x.is_nan()).collect();
    values.sort_by(|a, b| b.total_cmp(a));
    values.dedup();
    values
}
