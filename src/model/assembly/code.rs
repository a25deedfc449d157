//! One function's instructions in one run.

use serde::Serialize;

use crate::data::function::Text;
use crate::data::listing::Listing;
use crate::data::{Function, Place, UnitId};
use crate::model::SiteInfo;

pub(crate) struct Assembly {
    pub(crate) symbol: Text,
    pub(crate) unit: UnitId,
    pub(crate) at: Place<Text>,
    /// With the labels.
    pub(crate) instructions: Vec<Instruction>,
    /// Those that were decided in it, and in the calls that were inlined into it.
    pub(crate) sites: Vec<SiteInfo>,
    /// Whether a profile tells what each instruction cost.
    pub(crate) has_costs: bool,
}

#[derive(Clone, Serialize)]
pub(crate) struct Instruction {
    pub(crate) text: String,
    /// Its own place, and then that of each call that it was inlined through. Empty if it has no line.
    pub(crate) places: Vec<Place<Text>>,
    /// The function that was inlined, if the first place is in one.
    pub(crate) inlined: Option<Text>,
    pub(crate) cost: Option<u64>,
}

impl Assembly {
    /// `parts` are a function, and its clones and cold parts.
    pub(crate) fn new(parts: &[&Function], sites: Vec<SiteInfo>) -> Self {
        let has_costs = parts.iter().all(|part| {
            part.spent.as_ref().is_some_and(|it| it.own.value == 0.0 || !it.by_offset.is_empty())
        });
        let mut instructions = Vec::new();
        for (index, part) in parts.iter().enumerate().filter(|(_, part)| !part.listing.is_empty()) {
            let (body, costs) = (&part.body, part.spent.as_ref().map_or(&[][..], |spent| &spent.by_offset));
            instructions.extend((index > 0).then(|| Instruction {
                text: format!("<{}>:", part.symbol),
                places: Vec::new(),
                inlined: None,
                cost: None,
            }));
            instructions.extend(Listing::lines(&part.listing).map(|line| {
                let span =
                    body.span_at(line.offset).map(|index| &body.spans[index]).filter(|_| line.length > 0);
                let frames = || body.frames(span.and_then(|span| span.within)).map(|(_, frame)| frame);
                let places = span
                    .map(|span| body.place_of(span).owned())
                    .into_iter()
                    .chain(frames().map(|it| it.at.clone()));
                let [from, to] = [line.offset, line.offset + line.length]
                    .map(|offset| costs.partition_point(|it| it.0 < offset));
                Instruction {
                    text: line.text.to_owned(),
                    places: places.filter(|at| at.line != 0).collect(),
                    inlined: frames().next().map(|frame| frame.function.clone()),
                    cost: has_costs
                        .then(|| costs[from..to].iter().map(|it| it.1).sum::<f64>().round() as u64),
                }
            }));
        }
        Self {
            symbol: parts[0].symbol.clone(),
            unit: parts[0].unit,
            at: parts[0].at.clone(),
            instructions,
            sites,
            has_costs,
        }
    }
}

impl Instruction {
    pub(crate) fn is_label(&self) -> bool {
        self.text.ends_with(':')
    }

    /// The text before the angle brackets, and what is in them.
    pub(crate) fn split(&self) -> (&str, Option<&str>) {
        let pointee = self
            .text
            .split_once('<')
            .and_then(|(before, rest)| Some((before, rest.trim_end_matches(':').strip_suffix('>')?)));
        pointee.map_or((&self.text, None), |(before, pointee)| (before, Some(pointee)))
    }
}
