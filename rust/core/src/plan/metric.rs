//! A metric as a value that holds its options.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::compat::tsb_ad::Figure;
use crate::data::labels::Labels;
use crate::error::{Result, check_positive_share, check_range};
use crate::kernels::series::Needs;
use crate::kernels::unscored::Unscored;
use crate::metrics::pate::Pate;
use crate::metrics::protocols::{AnyProtocol, Dispatch};
use crate::metrics::search::Search;
use crate::metrics::vus::{Buffer, Variant};
use crate::options::{self, Fields, Value};

/// One figure that sums up a detector, with its options. Names are aliases for the defaults.
///
/// ```
/// use tsadscore::{Metric, PointAdjusted, Value};
///
/// let by_name: Metric = "best_point_adjusted_f1".parse()?;
/// let pak = by_name.with([("k", Value::Number(0.2))])?;
/// assert_eq!(pak.to_string(), "best_point_adjusted_f1(k=0.2)");
///
/// let protocol = PointAdjusted { k: 0.2, delay: None };
/// assert_eq!(pak, Metric::Best(protocol.into(), Default::default()));
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Metric {
    /// See [`roc_auc`](crate::roc_auc).
    RocAuc {
        /// Only the area up to this false alarm rate, rescaled so that chance is still 0.5.
        max_fpr: Option<f64>,
        /// By default an evaluation drops unscored samples, and a comparison ranks them last.
        unscored: Option<Unscored>,
    },
    /// See [`average_precision`](crate::average_precision).
    AveragePrecision {
        /// As for [`Self::RocAuc`].
        unscored: Option<Unscored>,
    },
    /// See [`precision_at_k`](crate::precision_at_k).
    PrecisionAtK {
        /// By default, the number of anomalous samples.
        k: Option<usize>,
        /// As for [`Self::RocAuc`].
        unscored: Option<Unscored>,
    },
    /// See [`vus`](crate::vus).
    Vus(Area, BufferOptions),
    /// See [`range_auc`](crate::range_auc).
    RangeAuc(Area, BufferOptions),
    /// See [`pate`](crate::pate).
    Pate {
        /// The buffers to average over.
        buffers: Pate,
        /// By default, every distinct score.
        n_thresholds: Option<usize>,
    },
    /// See [`point_adjusted_area`](crate::point_adjusted_area).
    PointAdjustedArea,
    /// A protocol's F-score at its best threshold.
    Best(AnyProtocol, Search),
    /// One of a protocol's rates at [`Settings::threshold`](crate::Settings::threshold).
    AtThreshold(AnyProtocol, Rate),
    /// [`pate_f1`](crate::pate_f1) at that threshold.
    PateF1(Pate),
    /// The share of normal samples that reach that threshold. Lower is better.
    FalseAlarmRate,
    /// One figure of [`tsb_ad::get_metrics`](crate::tsb_ad::get_metrics).
    TsbAd {
        /// Which of the nine.
        figure: Figure,
        /// The window of VUS: by default [`Settings::window`](crate::Settings::window).
        window: Option<usize>,
        /// The thresholds of VUS.
        n_thresholds: usize,
    },
    /// The number of samples whose score is NaN.
    NUnscored,
}

/// Under which curve an area lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Area {
    /// The ROC curve.
    Roc,
    /// The precision-recall curve.
    Pr,
}

/// One of the three figures of every protocol.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Rate {
    Precision,
    Recall,
    F1,
}

/// A [`Buffer`] whose window may be left to [`Settings::window`](crate::Settings::window).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the fields are those of `Buffer`")]
pub struct BufferOptions {
    pub window: Option<usize>,
    pub n_thresholds: Option<usize>,
    pub variant: Variant,
}

impl BufferOptions {
    /// With `window`, unless it has its own.
    pub fn or_window(self, window: usize) -> Buffer {
        let Self { n_thresholds, variant, .. } = self;
        Buffer { window: self.window.unwrap_or(window), n_thresholds, variant }
    }
}

