//! How much time was observed, and how much of that was free of incidents.

use std::rc::Rc;

use crate::cancel::Paced;
use crate::data::intervals::Events;
use crate::memory::Grow;

/// Events that are taken out of some measure of time.
#[derive(Debug, Clone)]
struct Gaps {
    events: Events,
    /// How much of the measure the events before each one hold, and all of them.
    lost: Vec<i128>,
}

impl Gaps {
    /// `measure` gives the amount of time before a tick.
    fn new(events: Events, measure: impl Fn(i128) -> i128) -> Self {
        let mut lost = vec![0];
        for &[start, end] in events.bounds().iter().paced() {
            lost.put(lost[lost.len() - 1] + measure(i128::from(end) + 1) - measure(start.into()));
        }
        Self { events, lost }
    }

    fn left_before(&self, tick: i128, measure: impl Fn(i128) -> i128) -> i128 {
        let bounds = self.events.bounds();
        let passed = bounds.partition_point(|&[_, end]| i128::from(end) < tick);
        let stop = bounds.get(passed).map_or(tick, |&[start, _]| tick.min(start.into()));
        measure(stop) - self.lost[passed]
    }
}

/// The span without its maintenance windows.
#[derive(Debug, Clone)]
pub(super) struct Watch {
    span: [i64; 2],
    /// The maintenance of all keys. A copy for each key would take quadratic memory.
    shared: Rc<Gaps>,
    /// The maintenance of one key, measured in the time that the shared leaves.
    own: Option<Gaps>,
}

impl Watch {
    pub(super) fn new(span: [i64; 2], maintenance: Events) -> Self {
        Self { span, shared: Gaps::new(maintenance, |tick| within(span, tick)).into(), own: None }
    }

    /// The watch of a key that has `maintenance` of its own, beside that of all keys.
    pub(super) fn without(&self, maintenance: Events) -> Self {
        let own = Gaps::new(maintenance, |tick| self.shared_before(tick));
        Self { span: self.span, shared: Rc::clone(&self.shared), own: Some(own) }
    }

    /// Whether a page or an incident counts.
    pub(super) fn sees(&self, [start, end]: [i64; 2]) -> bool {
        let holds_start = |gaps: &Gaps| gaps.events.first_within([start, start]).is_some();
        let is_planned = holds_start(&self.shared) || self.own.as_ref().is_some_and(holds_start);
        start <= self.span[1] && end >= self.span[0] && !is_planned
    }

    pub(super) fn total(&self) -> i128 {
        self.before(i128::from(self.span[1]) + 1)
    }

    fn before(&self, tick: i128) -> i128 {
        match &self.own {
            Some(own) => own.left_before(tick, |tick| self.shared_before(tick)),
            None => self.shared_before(tick),
        }
    }

    fn shared_before(&self, tick: i128) -> i128 {
        self.shared.left_before(tick, |tick| within(self.span, tick))
    }
}

fn within([first, last]: [i64; 2], tick: i128) -> i128 {
    tick.clamp(first.into(), i128::from(last) + 1) - i128::from(first)
}

/// The observed time outside the incidents of one key, when its alerts should be silent.
pub(super) struct Calm<'a> {
    watch: &'a Watch,
    incidents: Gaps,
}

impl<'a> Calm<'a> {
    pub(super) fn new(watch: &'a Watch, incidents: Events) -> Self {
        Self { watch, incidents: Gaps::new(incidents, |tick| watch.before(tick)) }
    }

    /// The calm ticks before an interval, and those up to its end.
    pub(super) fn around(&self, [start, end]: [i64; 2]) -> [u64; 2] {
        [start.into(), i128::from(end) + 1].map(|tick| {
            let calm = self.incidents.left_before(tick, |tick| self.watch.before(tick));
            calm.try_into().unwrap_or(u64::MAX)
        })
    }

    pub(super) fn total(&self) -> u64 {
        self.around(self.watch.span)[1]
    }
}

/// How much any of these half-open stretches covers. They come in order of their start.
pub(super) fn union_length(stretches: impl Iterator<Item = [u64; 2]>) -> u64 {
    let (mut covered, mut reached) = (0, 0);
    for [from, to] in stretches {
        covered += to.saturating_sub(from.max(reached));
        reached = reached.max(to);
    }
    covered
}
