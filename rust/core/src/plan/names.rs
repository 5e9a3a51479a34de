//! Names, which are aliases for metrics with their default options.

use std::mem::discriminant;
use std::sync::LazyLock;

use super::Settings;
use super::metric::{Area, BufferOptions, Metric, Rate};
use crate::compat::tsb_ad::{Figure, N_THRESHOLDS};
use crate::error::{Error, Result};
use crate::metrics::pate::Pate;
use crate::metrics::protocols::AnyProtocol;
use crate::metrics::search::Search;

static ALIASES: LazyLock<Vec<(String, Metric)>> = LazyLock::new(|| {
    let (buffer, buffers) = (BufferOptions::default(), Pate::default());
    let mut aliases = Vec::new();
    let mut add = |name: &str, metric| aliases.push((name.to_owned(), metric));
    add("roc_auc", Metric::RocAuc { max_fpr: None, unscored: None });
    add("average_precision", Metric::AveragePrecision { unscored: None });
    add("vus_roc", Metric::Vus(Area::Roc, buffer));
    add("vus_pr", Metric::Vus(Area::Pr, buffer));
    add("range_auc_roc", Metric::RangeAuc(Area::Roc, buffer));
    add("range_auc_pr", Metric::RangeAuc(Area::Pr, buffer));
    add("pate", Metric::Pate { buffers, n_thresholds: None });
    add("point_adjusted_area", Metric::PointAdjustedArea);
    add("precision_at_k", Metric::PrecisionAtK { k: None, unscored: None });
    for protocol in AnyProtocol::all() {
        let name = protocol.name();
        add(&format!("best_{name}_f1"), Metric::Best(protocol, Search::default()));
        add(&format!("{name}_precision"), Metric::AtThreshold(protocol, Rate::Precision));
        add(&format!("{name}_recall"), Metric::AtThreshold(protocol, Rate::Recall));
        add(&format!("{name}_f1"), Metric::AtThreshold(protocol, Rate::F1));
    }
    add("pate_f1", Metric::PateF1(buffers));
    add("false_alarm_rate", Metric::FalseAlarmRate);
    for figure in Figure::ALL {
        let metric = Metric::TsbAd { figure, window: None, n_thresholds: N_THRESHOLDS };
        add(&format!("tsb_ad.{}", figure.key()), metric);
    }
    add("n_unscored", Metric::NUnscored);
    aliases
});

impl Metric {
    /// Every metric that can be computed with its default options.
    pub fn all() -> impl Iterator<Item = Self> {
        ALIASES.iter().map(|&(_, metric)| metric).filter(|metric| metric.check().is_ok())
    }

    /// The usual set: with a threshold the protocols' rates at it, and without their best F1.
    pub fn defaults(settings: Settings) -> Vec<Self> {
        let is_usual = |metric: &Self| match metric {
            Self::RocAuc { .. } | Self::AveragePrecision { .. } => true,
            Self::Vus(..) | Self::NUnscored => true,
            Self::Best(protocol, _) => settings.threshold.is_none() && is_usual(protocol),
            Self::AtThreshold(protocol, _) => settings.threshold.is_some() && is_usual(protocol),
            _ => false,
        };
        ALIASES.iter().map(|&(_, metric)| metric).filter(is_usual).collect()
    }

    /// Its name, such as `vus_pr`, whatever its options.
    pub fn name(self) -> &'static str {
        &self.alias().0
    }

    pub(super) fn without_options(self) -> Self {
        self.alias().1
    }

    fn alias(self) -> &'static (String, Self) {
        let alias = ALIASES.iter().find(|(_, named)| self.differs_only_in_options(named));
        alias.expect("every kind of metric has a name")
    }

    fn differs_only_in_options(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Vus(a, _), Self::Vus(b, _)) | (Self::RangeAuc(a, _), Self::RangeAuc(b, _)) => {
                a == b
            }
            (Self::Best(a, _), Self::Best(b, _)) => discriminant(a) == discriminant(b),
            (Self::AtThreshold(a, first), Self::AtThreshold(b, second)) => {
                discriminant(a) == discriminant(b) && first == second
            }
            (Self::TsbAd { figure: a, .. }, Self::TsbAd { figure: b, .. }) => a == b,
            _ => discriminant(self) == discriminant(other),
        }
    }
}

fn is_usual(protocol: &AnyProtocol) -> bool {
    use AnyProtocol::{Affiliation, Composite, EventWise, PointAdjusted, Pointwise, RangeBased};
    matches!(
        protocol,
        Pointwise(_)
            | PointAdjusted(_)
            | Composite(_)
            | EventWise(_)
            | RangeBased(_)
            | Affiliation(_)
    )
}

impl std::str::FromStr for Metric {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let alias = ALIASES.iter().find(|(known, _)| known == name);
        alias.map(|&(_, metric)| metric).ok_or_else(|| Error::UnknownMetric {
            name: name.to_owned(),
            nearest: nearest_names(name),
        })
    }
}

/// The names that share most pairs of letters with `name`, so that `auc_roc` finds `roc_auc`.
fn nearest_names(name: &str) -> Vec<&'static str> {
    let plain = |name: &str| name.to_lowercase().replace(['-', ' '], "_");
    let likeness = |known: &str| strsim::sorensen_dice(&plain(name), &plain(known));
    let mut names: Vec<_> =
        ALIASES.iter().map(|(known, _)| (likeness(known), &known[..])).collect();
    names.sort_by(|a, b| b.0.total_cmp(&a.0));
    names.into_iter().take(3).map(|(_, known)| known).collect()
}
