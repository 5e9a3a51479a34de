//! The table of metric names, and any number of them for one series.

use std::cell::OnceCell;

use crate::data::labels::{AsLabels, Labels};
use crate::data::scores::Scores;
use crate::error::{Error, Result, check_range, check_threshold};
use crate::kernels::series::Series;
use crate::metrics::pate::{Pate, pate_f1};
use crate::metrics::protocols::{
    Affiliation, BalancedPointAdjusted, Composite, Etapr, EventWise, PointAdjusted, Pointwise,
    Protocol, RangeBased, Report, SegmentWise,
};
use crate::metrics::search::Search;
use crate::metrics::vus::{Areas, Buffer, MAX_WINDOW};

/// Metrics that are computed together.
struct Family {
    names: &'static [&'static str],
    kind: Kind,
    is_default: bool,
    compute: Compute,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Is undefined unless both classes occur.
    Area,
    Count,
    /// Needs no threshold, and only true anomalies.
    Free,
    /// Finds its own threshold, so a given one makes it optional.
    Best,
    NeedsThreshold,
}

type Compute = fn(&Context) -> Result<Vec<f64>>;

const fn usual(names: &'static [&'static str], kind: Kind, compute: Compute) -> Family {
    Family { names, kind, is_default: true, compute }
}

const fn optional(names: &'static [&'static str], kind: Kind, compute: Compute) -> Family {
    Family { names, kind, is_default: false, compute }
}

/// Expands each protocol to its best F1, and to its rates at a given threshold.
macro_rules! table {
    ([$($first:expr,)*], [$($name:literal: $protocol:ty, $is_default:literal;)*], [$($last:expr,)*]) => {
        &[
            $($first,)*
            $(Family {
                names: &[concat!("best_", $name, "_f1")],
                kind: Kind::Best,
                is_default: $is_default,
                compute: best_f1::<$protocol>,
            },
            Family {
                names: &[concat!($name, "_precision"), concat!($name, "_recall"), concat!($name, "_f1")],
                kind: Kind::NeedsThreshold,
                is_default: $is_default,
                compute: rates::<$protocol>,
            },)*
            $($last,)*
        ]
    };
}

const TABLE: &[Family] = table!(
    [
        usual(&["roc_auc"], Kind::Area, |c| Ok(vec![c.series.roc_auc()])),
        usual(&["average_precision"], Kind::Area, |c| Ok(vec![c.series.average_precision()])),
        usual(&["vus_roc", "vus_pr"], Kind::Area, |c| c.series.vus(c.buffer()).map(both)),
        optional(&["range_auc_roc", "range_auc_pr"], Kind::Area, |c| c.series.range_auc(c.buffer()).map(both)),
        optional(&["pate"], Kind::Free, |c| Ok(vec![c.series.pate(Pate::default(), None)?])),
        optional(&["point_adjusted_area"], Kind::Free, |c| Ok(vec![c.series.point_adjusted_area()])),
        optional(&["precision_at_k"], Kind::Free, |c| Ok(vec![c.series.precision_at_k(None)?])),
    ],
    [
        "pointwise": Pointwise, true;
        "point_adjusted": PointAdjusted, true;
        "balanced_point_adjusted": BalancedPointAdjusted, false;
        "composite": Composite, true;
        "segment_wise": SegmentWise, false;
        "event_wise": EventWise, true;
        "range_based": RangeBased, true;
        "affiliation": Affiliation, true;
    ],
    [
        optional(&["etapr_precision", "etapr_recall", "etapr_f1"], Kind::NeedsThreshold, rates::<Etapr>),
        optional(&["pate_f1"], Kind::NeedsThreshold, |c| Ok(vec![pate_f1(&*c.series.truth, c.flagged(), Pate::default())?])),
        usual(&["n_unscored"], Kind::Count, |c| Ok(vec![c.series.n_unscored() as f64])),
    ]
);

/// The metrics that treat each sample alone.
const IGNORE_ORDER: &[&str] = &[
    "roc_auc",
    "average_precision",
    "precision_at_k",
    "best_pointwise_f1",
    "pointwise_precision",
    "pointwise_recall",
    "pointwise_f1",
    "composite_precision",
    "n_unscored",
];

fn both(areas: Areas) -> Vec<f64> {
    vec![areas.roc, areas.pr]
}

struct Context<'a> {
    series: &'a Series<'a>,
    settings: Settings,
    flagged: OnceCell<Labels>,
}

impl Context<'_> {
    fn buffer(&self) -> Buffer {
        Buffer { window: self.settings.window, ..Buffer::default() }
    }

    fn flagged(&self) -> &Labels {
        let threshold =
            self.series.scores.at_own_width(self.settings.threshold.unwrap_or(f64::NAN));
        self.flagged.get_or_init(|| self.series.peaks().flagged(threshold))
    }
}

fn best_f1<P: Protocol + Default>(context: &Context) -> Result<Vec<f64>> {
    Ok(vec![context.series.best_threshold(&P::default(), Search::default())?.f_beta])
}

fn rates<P: Protocol + Default>(context: &Context) -> Result<Vec<f64>> {
    let report = P::default().report(&context.series.truth, context.flagged());
    Ok(vec![report.precision(), report.recall(), report.f1()])
}

