//! Any protocol, chosen at run time. A new protocol is registered here, as one variant.

use enum_dispatch::enum_dispatch;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use super::{AnyReport, Curve, Protocol, Totals};
use crate::data::labels::{AsLabels, Labels};
use crate::error::{Error, Result};
use crate::kernels::series::{Needs, Series};
use crate::metrics::search::{Best, Search};
use crate::options::{self, Fields, Value};

/// A protocol with its options. Its name is that of the variant, in snake case.
///
/// ```
/// use tsadscore::{AnyProtocol, Report, Value};
///
/// let over_half = "point_adjusted".parse::<AnyProtocol>()?.with("k", Value::Number(0.5))?;
/// assert_eq!(over_half.score(&[1, 1, 1, 1], &[0, 1, 1, 0])?.recall(), 0.5);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[enum_dispatch(Dispatch)]
#[derive(Debug, Clone, Copy, PartialEq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "each variant is described by its type")]
#[non_exhaustive]
pub enum AnyProtocol {
    Pointwise(super::Pointwise),
    PointAdjusted(super::WeightedPointAdjusted),
    BalancedPointAdjusted(super::BalancedPointAdjusted),
    Composite(super::Composite),
    SegmentWise(super::SegmentWise),
    EventWise(super::EventWise),
    RangeBased(super::RangeBased),
    Affiliation(super::Affiliation),
    Etapr(super::Etapr),
}

impl AnyProtocol {
    /// Every protocol, with its default options.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    /// Its name, such as `range_based`.
    pub fn name(&self) -> &'static str {
        self.into()
    }

    /// With one option changed. Its range is checked when the protocol is used.
    ///
    /// # Errors
    /// An unknown keyword, or a value of the wrong kind.
    pub fn with(mut self, keyword: &str, value: Value) -> Result<Self> {
        let name = self.name();
        options::set(self.fields(), keyword, value, || format!("protocol '{name}'"))?;
        Ok(self)
    }

    /// Whether its result can change when the rows are shuffled.
    pub fn depends_on_order(&self) -> bool {
        !matches!(self, Self::Pointwise(_))
    }

    /// See [`Protocol::score`].
    ///
    /// # Errors
    /// Invalid labels, unequal lengths, or an option out of range.
    pub fn score(
        &self,
        y_true: &(impl AsLabels + ?Sized),
        y_pred: &(impl AsLabels + ?Sized),
    ) -> Result<AnyReport> {
        self.report_of(&*y_true.as_labels()?, &*y_pred.as_labels()?)
    }

    /// See [`best_threshold`](crate::best_threshold).
    ///
    /// # Errors
    /// An option out of range, or no grid for a protocol that needs one.
    pub fn best_threshold(&self, series: &Series, search: Search) -> Result<Best<AnyReport>> {
        self.best_of(series, search)
    }

    /// See [`curve`](crate::curve).
    ///
    /// # Errors
    /// An option out of range, or a protocol without an exact sweep.
    pub fn curve(&self, series: &Series) -> Result<Curve> {
        self.curve_of(series)
    }
}

impl std::str::FromStr for AnyProtocol {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::all().find(|protocol| protocol.name() == name).ok_or_else(|| {
            let names: Vec<&str> = Self::all().map(|protocol| protocol.name()).collect();
            Error::out_of_range(
                "protocol",
                format!("one of {}", names.join(", ")),
                Value::Word(name),
            )
        })
    }
}

/// What [`AnyProtocol`] passes on to the protocol that it holds.
#[enum_dispatch]
pub(crate) trait Dispatch {
    fn fields(&mut self) -> Fields<'_>;
    fn check_options(&self) -> Result<()>;
    fn check_search(&self, search: Search) -> Result<()>;
    fn sweep_needs(&self) -> Needs;
    fn report_of(&self, truth: &Labels, flagged: &Labels) -> Result<AnyReport>;
    fn totals_of(&self, truth: &Labels, flagged: &Labels) -> Result<Totals>;
    fn best_of(&self, series: &Series, search: Search) -> Result<Best<AnyReport>>;
    fn curve_of(&self, series: &Series) -> Result<Curve>;
}

impl<P: Protocol<Report: Into<AnyReport>>> Dispatch for P {
    fn fields(&mut self) -> Fields<'_> {
        self.options()
    }

    fn check_options(&self) -> Result<()> {
        self.check()
    }

    fn check_search(&self, search: Search) -> Result<()> {
        search.check(self)
    }

    fn sweep_needs(&self) -> Needs {
        Needs { search: P::IS_INCREMENTAL }
    }

    fn report_of(&self, truth: &Labels, flagged: &Labels) -> Result<AnyReport> {
        self.score(truth, flagged).map(Into::into)
    }

    fn totals_of(&self, truth: &Labels, flagged: &Labels) -> Result<Totals> {
        self.totals(truth, flagged)
    }

    fn best_of(&self, series: &Series, search: Search) -> Result<Best<AnyReport>> {
        let Best { threshold, f_beta, report } = series.best_threshold(self, search)?;
        Ok(Best { threshold, f_beta, report: report.into() })
    }

    fn curve_of(&self, series: &Series) -> Result<Curve> {
        series.curve(self)
    }
}
