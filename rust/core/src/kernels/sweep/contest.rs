//! What a search for the best threshold offers its thresholds to.

/// Keeps the best of the thresholds that it is offered, which descend.
pub(crate) trait Contest {
    /// Whether this score may be offered.
    #[inline(always)]
    fn admits(&mut self, _threshold: f64) -> bool {
        true
    }

    fn offer(&mut self, threshold: f64, precision: f64, recall: f64);

    /// Notes the rates of the lowest score, which will be offered unless better ones come first.
    fn foresee(&mut self, _precision: f64, _recall: f64) {}

    /// False only if rates up to these could not change the outcome.
    fn is_open_to(&self, precision: f64, recall: f64) -> bool;
}

/// A contest in which only some of the scores take part.
///
/// It foresees nothing, since the lowest score may not be one of them.
pub(crate) struct OnGrid<'a, C> {
    /// Those that are still to come, descending.
    pub(crate) grid: &'a [f64],
    pub(crate) contest: &'a mut C,
}

impl<C: Contest> Contest for OnGrid<'_, C> {
    #[inline(always)]
    fn admits(&mut self, threshold: f64) -> bool {
        while self.grid.first().is_some_and(|&next| next > threshold) {
            self.grid = &self.grid[1..];
        }
        self.grid.first() == Some(&threshold)
    }

    #[inline(always)]
    fn offer(&mut self, threshold: f64, precision: f64, recall: f64) {
        self.contest.offer(threshold, precision, recall);
    }

    fn is_open_to(&self, precision: f64, recall: f64) -> bool {
        self.contest.is_open_to(precision, recall)
    }
}
