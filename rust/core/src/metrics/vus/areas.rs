//! The two areas for each width. One walk over the steps serves a whole tile of widths.
//!
//! For one width, the plain method lowers the threshold step by step. It adds the soft label of
//! each newly flagged sample to the hits, works out the next point of the ROC and precision-recall
//! curves, and adds the area since the last point. All widths flag the same samples in the same
//! order, and differ only in the labels. So each lane of a vector follows one width, and a *tile*
//! of up to 128 widths is drawn in one walk.
//!
//! A sample that a width's buffer does not reach is a plain false alarm there. It raises neither
//! curve, so the widths that are too narrow for a step skip it.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::near::{Near, Surface};
use super::zones::{Leader, Zones};
use super::{Areas, Variant};
use crate::cancel::{Paced, progress, progress_at};
use crate::kernels::sweep::Step;
use crate::memory::filled;
use crate::simd::vectorised;

/// As many widths as keep their curves in the nearest cache.
const TILE: usize = 128;

impl Surface {
    pub(super) fn mean_areas(&self, mut zones: Zones, widths: Range<usize>) -> Areas {
        let (mut roc, mut pr) = (0.0, 0.0);
        for first in widths.clone().step_by(TILE) {
            let tile = first..widths.end.min(first + TILE);
            progress(self.near.len());
            let leaders = zones.leaders(first / 2..=(tile.end - 1) / 2);
            let sums = vectorised!(sum_areas(self, &leaders, &zones.counts, tile));
            (roc, pr) = (roc + sums.roc, pr + sums.pr);
        }
        let mean = |sum: f64| (sum / widths.len() as f64).clamp(0.0, 1.0);
        Areas { roc: mean(roc), pr: mean(pr) }
    }
}

/// The sums of each area over `widths`, which are at most one tile.
#[simd]
fn sum_areas<S: Simd>(
    simd: S,
    surface: &Surface,
    leaders: &[Leader],
    n_zones: &[u32],
    widths: Range<usize>,
) -> Areas {
    debug_assert!((1..=TILE).contains(&widths.len()));
    let mut tile = Tile::new(simd, surface, n_zones, widths.clone());
    let (mut done, mut anomalous, mut leaders) = (0, 0, leaders.iter().peekable());
    for step in &surface.steps {
        let mut nearest = u16::MAX;
        for (place, &near) in (done..).zip(&surface.near[done..step.flagged as usize]) {
            progress_at(place);
            tile.flag(near);
            anomalous += u32::from(near.reach == 0);
            nearest = nearest.min(near.reach);
        }
        done = step.flagged as usize;
        while let Some(leader) = leaders.next_if(|leader| leader.score >= step.threshold) {
            tile.find_zone(leader.since, leader.until);
        }
        tile.advance(surface, step, anomalous, nearest);
    }

    let mut sums = Areas { roc: 0.0, pr: 0.0 };
    for (curves, first) in tile.curves.iter().zip(widths.clone().step_by(S::f64s::LEN)) {
        // The ROC curve runs on to where every scored sample is flagged, then straight to (1, 1).
        let last_fpr = (-curves.hits + surface.n_scored) * curves.per_negative;
        let roc = -(curves.twice_above + (-curves.tpr + 1.0) * (last_fpr + 1.0)) * 0.5 + 1.0;
        let lanes = S::f64s::LEN.min(widths.end - first);
        sums.roc += roc.as_slice()[..lanes].iter().sum::<f64>();
        sums.pr += curves.pr.as_slice()[..lanes].iter().sum::<f64>();
    }
    sums
}

/// The ROC and precision-recall curves of one width per lane, as far as they are drawn.
struct Curves<S: Simd> {
    /// Half the width: how far the buffer reaches on each side of an event.
    half: S::f64s,
    n_zones: S::f64s,
    /// The weight of the positives before any alarm. TSB-AD's grows as the buffer is flagged.
    positives: S::f64s,
    /// The sum of the flagged samples' labels, now and at the last point.
    hits: S::f64s,
    last_hits: S::f64s,
    /// The zones that hold an alarm.
    zones_found: S::f64s,
    /// One over the weight of the negatives, and the true positive rate, at the last point.
    per_negative: S::f64s,
    tpr: S::f64s,
    /// Twice the area above the ROC curve, to which false alarms alone add nothing.
    twice_above: S::f64s,
    /// The area under the precision-recall curve.
    pr: S::f64s,
}

/// The height of the precision-recall curve over one step, as the same linear formula for every
/// width: `hits * per_hit + last_hits * per_last_hit + constant`.
struct Precision {
    per_hit: f64,
    per_last_hit: f64,
    constant: f64,
}

impl Precision {
    /// Precision is hits over alarms, and the number of alarms is the same for every width.
    #[inline(always)]
    fn over_step(variant: Variant, step: &Step) -> Self {
        let (before, alarms) = (f64::from(step.before), f64::from(step.alarms));
        match variant {
            // A rectangle, as high as the precision after the step.
            Variant::TsbAd => Self { per_hit: 1.0 / alarms, per_last_hit: 0.0, constant: 0.0 },
            // The others draw a trapezium. Before any alarm, their precision is 1.
            _ if step.before == 0 => {
                Self { per_hit: 0.5 / alarms, per_last_hit: 0.0, constant: 0.5 }
            }
            _ => Self { per_hit: 0.5 / alarms, per_last_hit: 0.5 / before, constant: 0.0 },
        }
    }
}

/// The curves of consecutive widths, from `narrowest` up.
struct Tile<S: Simd> {
    narrowest: usize,
    curves: Vec<Curves<S>>,
    /// A row per distance from an event, with the soft label for each entry of `curves`.
    labels: Vec<S::f64s>,
}

