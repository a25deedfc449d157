//! The context, taken from the spans of the `tracing` crate.

use std::cell::RefCell;
use std::fmt::Debug;

use tracing_core::field::{Field, Visit};
use tracing_core::{Subscriber, span};
use tracing_subscriber::layer::{self, Layer};
use tracing_subscriber::registry::LookupSpan;

use super::context::{ContextGuard, context};

thread_local! {
    static ENTERED: RefCell<Vec<(span::Id, ContextGuard)>> = const { RefCell::new(Vec::new()) };
}

/// A layer that enters a [`context`] with each span that names a unit or a function. It needs the `tracing` feature.
///
/// ```
/// use tracing_subscriber::layer::SubscriberExt;
/// # use optstat::{Reason, Scope};
/// # optstat::reasons! { enum Fold in "span-fold" { Folded: accepted } }
///
/// let subscriber = tracing_subscriber::registry().with(optstat::SpanContext::new("file", "name"));
/// let scope = Scope::collecting();
/// tracing::subscriber::with_default(subscriber, || {
///     let _span = tracing::info_span!("compile", file = "a.c", name = "main").entered();
///     scope.enter(|| Fold::Folded.record(|_| {}));
/// });
/// let decision = &scope.take_decisions()[0];
/// assert_eq!((decision.unit.as_deref(), decision.function.as_deref()), (Some("a.c"), Some("main")));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SpanContext([&'static str; 2]);

/// The unit and the function of one span.
struct Names(SpanContext, [Option<String>; 2]);

impl SpanContext {
    /// The arguments are the names of the fields that hold the unit and the function.
    pub fn new(unit: &'static str, function: &'static str) -> Self {
        Self([unit, function])
    }
}

impl Visit for Names {
    fn record_str(&mut self, field: &Field, value: &str) {
        self.record_debug(field, &format_args!("{value}"));
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        if let Some(index) = self.0.0.iter().position(|name| *name == field.name()) {
            self.1[index] = Some(format!("{value:?}"));
        }
    }
}

impl<S: Subscriber + for<'s> LookupSpan<'s>> Layer<S> for SpanContext {
    fn on_new_span(&self, attributes: &span::Attributes, id: &span::Id, spans: layer::Context<S>) {
        let mut names = Names(*self, [None, None]);
        attributes.record(&mut names);
        if let Some(span) = spans.span(id).filter(|_| names.1 != [None, None]) {
            span.extensions_mut().replace(names);
        }
    }

    fn on_enter(&self, id: &span::Id, spans: layer::Context<S>) {
        let Some(span) = spans.span(id) else { return };
        if let Some(Names(_, [unit, function])) = span.extensions().get() {
            let here = unit.as_ref().map_or_else(context, |unit| context().unit(unit));
            let guard = function.as_ref().map_or(here.clone(), |function| here.function(function)).enter();
            ENTERED.with_borrow_mut(|entered| entered.push((id.clone(), guard)));
        }
    }

    fn on_exit(&self, id: &span::Id, _: layer::Context<S>) {
        let leave = |entered: &RefCell<Vec<(span::Id, _)>>| {
            let mut entered = entered.borrow_mut();
            entered.iter().rposition(|(known, _)| known == id).map(|at| entered.remove(at))
        };
        drop(ENTERED.try_with(leave));
    }
}
