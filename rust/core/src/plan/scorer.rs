//! The value of any metric on one series, with what several of them share computed once.

use std::cell::OnceCell;

use super::Settings;
use super::metric::{Area, Metric, Rate};
use crate::compat::tsb_ad::{self, Figure};
use crate::data::labels::Labels;
use crate::error::Result;
use crate::kernels::series::Series;
use crate::metrics::pate::pate_f1;
use crate::metrics::protocols::{AnyProtocol, Rates, Report, Share};
use crate::metrics::vus::{Areas, Buffer};

pub(crate) struct Scorer<'a> {
    series: &'a Series<'a>,
    settings: Settings,
    flagged: OnceCell<Labels>,
    volumes: Memo<Buffer, Areas>,
    areas: Memo<Buffer, Areas>,
    rates: Memo<AnyProtocol, Rates>,
}

impl<'a> Scorer<'a> {
    pub(crate) fn new(series: &'a Series<'a>, settings: Settings) -> Self {
        let (flagged, volumes, areas, rates) = Default::default();
        Self { series, settings, flagged, volumes, areas, rates }
    }

    pub(crate) fn value(&mut self, metric: Metric) -> Result<f64> {
        let (series, window) = (self.series, self.settings.window);
        let unscored = metric.unscored().unwrap_or_default();
        match metric {
            Metric::RocAuc { max_fpr, .. } => series.with_unscored(unscored, |series| {
                max_fpr.map_or_else(|| Ok(series.roc_auc()), |most| series.partial_roc_auc(most))
            }),
            Metric::AveragePrecision { .. } => {
                Ok(series.with_unscored(unscored, |series| series.average_precision()))
            }
            Metric::PrecisionAtK { k, .. } => {
                series.with_unscored(unscored, |series| series.precision_at_k(k))
            }
            Metric::Vus(area, buffer) => self.volume(area, buffer.or_window(window)),
            Metric::RangeAuc(area, buffer) => {
                let areas =
                    self.areas.get(buffer.or_window(window), |buffer| series.range_auc(buffer));
                areas.map(|areas| area.of(areas))
            }
            Metric::Pate { buffers, n_thresholds } => series.pate(buffers, n_thresholds),
            Metric::PointAdjustedArea => Ok(series.point_adjusted_area()),
            Metric::Best(protocol, search) => Ok(protocol.best_threshold(series, search)?.f_beta),
            Metric::AtThreshold(protocol, rate) => Ok(rate.of(self.rates(protocol)?)),
            Metric::PateF1(buffers) => pate_f1(&*series.truth, self.flagged(), buffers),
            Metric::FalseAlarmRate => Ok(self.false_alarms().ratio()),
            Metric::TsbAd { figure, window: own, n_thresholds } => {
                let buffer = tsb_ad::buffer(own.unwrap_or(window), n_thresholds)?;
                match figure {
                    Figure::VusPr => self.volume(Area::Pr, buffer),
                    Figure::VusRoc => self.volume(Area::Roc, buffer),
                    _ => figure.of(series, buffer, None),
                }
            }
            Metric::NUnscored => Ok(series.n_unscored() as f64),
        }
    }

    /// The samples that reach the threshold.
    pub(super) fn flagged(&self) -> &Labels {
        self.flagged.get_or_init(|| flag(self.series, self.settings))
    }

    /// The flagged share of the normal samples.
    pub(super) fn false_alarms(&self) -> Share {
        let (truth, flagged) = (&self.series.truth, self.flagged());
        Share::of(flagged.count() - flagged.count_common(truth), truth.len() - truth.count())
    }

    fn volume(&mut self, area: Area, buffer: Buffer) -> Result<f64> {
        self.volumes.get(buffer, |buffer| self.series.vus(buffer)).map(|areas| area.of(areas))
    }

    fn rates(&mut self, protocol: AnyProtocol) -> Result<Rates> {
        let flagged = self.flagged.get_or_init(|| flag(self.series, self.settings));
        self.rates.get(protocol, |protocol| {
            let report = protocol.score(&*self.series.truth, flagged)?;
            Ok(Rates { precision: report.precision(), recall: report.recall(), f1: report.f1() })
        })
    }
}

fn flag(series: &Series, settings: Settings) -> Labels {
    series.peaks().flagged(series.scores.at_own_width(settings.threshold.unwrap_or(f64::NAN)))
}

impl Area {
    fn of(self, areas: Areas) -> f64 {
        match self {
            Self::Roc => areas.roc,
            Self::Pr => areas.pr,
        }
    }
}

impl Rate {
    pub(super) fn of(self, rates: Rates) -> f64 {
        match self {
            Self::Precision => rates.precision,
            Self::Recall => rates.recall,
            Self::F1 => rates.f1,
        }
    }
}

/// The results of a function for the few arguments that it has been called with.
struct Memo<K, V>(Vec<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Copy + PartialEq, V: Copy> Memo<K, V> {
    fn get(&mut self, key: K, compute: impl FnOnce(K) -> Result<V>) -> Result<V> {
        if let Some(&(_, value)) = self.0.iter().find(|(known, _)| *known == key) {
            return Ok(value);
        }
        let value = compute(key)?;
        self.0.push((key, value));
        Ok(value)
    }
}
