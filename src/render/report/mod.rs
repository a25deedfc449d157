//! The report: one HTML file that holds a run's data, and the script in `templates/` that shows it.
//!
//! No text of the user's enters the markup but the title, which the template escapes. `templates/script/report.js`
//! reads what is written here.

mod about;
mod blocks;
mod changes;
mod code;
mod files;
mod filters;
mod kinds;
mod names;
mod shell;
mod sites;
mod tables;
mod time;
mod trend;
mod whole;

pub(crate) use shell::is_page;
pub(crate) use whole::Report;