/// What metrics that are chosen by name may depend on. The default is a window of 100.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// For `<protocol>_precision`, `_recall` and `_f1`. It is rounded to the width of the scores.
    pub threshold: Option<f64>,
    /// The buffer of VUS and range-AUC.
    pub window: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { threshold: None, window: Buffer::default().window }
    }
}

/// A row of the table of names. Protocols have their default options.
///
/// ```
/// let metric: tsadscore::Metric = "best_affiliation_f1".parse()?;
/// assert!(!metric.needs_threshold());
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Metric {
    family: usize,
    member: usize,
}

impl Metric {
    /// Every metric.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len()).flat_map(|family| {
            (0..TABLE[family].names.len()).map(move |member| Self { family, member })
        })
    }

    /// The usual set: with a threshold the protocols' rates at it, and without their best F1.
    pub fn defaults(settings: Settings) -> Vec<Self> {
        let left_out = if settings.threshold.is_some() { Kind::Best } else { Kind::NeedsThreshold };
        Self::all()
            .filter(|metric| {
                TABLE[metric.family].is_default && TABLE[metric.family].kind != left_out
            })
            .collect()
    }

    /// Its name, such as `vus_pr`.
    pub fn name(self) -> &'static str {
        TABLE[self.family].names[self.member]
    }

    /// Whether it counts samples. Every other metric lies in [0, 1], and higher is better.
    pub fn is_count(self) -> bool {
        TABLE[self.family].kind == Kind::Count
    }

    /// Whether detectors can be compared by it on these labels.
    pub fn is_defined_for(self, truth: &Labels) -> bool {
        truth.count() > 0 && (TABLE[self.family].kind != Kind::Area || truth.count() < truth.len())
    }

    /// Whether shuffling the rows can change its value.
    ///
    /// ```
    /// use tsadscore::Metric;
    ///
    /// assert!("vus_pr".parse::<Metric>()?.depends_on_order());
    /// assert!(!"roc_auc".parse::<Metric>()?.depends_on_order());
    /// # Ok::<(), tsadscore::Error>(())
    /// ```
    pub fn depends_on_order(self) -> bool {
        !IGNORE_ORDER.contains(&self.name())
    }

    /// Whether it needs [`Settings::threshold`].
    pub fn needs_threshold(self) -> bool {
        TABLE[self.family].kind == Kind::NeedsThreshold
    }
}

impl std::fmt::Display for Metric {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.name())
    }
}

impl std::str::FromStr for Metric {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::all().find(|metric| metric.name() == name).ok_or_else(|| {
            let valid: Vec<&str> = Self::all().map(Self::name).collect();
            Error::out_of_range(
                "each of metrics",
                format!("one of {}", valid.join(", ")),
                format!("{name:?}"),
            )
        })
    }
}

impl Settings {
    /// Checks that `metrics` can be computed with these settings.
    ///
    /// # Errors
    /// A window out of range, a NaN threshold, or none where a metric needs one.
    pub fn check(&self, metrics: &[Metric]) -> Result<()> {
        check_range("window", self.window, 0..=MAX_WINDOW)?;
        check_threshold(self.threshold)?;
        match metrics.iter().find(|metric| metric.needs_threshold()) {
            Some(metric) if self.threshold.is_none() => {
                Err(Error::out_of_range("threshold", format!("given for {metric}"), "None"))
            }
            _ => Ok(()),
        }
    }
}

/// The value of each of `metrics`, from one prepared series.
///
/// ```
/// use tsadscore::{Metric, Settings};
///
/// let metrics = Metric::defaults(Settings::default());
/// let values = tsadscore::evaluate(&[0, 1, 0], &[0.1, 0.9, 0.2], &metrics, Settings::default())?;
/// assert_eq!((metrics[0].name(), values[0]), ("roc_auc", 1.0));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels, unequal lengths, or as [`Settings::check`].
pub fn evaluate<'a>(
    y_true: &'a (impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
    metrics: &[Metric],
    settings: Settings,
) -> Result<Vec<f64>> {
    Series::new(y_true, scores)?.evaluate(metrics, settings)
}

impl Series<'_> {
    /// See [`evaluate`].
    ///
    /// # Errors
    /// As [`Settings::check`].
    pub fn evaluate(&self, metrics: &[Metric], settings: Settings) -> Result<Vec<f64>> {
        self.evaluate_at_best_of(&[settings.threshold], metrics, settings)
    }

    /// Each family that needs a threshold takes the one of `thresholds` that gives its best F1.
    pub(crate) fn evaluate_at_best_of(
        &self,
        thresholds: &[Option<f64>],
        metrics: &[Metric],
        settings: Settings,
    ) -> Result<Vec<f64>> {
        settings.check(metrics)?;
        let context = |&threshold| Context {
            series: self,
            settings: Settings { threshold, ..settings },
            flagged: OnceCell::new(),
        };
        let contexts: Vec<Context> = thresholds.iter().map(context).collect();
        let mut families = vec![Vec::new(); TABLE.len()];
        let value = |metric: &Metric| {
            let best = &mut families[metric.family];
            let tried = if metric.needs_threshold() { contexts.len() } else { 1 };
            for context in contexts.iter().take(if best.is_empty() { tried } else { 0 }) {
                let values = (TABLE[metric.family].compute)(context)?;
                // F1 comes last in its family.
                if best.is_empty() || values.last() > best.last() {
                    *best = values;
                }
            }
            Ok(best[metric.member])
        };
        metrics.iter().map(value).collect()
    }
}