impl Metric {
    /// With some options changed. Their keywords are those of the Python function.
    ///
    /// # Errors
    /// An unknown keyword, a value of the wrong kind, or as [`Self::check`].
    pub fn with<'a>(
        mut self,
        changes: impl IntoIterator<Item = (&'a str, Value<'a>)>,
    ) -> Result<Self> {
        let name = self.name();
        for (keyword, value) in changes {
            options::set(self.fields(), keyword, value, || format!("metric '{name}'"))?;
        }
        self.check().map(|()| self)
    }

    /// The options that differ from those that its name stands for.
    pub fn options(mut self) -> Vec<(&'static str, Value<'static>)> {
        let mut default = self.without_options();
        let pairs = self.fields().into_iter().zip(default.fields());
        let changed = pairs.filter(|((_, own), (_, usual))| own.get() != usual.get());
        changed.map(|((keyword, own), _)| (keyword, own.get())).collect()
    }

    /// Checks that its options are in range.
    ///
    /// # Errors
    /// The first that is not.
    pub fn check(self) -> Result<()> {
        match self {
            Self::RocAuc { max_fpr, .. } => check_positive_share("max_fpr", max_fpr.unwrap_or(1.0)),
            Self::PrecisionAtK { k, .. } => check_range("k", k.unwrap_or(1), 1..=usize::MAX),
            Self::Vus(_, buffer) | Self::RangeAuc(_, buffer) => buffer.or_window(0).check(),
            Self::Pate { buffers, n_thresholds } => buffers.check(n_thresholds),
            Self::PateF1(buffers) => buffers.check(None),
            Self::Best(protocol, search) => protocol.check_search(search),
            Self::AtThreshold(protocol, _) => protocol.check_options(),
            Self::TsbAd { window, n_thresholds, .. } => {
                crate::tsb_ad::buffer(window.unwrap_or(0), n_thresholds).map(drop)
            }
            Self::AveragePrecision { .. }
            | Self::PointAdjustedArea
            | Self::FalseAlarmRate
            | Self::NUnscored => Ok(()),
        }
    }

    /// Whether it counts samples. Every other metric lies in [0, 1].
    pub fn is_count(self) -> bool {
        matches!(self, Self::NUnscored)
    }

    /// Whether it needs [`Settings::threshold`](crate::Settings::threshold).
    pub fn needs_threshold(self) -> bool {
        matches!(self, Self::AtThreshold(..) | Self::PateF1(_) | Self::FalseAlarmRate)
    }

    /// Whether detectors can be compared by it on these labels.
    pub fn is_defined_for(self, truth: &Labels) -> bool {
        let (has_anomalous, has_normal) = (truth.count() > 0, truth.count() < truth.len());
        match self {
            Self::FalseAlarmRate => has_normal,
            Self::RocAuc { .. } | Self::AveragePrecision { .. } => has_anomalous && has_normal,
            Self::Vus(..) | Self::RangeAuc(..) => has_anomalous && has_normal,
            Self::TsbAd { figure, .. } if figure.is_area() => has_anomalous && has_normal,
            Self::TsbAd { .. } | Self::Best(..) | Self::AtThreshold(..) => has_anomalous,
            Self::Pate { .. } | Self::PateF1(_) | Self::PointAdjustedArea => has_anomalous,
            Self::PrecisionAtK { .. } | Self::NUnscored => has_anomalous,
        }
    }

    /// Whether its value can change when the rows are shuffled.
    ///
    /// ```
    /// assert!("vus_pr".parse::<tsadscore::Metric>()?.depends_on_order());
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    pub fn depends_on_order(self) -> bool {
        match self {
            Self::RocAuc { .. } | Self::AveragePrecision { .. } | Self::PrecisionAtK { .. } => {
                false
            }
            Self::FalseAlarmRate | Self::NUnscored => false,
            Self::AtThreshold(AnyProtocol::Composite(_), Rate::Precision) => false,
            Self::Best(protocol, _) | Self::AtThreshold(protocol, _) => protocol.depends_on_order(),
            Self::TsbAd { figure, .. } => {
                !matches!(figure, Figure::AucPr | Figure::AucRoc | Figure::StandardF1)
            }
            Self::Vus(..) | Self::RangeAuc(..) => true,
            Self::Pate { .. } | Self::PateF1(_) | Self::PointAdjustedArea => true,
        }
    }

    /// What it says about unscored samples, if it says anything.
    pub(crate) fn unscored(self) -> Option<Unscored> {
        match self {
            Self::RocAuc { unscored, .. }
            | Self::AveragePrecision { unscored }
            | Self::PrecisionAtK { unscored, .. } => unscored,
            Self::Vus(..)
            | Self::RangeAuc(..)
            | Self::Pate { .. }
            | Self::PateF1(_)
            | Self::PointAdjustedArea
            | Self::Best(..)
            | Self::AtThreshold(..)
            | Self::FalseAlarmRate
            | Self::TsbAd { .. }
            | Self::NUnscored => None,
        }
    }

    /// What a series should prepare for it.
    pub(super) fn needs(self) -> Needs {
        match self {
            Self::Best(protocol, _) => protocol.sweep_needs(),
            Self::TsbAd { figure, .. } => figure.needs(),
            Self::RocAuc { .. }
            | Self::AveragePrecision { .. }
            | Self::PrecisionAtK { .. }
            | Self::Vus(..)
            | Self::RangeAuc(..)
            | Self::Pate { .. }
            | Self::PateF1(_)
            | Self::PointAdjustedArea
            | Self::AtThreshold(..)
            | Self::FalseAlarmRate
            | Self::NUnscored => Needs::default(),
        }
    }

    fn fields(&mut self) -> Fields<'_> {
        match self {
            Self::RocAuc { max_fpr, unscored } => {
                vec![("max_fpr", max_fpr), ("unscored", unscored)]
            }
            Self::AveragePrecision { unscored } => vec![("unscored", unscored)],
            Self::PrecisionAtK { k, unscored } => vec![("k", k), ("unscored", unscored)],
            Self::Vus(_, buffer) | Self::RangeAuc(_, buffer) => {
                let BufferOptions { window, n_thresholds, variant } = buffer;
                vec![("window", window), ("n_thresholds", n_thresholds), ("variant", variant)]
            }
            Self::Pate { buffers, n_thresholds } => {
                let mut fields = buffers.options();
                fields.push(("n_thresholds", n_thresholds));
                fields
            }
            Self::PateF1(buffers) => buffers.options(),
            Self::Best(protocol, Search { beta, n_thresholds }) => {
                let mut fields = protocol.fields();
                fields.push(("beta", beta));
                fields.push(("n_thresholds", n_thresholds));
                fields
            }
            Self::AtThreshold(protocol, _) => protocol.fields(),
            Self::TsbAd { figure: Figure::VusPr | Figure::VusRoc, window, n_thresholds } => {
                vec![("slidingWindow", window), ("thre", n_thresholds)]
            }
            Self::TsbAd { .. } => Vec::new(),
            Self::PointAdjustedArea | Self::FalseAlarmRate | Self::NUnscored => Vec::new(),
        }
    }
}

/// No option that passes [`Metric::check`] is NaN.
impl Eq for Metric {}

impl Hash for Metric {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

/// Its name, and any options that are not the default: `vus_pr(window=10)`.
impl fmt::Display for Metric {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options: Vec<String> =
            self.options().iter().map(|(keyword, value)| format!("{keyword}={value}")).collect();
        if options.is_empty() {
            formatter.pad(self.name())
        } else {
            formatter.pad(&format!("{}({})", self.name(), options.join(", ")))
        }
    }
}