impl<S: Simd> Tile<S> {
    #[inline(always)]
    fn new(simd: S, surface: &Surface, n_zones: &[u32], widths: Range<usize>) -> Self {
        let (zero, one) = (S::f64s::splat(simd, 0.0), S::f64s::splat(simd, 1.0));
        let farthest = surface.near.iter().fold(0, |farthest, near| near.distance.max(farthest));
        let rows = usize::from(farthest).min(widths.end / 2) + 1;
        let columns = widths.len().div_ceil(S::f64s::LEN);
        let (curves, labels) = (Vec::with_capacity(columns), filled(rows * columns, zero));
        let mut tile = Self { narrowest: widths.start, curves, labels };
        for (column, first) in widths.clone().step_by(S::f64s::LEN).enumerate() {
            let width = |lane: usize| (first + lane).min(widths.end - 1);
            let half = S::f64s::from_fn(simd, |lane| (width(lane) / 2) as f64);
            let whole = S::f64s::from_fn(simd, |lane| width(lane) as f64);
            for row in 0..rows.min(width(S::f64s::LEN - 1) / 2 + 1) {
                let distance = zero + row as f64;
                tile.labels[row * columns + column] = match surface.variant {
                    Variant::TimeEval => one - distance / half * (1.0 - FRAC_1_SQRT_2),
                    _ => (one - distance / whole).sqrt(),
                };
            }
            tile.curves.push(Curves {
                half,
                n_zones: S::f64s::from_fn(simd, |lane| n_zones[width(lane) / 2].into()),
                positives: zero,
                hits: zero,
                last_hits: zero,
                zones_found: zero,
                per_negative: zero,
                tpr: zero,
                twice_above: zero,
                pr: zero,
            });
        }
        // Each label in the buffer adds half its value to the positives. TSB-AD counts only the
        // flagged ones, in `advance`. The others count all, so flag them here just to add them up.
        if surface.variant != Variant::TsbAd {
            for &near in surface.near.iter().paced().filter(|near| near.reach > 0) {
                tile.flag(near);
            }
        }
        for curves in &mut tile.curves {
            curves.positives =
                std::mem::replace(&mut curves.hits, zero) * 0.5 + surface.n_anomalous;
            curves.per_negative = one / (-curves.positives + surface.len);
        }
        tile
    }

    /// The first entry of `curves` with a buffer that reaches this far. Earlier ones see a false
    /// alarm.
    #[inline(always)]
    fn first_reaching(&self, reach: usize) -> usize {
        (reach.saturating_mul(2).saturating_sub(self.narrowest) / S::f64s::LEN)
            .min(self.curves.len())
    }

    /// Adds the label of `near` to the hits: 0 outside the buffer, soft in one, and 1 in two.
    #[inline(always)]
    fn flag(&mut self, near: Near) {
        let (first, columns) = (self.first_reaching(near.reach.into()), self.curves.len());
        let Some(labels) = self.labels.get(usize::from(near.distance) * columns + first..) else {
            return;
        };
        for (curves, &soft) in self.curves[first..].iter_mut().zip(labels) {
            let zero = S::f64s::splat(soft.token(), 0.0);
            let single = curves.half.simd_ge(f64::from(near.reach)).select(soft, zero);
            curves.hits +=
                curves.half.simd_ge(f64::from(near.second_reach)).select(zero + 1.0, single);
        }
    }

    /// One more zone holds an alarm, for the half-widths from `since` to before `until`.
    #[inline(always)]
    fn find_zone(&mut self, since: u32, until: u32) {
        let (first, last) =
            (self.first_reaching(since as usize), self.first_reaching(until as usize));
        for curves in self.curves.iter_mut().take(last + 1).skip(first) {
            let is_found =
                curves.half.simd_ge(f64::from(since)) & curves.half.simd_lt(f64::from(until));
            curves.zones_found = is_found.select(curves.zones_found + 1.0, curves.zones_found);
        }
    }

    /// Draws the curves on to `step`, which has flagged this many `anomalous` samples so far.
    ///
    /// `reach` is the least half-width whose buffer holds one of the step's new samples.
    #[inline(always)]
    fn advance(&mut self, surface: &Surface, step: &Step, anomalous: u32, reach: u16) {
        let (before, alarms) = (f64::from(step.before), f64::from(step.alarms));
        debug_assert!(anomalous <= step.flagged && step.before < step.alarms);
        let Precision { per_hit, per_last_hit, constant } =
            Precision::over_step(surface.variant, step);
        let buffer_share = if surface.variant == Variant::TsbAd { 0.5 } else { 0.0 };
        let first = self.first_reaching(reach.into());
        for curves in &mut self.curves[first..] {
            let Curves { hits, last_hits, .. } = *curves;
            let positives = curves.positives + (hits - f64::from(anomalous)) * buffer_share;
            let per_negative = S::f64s::splat(hits.token(), 1.0) / (-positives + surface.len);
            let tpr = hits.min(positives) * curves.zones_found / (positives * curves.n_zones);
            // The false positive rates just before the step and after it: the sides of a trapezium.
            let fprs =
                (-last_hits + before) * curves.per_negative + (-hits + alarms) * per_negative;
            curves.twice_above += (tpr - curves.tpr) * fprs;
            curves.pr +=
                (tpr - curves.tpr) * (hits * per_hit + last_hits * per_last_hit + constant);
            (curves.last_hits, curves.per_negative, curves.tpr) = (hits, per_negative, tpr);
        }
    }
}
