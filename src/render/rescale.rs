//! The table of `profile merge`.

use std::io::{self, Write};

use serde_json::json;

use super::Output;
use super::page::{Cell, Page, Sheet};
use super::phrases::counted;
use crate::passes::rescale::Scale;

/// Each row is a unit's name, its scale, and its `sum_max` after scaling.
pub(crate) struct Scales<'s>(pub(crate) &'s [(String, Scale, u64)]);

impl Output for Scales<'_> {
    fn page(&self) -> Page {
        let ((runs, sum_max), mut page) = (self.totals(), Page::default());
        page.sheet(self.sheet());
        page.text([format!("whole program: {}, sum_max {sum_max}", counted(runs, "run"))]);
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let unit = |(name, scale, sum_max): &(String, Scale, u64)| {
            let (runs, scale) = (scale.runs, factor(scale));
            json!({ "unit": name, "runs": runs, "scale": scale, "sum_max": sum_max })
        };
        let ((runs, sum_max), units) = (self.totals(), Vec::from_iter(self.0.iter().map(unit)));
        super::json::write(&json!({ "runs": runs, "sum_max": sum_max, "units": units }), out)
    }

    fn data(&self) -> io::Result<Sheet> {
        Ok(self.sheet())
    }
}

impl Scales<'_> {
    /// The whole program's runs and `sum_max`.
    fn totals(&self) -> (u64, u64) {
        let runs = self.0.iter().map(|(_, scale, _)| scale.target).max().unwrap_or(0);
        (runs, self.0.iter().map(|&(.., sum_max)| sum_max).fold(runs, u64::max))
    }

    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(["unit", "runs", "scale", "sum_max"]);
        for (name, scale, sum_max) in self.0 {
            let figures = [scale.runs.to_string(), format!("{:.4}", factor(scale)), sum_max.to_string()];
            sheet
                .push([Cell::code(name)].into_iter().chain(figures.map(|figure| Cell::number(Some(figure)))));
        }
        sheet
    }
}

fn factor(scale: &Scale) -> f64 {
    if scale.is_identity() { 1.0 } else { scale.target as f64 / scale.runs as f64 }
}
