//! The table of `profile merge`.

use std::io::{self, Write};

use serde_json::json;

use super::format::Format;
use super::page::{Cell, Page, Sheet};
use super::phrases::counted;
use crate::passes::rescale::Scale;

/// Each row is a unit's name, its scale, and its `sum_max` after scaling.
pub(crate) fn write(units: &[(String, Scale, u64)], format: Format, out: &mut dyn Write) -> io::Result<()> {
    let runs = units.iter().map(|(_, scale, _)| scale.target).max().unwrap_or(0);
    let sum_max = units.iter().map(|&(.., sum_max)| sum_max).fold(runs, u64::max);
    let factor =
        |scale: &Scale| if scale.is_identity() { 1.0 } else { scale.target as f64 / scale.runs as f64 };
    if format == Format::Json {
        let unit = |(name, scale, sum_max): &(String, Scale, u64)| json!({ "unit": name, "runs": scale.runs, "scale": factor(scale), "sum_max": sum_max });
        let units: Vec<_> = units.iter().map(unit).collect();
        return super::json::write(&json!({ "runs": runs, "sum_max": sum_max, "units": units }), out);
    }
    let mut sheet = Sheet::new(["unit", "runs", "scale", "sum_max"]);
    for (name, scale, sum_max) in units {
        let figures = [scale.runs.to_string(), format!("{:.4}", factor(scale)), sum_max.to_string()];
        sheet.push([Cell::code(name)].into_iter().chain(figures.map(|figure| Cell::number(Some(figure)))));
    }
    let mut page = Page::default();
    page.sheet(sheet);
    page.text([format!("whole program: {}, sum_max {sum_max}", counted(runs, "run"))]);
    page.write(format, out)
}
