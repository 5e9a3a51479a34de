//! The two areas for each width. One walk over the steps serves a whole tile of widths.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::near::{Near, Surface};
use super::{Areas, Variant};
use crate::kernels::sweep::Step;
use crate::simd::vectorised;

/// As many widths as keep their curves in the nearest cache.
const TILE: usize = 128;

impl Surface {
    pub(super) fn mean_areas(&self, widths: Range<usize>) -> Areas {
        let (mut roc, mut pr) = (0.0, 0.0);
        for first in widths.clone().step_by(TILE) {
            let sums = vectorised!(sum_areas(self, first..widths.end.min(first + TILE)));
            (roc, pr) = (roc + sums.roc, pr + sums.pr);
        }
        let mean = |sum: f64| (sum / widths.len() as f64).clamp(0.0, 1.0);
        Areas { roc: mean(roc), pr: mean(pr) }
    }
}

#[simd]
fn sum_areas<S: Simd>(simd: S, surface: &Surface, widths: Range<usize>) -> Areas {
    let mut tile = Tile::new(simd, surface, widths.clone());
    let (mut done, mut anomalous, mut leaders) = (0, 0, surface.leaders.iter().peekable());
    for step in &surface.steps {
        let mut nearest = u16::MAX;
        for &near in &surface.near[done..step.flagged as usize] {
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
    half: S::f64s,
    n_zones: S::f64s,
    /// Before any alarm.
    positives: S::f64s,
    /// The sum of the flagged samples' labels, now and at the last point.
    hits: S::f64s,
    last_hits: S::f64s,
    zones_found: S::f64s,
    per_negative: S::f64s,
    tpr: S::f64s,
    /// Twice the area above the ROC curve, to which false alarms alone add nothing.
    twice_above: S::f64s,
    pr: S::f64s,
}

struct Tile<S: Simd> {
    narrowest: usize,
    curves: Vec<Curves<S>>,
    /// A row per distance from an event, with the soft label for each entry of `curves`.
    labels: Vec<S::f64s>,
}

impl<S: Simd> Tile<S> {
    #[inline(always)]
    fn new(simd: S, surface: &Surface, widths: Range<usize>) -> Self {
        let (zero, one) = (S::f64s::splat(simd, 0.0), S::f64s::splat(simd, 1.0));
        let farthest = surface.near.iter().fold(0, |farthest, near| near.distance.max(farthest));
        let rows = usize::from(farthest).min(widths.end / 2) + 1;
        let columns = widths.len().div_ceil(S::f64s::LEN);
        let (curves, labels) = (Vec::with_capacity(columns), vec![zero; rows * columns]);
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
                n_zones: S::f64s::from_fn(simd, |lane| surface.n_zones[width(lane) / 2].into()),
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
        // Half of the buffer's labels count as positives: in TSB-AD the flagged ones, elsewhere all.
        if surface.variant != Variant::TsbAd {
            for &near in surface.near.iter().filter(|near| near.reach > 0) {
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

    /// The first entry of `curves` with a buffer that reaches this far. Earlier ones see a false alarm.
    #[inline(always)]
    fn first_reaching(&self, reach: usize) -> usize {
        (reach.saturating_mul(2).saturating_sub(self.narrowest) / S::f64s::LEN)
            .min(self.curves.len())
    }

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

    /// Draws the curves on to `step`, whose nearest new sample has this `reach`.
    #[inline(always)]
    fn advance(&mut self, surface: &Surface, step: &Step, anomalous: u32, reach: u16) {
        let (before, alarms) = (f64::from(step.before), f64::from(step.alarms));
        // Precision is that at this point in TSB-AD, and elsewhere its mean with the one before.
        let (share, per_hit, per_last_hit, start) = match surface.variant {
            Variant::TsbAd => (0.5, 1.0 / alarms, 0.0, 0.0),
            _ if step.before == 0 => (0.0, 0.5 / alarms, 0.0, 0.5),
            _ => (0.0, 0.5 / alarms, 0.5 / before, 0.0),
        };
        let first = self.first_reaching(reach.into());
        for curves in &mut self.curves[first..] {
            let Curves { hits, last_hits, .. } = *curves;
            let positives = curves.positives + (hits - f64::from(anomalous)) * share;
            let per_negative = S::f64s::splat(hits.token(), 1.0) / (-positives + surface.len);
            let tpr = hits.min(positives) * curves.zones_found / (positives * curves.n_zones);
            let fprs =
                (-last_hits + before) * curves.per_negative + (-hits + alarms) * per_negative;
            curves.twice_above += (tpr - curves.tpr) * fprs;
            curves.pr += (tpr - curves.tpr) * (hits * per_hit + last_hits * per_last_hit + start);
            (curves.last_hits, curves.per_negative, curves.tpr) = (hits, per_negative, tpr);
        }
    }
}
